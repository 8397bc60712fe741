import { setMaxListeners } from "node:events";
import { failureOf } from "../contract/errors.js";
import type { Claim } from "../contract/ledger.js";
import type { Placement } from "../contract/sharing.js";
import type { Strategy } from "../contract/strategy.js";
import type { Reason } from "../contract/task.js";
import type { AttemptStep } from "../task/attempts/rules.js";
import type { Draft } from "../task/draft.js";
import type { Ending } from "../task/events.js";
import { blankTask, isLive, isOver, type Step, type Task } from "../task/state.js";
import { summaryOf } from "../task/views/present.js";
import { hasOnlyRead, isDirty } from "../task/writes.js";
import { type Call, type Lane, questionLane } from "./call.js";
import { advance, fits } from "./decide/advance.js";
import { type Ended, offlineLanes, record, recover } from "./decide/settle.js";
import { type Journal, streamOf } from "./ledger/journal.js";
import { missingRequirement, missingWorkspace } from "./node.js";
import { perform } from "./perform.js";
import type { Runtime } from "./runtime.js";
import { Sessions } from "./sessions/sessions.js";
import type { Slots } from "./slots.js";
import { TaskSlots } from "./task-slots.js";
import type { Folders } from "./workspace/folders.js";
import { Forks } from "./workspace/forks.js";
import { Writer } from "./workspace/writer.js";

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
  readonly #sessions: Sessions;
  readonly #writer: Writer;
  readonly #forks: Forks;
  readonly #folders: Folders;
  readonly #underWay = new Set<Lane>();
  #ended: Ended[] = [];
  /** A run belongs to one generation of its task. When the task is reopened it winds up, and a new one starts. */
  #generation = 0;
  readonly #repeatable = newController();
  /** For calls that change something. */
  #changes: AbortController | undefined;
  #isVoid = false;
  #hasCommitted = false;
  /** It has nothing under way, and will start nothing more. */
  #isHeldBack = false;
  /** Set when no node can run the task, so all that this run does is block it. */
  #missing: Reason | undefined;
  #stopping = false;
  #nudged = true;
  /** Why the task's worktree or tools could not be readied. */
  #unready: Reason | undefined;
  #failure: { thrown: unknown } | undefined;
  #wake: (() => void) | undefined;

  /** The caller has taken one slot for the run. */
  constructor(
    id: string,
    journal: Journal,
    runtime: Runtime,
    { pool, folders }: { readonly pool: Slots; readonly folders: Folders },
    isAttended: () => boolean,
  ) {
    this.#id = id;
    this.#journal = journal;
    this.#runtime = runtime;
    this.#isAttended = isAttended;
    this.#slots = new TaskSlots(pool, () => this.nudge());
    const onFailure = (thrown: unknown) => {
      this.#failure = { thrown };
    };
    this.#folders = folders;
    this.#forks = new Forks(folders, runtime.toolbox, () => this.nudge());
    this.#writer = new Writer(folders, () => this.nudge(), onFailure);
    this.#sessions = new Sessions(
      runtime,
      (upTo) => journal.replay(blankTask(id), "all", upTo),
      () => this.#wake?.(),
    );
  }

  /** Something outside the run's own calls has changed. */
  nudge(): void {
    this.#nudged = true;
    this.#wake?.();
  }

  stop(how: Stop): void {
    this.#stopping = true;
    if (how !== "handOver") {
      this.#repeatable.abort();
      this.#sessions.stopAll();
    }
    if (how === "abort") this.#forChanges().abort();
    this.nudge();
  }

  /** Resolves when the task needs no worker or the run has stopped; with no task if it is another node's to run. */
  async work(placement: Placement | undefined): Promise<Task | undefined> {
    const { store } = this.#journal;
    let claim: Claim | undefined;
    let last: Task | undefined;
    this.#journal.hold(this.#id);
    try {
      const task = await this.#journal.lastSeen(this.#id);
      const { entry, generation } = task;
      this.#missing = placement && (await missingRequirement(summaryOf(task), this.#runtime));
      if (this.#missing && !(await placement?.isStranded(summaryOf(task), task.revision))) return undefined;
      claim = await store.claim(streamOf(this.#id));
      if (!claim) return undefined;
      claim.lease?.lost.addEventListener("abort", () => this.stop("abort"));
      this.#generation = generation;
      this.#runtime.secrets.addGranted(entry.authority.secrets);
      await this.#runtime.prepare(task, this.#repeatable.signal)?.catch((thrown) => {
        const message = this.#runtime.secrets.mask(failureOf(thrown).message);
        if (!this.#stopping) this.#unready = { code: "plugin_failed", message };
      });
      last = await this.#loop(claim, await this.#runtime.strategy(entry.strategy.id));
      return last;
    } finally {
      if (this.#underWay.size > 0 || this.#writer.isBusy || this.#forks.isBusy) this.stop("abort");
      this.#sessions.stopAll();
      this.#slots.releaseAll();
      this.#journal.letGo(this.#id);
      if (claim) await this.#runtime.toolbox.scopes.close(this.#id, last !== undefined && isOver(last));
      if (claim && !(last && hasOnlyRead(last))) await this.#endForks(last);
      await this.#writer.end(this.#id, last).finally(() => claim && store.release(claim));
    }
  }

  async #endForks(last: Task | undefined): Promise<void> {
    await this.#forks.end(last !== undefined && (isOver(last) || last.generation !== this.#generation));
    if (last) await this.#folders.dropForks(last);
  }

  async #loop(claim: Claim, strategy: Strategy | undefined): Promise<Task> {
    const [sessions, writer, forks] = [this.#sessions, this.#writer, this.#forks];
    for (;;) {
      if (this.#failure) throw this.#failure.thrown;
      const ended = this.#ended;
      const news = this.#nudged || ended.some(({ lane, results }) => lane === questionLane || isFailure(results[0]));
      const [written, forked] = [writer.takeEvents(), forks.takeEvents()];
      this.#ended = [];
      this.#nudged = false;
      for (const { lane } of ended) this.#underWay.delete(lane);

      let calls: Call[] | undefined;
      const decide = async (draft: Draft) => {
        // After a conflict, the workers have been told of events that were never saved.
        if (calls) sessions.stopAll();
        draft.listener = sessions.notice;
        for (const each of ended) record(draft, each);
        for (const event of written) draft.add(event);
        const isCurrent = draft.task.generation === this.#generation;
        for (const event of isCurrent ? forked : []) draft.add(event);
        this.#slots.wanted &&= isCurrent;
        calls = isCurrent ? await this.#decide(draft, strategy, news, ended) : [];
      };
      const task = await this.#journal.change(this.#id, decide, { claim });

      this.#hasCommitted = true;
      for (const call of calls ?? []) this.#start(call, task, claim);
      const isVoid = task.status.name === "cancelled" || task.generation !== this.#generation;
      if (isVoid && !this.#isVoid) this.stop("abort");
      this.#isVoid = isVoid;
      if (!isVoid || this.#underWay.size === 0) writer.catchUp(task, isVoid || this.#isHeldBack);
      if (task.generation === this.#generation) forks.catchUp(task, isVoid || this.#isHeldBack, this.#underWay);
      // A task that has the turn goes ahead, since others may be waiting for it. One that waits for it needs no slot.
      const isAtWork = (lane: Lane) => !writer.waitsForOthers && (writer.isBusy || sessions.get(lane) !== undefined);
      this.#slots.settle(task, this.#isAttended() || writer.hasTurn, isAtWork);
      if (this.#nudged || this.#ended.length > 0 || (sessions.hasNews && !isVoid)) continue;
      const isBusy = sessions.isThinking || writer.isBusy || forks.isBusy;
      if (this.#underWay.size === 0 && !this.#slots.wanted && !isBusy) return task;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
  }

  async #decide(draft: Draft, strategy: Strategy | undefined, news: boolean, ended: readonly Ended[]): Promise<Call[]> {
    const [slots, sessions] = [this.#slots, this.#sessions];
    const calls: Call[] = [];
    let askAgain = news || slots.wanted;
    let heldBack = false;
    let gone: Reason | undefined;
    let hasLooked = false;
    const mayGoOn = (needsWorkspace = true) => {
      if (needsWorkspace && !hasLooked) gone = missingWorkspace(draft.task.entry.authority.workspace);
      hasLooked ||= needsWorkspace;
      heldBack = this.#stopping || gone !== undefined;
      return !heldBack;
    };
    // Between its tool calls, a task that has only read does not depend on its workspace.
    const needsWorkspace = (lane: Lane, task: Task) =>
      !this.#hasCommitted || !hasOnlyRead(task) || task.steps[lane - 1]?.phase.name === "acting";
    const takeSlot = (lane: Lane) => mayGoOn(needsWorkspace(lane, draft.task)) && slots.take(lane, draft.task);
    const writer = (task: Task, since?: number) =>
      mayGoOn() && this.#writer.mayWrite(task, this.#repeatable.signal, since);
    const fork = (task: Task, step: AttemptStep) =>
      mayGoOn() && this.#forks.isOpen(task, step, this.#repeatable.signal);
    const snapshot = (step: Step) =>
      step.attempt?.fork ? this.#forks.snapshotFor(draft.task, step) : this.#writer.snapshotFor(draft.task);
    slots.wanted = false;
    const isUnderWay = (lane: Lane) => this.#underWay.has(lane);
    const hasGrants = draft.task.entry.authority.network.length > 0;
    recover(
      draft,
      isUnderWay,
      ended,
      hasGrants ? await offlineLanes(draft.task, isUnderWay, this.#runtime.toolbox) : [],
    );
    const unready = this.#unready ?? this.#writer.takeRefusal();
    if (unready && isLive(draft.task)) draft.add({ type: "blocked", reason: unready });
    if (this.#missing && isLive(draft.task)) draft.add({ type: "blocked", reason: this.#missing, wakeAt: draft.now });
    if (!this.#hasCommitted && isLive(draft.task) && fits(strategy, draft.task)) {
      const releases = this.#runtime.releases(strategy.id).filter((each) => !draft.task.releases.includes(each));
      if (releases.length > 0) draft.add({ type: "ran_with", releases });
    }
    const [runtime, isAttended] = [this.#runtime, this.#isAttended()];
    const askForSnapshot = () => this.#writer.askForSnapshot();
    const round = {
      draft,
      runtime,
      strategy,
      sessions,
      isAttended,
      calls,
      takeSlot,
      writer,
      fork,
      snapshot,
      askForSnapshot,
    };
    await sessions.nextRequests();
    do {
      sessions.hasNews = false;
      advance(round, askAgain, () => heldBack || slots.wanted);
      sessions.stopAll(draft.task);
      askAgain = false;
    } while (await sessions.nextRequests());
    slots.wanted &&= isLive(draft.task);
    const isWriting = this.#writer.waitsForOthers ? false : this.#writer.isBusy || isDirty(draft.task);
    const isAtWork = isWriting || this.#forks.isAtWork(draft.task);
    const isIdle = calls.length === 0 && this.#underWay.size === 0 && !sessions.isThinking;
    this.#isHeldBack = isIdle && (this.#stopping || heldBack);
    if (!isIdle || isAtWork) return calls;
    // A worktree is made again whenever its task wakes, so waking for a missing part of one would never end.
    const wakeAt = draft.task.entry.authority.worktree ? undefined : draft.now;
    if (gone && isLive(draft.task)) draft.add({ type: "blocked", reason: gone, wakeAt });
    if (draft.task.status.name === "running") draft.add({ type: "paused" });
    return calls;
  }

  #forChanges(): AbortController {
    this.#changes ??= newController();
    return this.#changes;
  }

  #start(call: Call, task: Task, claim: Claim): void {
    const { lane } = call;
    const changes =
      call.type === "adopt" || call.type === "agent" || (call.type === "tool" && call.admitted[0]?.reach !== "nothing");
    const step = task.steps[lane - 1];
    const isInFork = step?.attempt?.fork !== undefined;
    const shared = (changes ? this.#forChanges() : this.#repeatable).signal;
    const signal = step && isInFork ? this.#forks.signalFor(step, shared) : shared;
    const end = (results: Ending[] = []) => {
      this.#ended.push({ lane, generation: task.generation, results, isInFork });
      this.#wake?.();
    };
    this.#underWay.add(lane);
    const commit = (decide: (draft: Draft) => void) => this.#journal.change(this.#id, decide, { claim });
    perform(call, task, this.#runtime, {
      signal,
      interactive: this.#isAttended(),
      lease: claim.lease,
      commit,
      workspaces: this.#folders.workspaces,
    }).then(end, (thrown) => {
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

const isFailure = (result: Ending | undefined) =>
  result === undefined ||
  result.type === "model_failed" ||
  result.type === "judge_failed" ||
  result.type === "adoption_returned";
