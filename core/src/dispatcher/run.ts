import { setMaxListeners } from "node:events";
import { failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import type { Claim } from "../contract/ledger.js";
import type { Strategy } from "../contract/strategy.js";
import type { Reason } from "../contract/task.js";
import type { Draft } from "../task/draft.js";
import { summaryOf } from "../task/present.js";
import { isLive, type Task } from "../task/state.js";
import { advance } from "./advance.js";
import { type Call, type Lane, questionLane } from "./call.js";
import { type Journal, streamOf } from "./journal.js";
import { perform } from "./perform.js";
import type { Placement } from "./placement.js";
import type { Runtime } from "./runtime.js";
import { type Ended, record, recover } from "./settle.js";
import type { Slots } from "./slots.js";
import { TaskSlots } from "./task-slots.js";

/**
 * How a run stops. Each starts no further call. `handOver` waits for those under way; `drain` waits only for calls
 * that change something, since the rest can be made again; `abort` waits for none.
 */
export type Stop = "handOver" | "drain" | "abort";

/** One task while this host works on it: decide, commit, perform, and again. */
export class Run {
  readonly #id: string;
  readonly #journal: Journal;
  readonly #runtime: Runtime;
  readonly #isAttended: () => boolean;
  readonly #slots: TaskSlots;
  readonly #underWay = new Set<Lane>();
  #ended: Ended[] = [];
  /** A run belongs to one generation of its task. When the task is reopened it winds up, and a new one starts. */
  #generation = 0;
  readonly #repeatable = newController();
  /** For calls that change something. Many tasks make none, and a signal is costly to make. */
  #changing: AbortController | undefined;
  /** Set when no node can run the task, so all that this run does is block it. */
  #lack: Reason | undefined;
  #stopping = false;
  #nudged = true;
  /** Why the task's worktree or tools could not be readied. */
  #unready: Reason | undefined;
  #failure: { thrown: unknown } | undefined;
  #wake: (() => void) | undefined;

  /** The caller has taken one slot for the run. */
  constructor(id: string, journal: Journal, runtime: Runtime, pool: Slots, isAttended: () => boolean) {
    this.#id = id;
    this.#journal = journal;
    this.#runtime = runtime;
    this.#isAttended = isAttended;
    this.#slots = new TaskSlots(pool, () => this.nudge());
  }

  get #changes(): AbortController {
    this.#changing ??= newController();
    return this.#changing;
  }

  /** Something outside the run's own calls has changed. */
  nudge(): void {
    this.#nudged = true;
    this.#wake?.();
  }

  stop(how: Stop): void {
    this.#stopping = true;
    if (how !== "handOver") this.#repeatable.abort();
    if (how === "abort") this.#changes.abort();
    this.nudge();
  }

  /** Resolves when the task needs no worker or the run has stopped; with no task if it is another node's to run. */
  async work(placement: Placement | undefined): Promise<Task | undefined> {
    const { store } = this.#journal;
    let claim: Claim | undefined;
    this.#journal.hold(this.#id);
    try {
      const task = await this.#journal.lastSeen(this.#id);
      const { entry, generation } = task;
      this.#lack = placement && (await placement.lack(summaryOf(task)));
      if (this.#lack && !(await placement?.isStranded(summaryOf(task), task.revision))) return undefined;
      claim = await store.claim(streamOf(this.#id));
      if (!claim) return undefined;
      claim.lease?.lost.addEventListener("abort", () => this.stop("abort"));
      this.#generation = generation;
      this.#runtime.secrets.addGranted(entry.authority.secrets);
      await this.#runtime.prepare?.(entry.authority, this.#repeatable.signal)?.catch((thrown) => {
        const message = this.#runtime.secrets.mask(failureOf(thrown).message);
        if (!this.#stopping) this.#unready = { code: "plugin_failed", message };
      });
      return await this.#loop(claim, await this.#runtime.strategy(entry.strategy.id));
    } finally {
      if (this.#underWay.size > 0) this.stop("abort");
      this.#slots.releaseAll();
      this.#journal.letGo(this.#id);
      if (claim) await store.release(claim);
    }
  }

  async #loop(claim: Claim, strategy: Strategy | undefined): Promise<Task> {
    for (;;) {
      if (this.#failure) throw this.#failure.thrown;
      const ended = this.#ended;
      const news = this.#nudged || ended.some(({ lane, results }) => lane === questionLane || isFailure(results[0]));
      this.#ended = [];
      this.#nudged = false;
      for (const { lane } of ended) this.#underWay.delete(lane);

      let calls: Call[] = [];
      const decide = (draft: Draft) => {
        for (const each of ended) record(draft, each);
        const isCurrent = draft.task.generation === this.#generation;
        this.#slots.wanted &&= isCurrent;
        calls = isCurrent ? this.#decide(draft, strategy, news) : [];
      };
      const task = await this.#journal.change(this.#id, decide, { claim });

      for (const call of calls) this.#start(call, task, claim);
      const isVoid = task.standing.status === "cancelled" || task.generation !== this.#generation;
      if (isVoid && !this.#changing?.signal.aborted) this.stop("abort");
      this.#slots.settle(task, this.#isAttended());
      if (this.#nudged || this.#ended.length > 0) continue;
      if (this.#underWay.size === 0 && !this.#slots.wanted) return task;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  #decide(draft: Draft, strategy: Strategy | undefined, news: boolean): Call[] {
    const slots = this.#slots;
    const calls: Call[] = [];
    const askAgain = news || slots.wanted;
    let heldBack = false;
    const takeSlot = (lane: Lane) => {
      heldBack = this.#stopping;
      return !heldBack && slots.take(lane, draft.task);
    };
    slots.wanted = false;
    recover(draft, (lane) => this.#underWay.has(lane));
    if (this.#unready && isLive(draft.task)) draft.add({ type: "blocked", reason: this.#unready });
    if (this.#lack && isLive(draft.task)) draft.add({ type: "blocked", reason: this.#lack, wakeAt: draft.now });
    advance({ draft, runtime: this.#runtime, strategy, calls, takeSlot }, askAgain, () => heldBack || slots.wanted);
    slots.wanted &&= isLive(draft.task);
    const isIdle = calls.length === 0 && this.#underWay.size === 0;
    if (isIdle && draft.task.standing.status === "running") draft.add({ type: "paused" });
    return calls;
  }

  #start(call: Call, task: Task, { lease }: Claim): void {
    const { lane } = call;
    const changes = call.type === "tool" && call.admitted[0]?.reach !== "nothing";
    const { signal } = changes ? this.#changes : this.#repeatable;
    const end = (results: Result[] = []) => {
      this.#ended.push({ lane, generation: task.generation, results });
      this.#wake?.();
    };
    this.#underWay.add(lane);
    perform(call, task, this.#runtime, { signal, interactive: this.#isAttended() }, lease).then(end, (thrown) => {
      if (!signal.aborted) this.#failure = { thrown };
      end();
    });
  }
}

function newController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

const isFailure = (result: Result | undefined) =>
  result === undefined || result.type === "model_failed" || result.type === "judge_failed";
