import pLimit from "p-limit";
import type { Placement } from "../contract/sharing.js";
import type { Wait } from "../contract/task.js";
import { forkNameOf, openAttempts } from "../task/attempts/rules.js";
import { isLive, isOver, type Task, whyHalted } from "../task/state.js";
import { summaryOf } from "../task/views/present.js";
import { hasCleared, wake } from "./decide/wake.js";
import { Fenced, idIn, type Journal, taskKind, unlessGone, wakeTimeOf } from "./ledger/journal.js";
import { missingRequirement } from "./node.js";
import { Run, type Stop } from "./run.js";
import type { Runtime } from "./runtime.js";
import { Slots } from "./slots.js";
import type { Folders } from "./workspace/folders.js";

/** How often a node looks again at a task that it waits for and another node has. */
const lookAgainMs = 500;
/** How long a task that sleeps keeps a host up that is to exit once it is idle. */
const lingerMs = 300_000;
const wakesAtOnce = 64;

/** Chooses which tasks this host works on, and when. Until `serve`, those are only the attended ones. */
export class Dispatcher {
  /** Rejects when the host cannot go on, as when the ledger has stopped. It never resolves. */
  readonly failed: Promise<never>;
  serving = false;
  readonly #journal: Journal;
  readonly #runtime: Runtime;
  readonly #slots: Slots;
  readonly #folders: Folders;
  /** Present on a shared ledger. */
  readonly #placement: Placement | undefined;
  readonly #stopping = new AbortController();
  readonly #attended = new Set<string>();
  /** Tasks that wait for their first slot. Only the id is in memory until then. */
  readonly #queued = new Map<string, () => void>();
  readonly #runs = new Map<string, Run>();
  /** Tasks that changed while their run was ending. */
  readonly #changed = new Set<string>();
  readonly #timers = new Map<string, AbortController>();
  #untilIdle = false;
  #waking = 0;
  #onIdle: (() => void)[] = [];
  #reject: (thrown: unknown) => void = () => {};

  constructor(journal: Journal, runtime: Runtime, folders: Folders) {
    this.#folders = folders;
    folders.onFreed = (task) => this.#notice(task);
    this.#journal = journal;
    this.#runtime = runtime;
    this.#slots = new Slots(runtime.capacity);
    this.failed = new Promise((_, reject) => {
      this.#reject = reject;
    });
    this.failed.catch(() => {});
    runtime.outages.wakeTasks = () => this.#wakeCleared();
    runtime.outages.hasOtherNodes = journal.store.sharing !== undefined;
    journal.onCommit((task, byWorker, events) => {
      if (!isLive(task)) this.#attended.delete(task.id);
      if (events[0]?.type === "woken" || isOver(task)) this.#dropTimer(task.id);
      if (!byWorker) this.#notice(task, events[0]?.type === "woken");
      if (!isOver(task) || this.#runs.has(task.id)) return;
      const forks = openAttempts(task).map(({ attempt }) => forkNameOf(task, attempt));
      for (const scope of [task.id, ...forks]) void runtime.toolbox.scopes.close(scope, true);
    });
    this.#placement = journal.store.sharing?.join({
      kind: taskKind,
      freeSlots: () => this.#slots.free,
      hasRoom: () => this.#queued.size === 0 && this.#runs.size < 2 * runtime.capacity,
      has: (head) => this.#runs.has(idIn(head)) || this.#queued.has(idIn(head)),
      summary: (head) => journal.summary(head),
      missingRequirement: (task) => missingRequirement(task, runtime),
      take: async (head) => {
        if ((await journal.summary(head)).reason) await this.#wake(idIn(head)).catch(unlessGone);
        else this.#enqueue(idIn(head));
      },
    });
    journal.onElsewhere((id) => {
      if (!this.#runs.has(id)) return;
      journal
        .read(id)
        .then((task) => this.#notice(task), unlessGone)
        .catch((thrown) => this.#fail(thrown));
    });
  }

  get #stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  /** Takes up every unfinished task, the oldest first, and every one submitted from now on. */
  async serve(untilIdle = false): Promise<void> {
    this.serving = true;
    this.#untilIdle = untilIdle;
    for (const head of await this.#journal.unfinished()) {
      if (head.wakeAt === null) continue;
      const { reason } = await this.#journal.summary(head);
      if (reason) this.#wakeAt(idIn(head), hasCleared(reason.wait, this.#runtime) ? 0 : head.wakeAt);
      else if (!this.#placement) this.#enqueue(idIn(head));
    }
    this.#placement?.feed(this.#stopping.signal).catch((thrown) => this.#stopped || this.#fail(thrown));
  }

  async attend(id: string, waiting: boolean): Promise<Task> {
    const task = waiting ? await this.#wake(id, true) : await this.#journal.read(id);
    if (waiting && isLive(task)) this.#attended.add(id);
    else this.#attended.delete(id);
    // Queued afresh, so that it stands in the queue that now applies to it.
    this.#dequeue(id);
    if (waiting || this.serving) this.#notice(task);
    else this.#runs.get(id)?.stop("drain");
    return task;
  }

  isRunning(id: string): boolean {
    return this.#runs.has(id);
  }

  /** Resolves when no task is running or waiting for a slot: when serving a shared ledger, on any node. */
  async idle(): Promise<void> {
    await this.#idleHere();
    while ((this.#placement || this.#untilIdle) && this.serving && !this.#stopped && (await this.#anyCanMove())) {
      await this.#runtime.clock.sleep(lookAgainMs);
      await this.#idleHere();
    }
  }

  async #anyCanMove(): Promise<boolean> {
    const tasks = await Promise.all((await this.#journal.unfinished()).map((head) => this.#journal.summary(head)));
    const lingers = (wait: Wait | undefined) =>
      wait && this.#untilIdle && (wait.cause === "rate_limit" || this.#runtime.clock.now() - wait.since < lingerMs);
    return tasks.some(({ status, reason }) => !reason || (status === "queued" && lingers(reason.wait)));
  }

  #idleHere(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle.push(resolve);
      this.#checkIdle();
    });
  }

  /** Starts nothing more. It may be called again with a harder way to stop. */
  stop(how: Stop): Promise<void> {
    this.#stopping.abort();
    for (const id of this.#queued.keys()) this.#dequeue(id);
    for (const timer of this.#timers.values()) timer.abort();
    for (const run of this.#runs.values()) run.stop(how);
    return this.#idleHere();
  }

  #notice(task: Task, wokeByItself = false): void {
    const run = this.#runs.get(task.id);
    if (run) {
      this.#changed.add(task.id);
      run.nudge();
    } else if (isLive(task)) {
      const isForOthers = this.#placement && this.#slots.free === 0 && !this.#attended.has(task.id);
      // A task that the operator has just retried or approved skips the queue.
      if (!isForOthers) this.#enqueue(task.id, task.revision > 1 && !wokeByItself);
    }
  }

  #enqueue(id: string, skipsQueue = false): void {
    const attended = this.#attended.has(id);
    if (this.#stopped || this.#queued.has(id) || this.#runs.has(id) || !(this.serving || attended)) return;
    const start = () => {
      this.#queued.delete(id);
      void this.#run(id);
    };
    this.#queued.set(id, start);
    this.#slots.request(start, attended || skipsQueue);
  }

  #dequeue(id: string): void {
    const start = this.#queued.get(id);
    if (start) this.#slots.withdraw(start);
    this.#queued.delete(id);
  }

  async #run(id: string): Promise<void> {
    const run = new Run(id, this.#journal, this.#runtime, { pool: this.#slots, folders: this.#folders }, () =>
      this.#attended.has(id),
    );
    this.#runs.set(id, run);
    const task = await run
      .work(this.#placement)
      .catch(unlessGone)
      .catch((thrown) => (thrown instanceof Fenced ? undefined : this.#fail(thrown)));
    this.#runs.delete(id);
    if (this.#changed.delete(id)) this.#enqueue(id, true);
    const reason = task && whyHalted(task);
    if (reason) this.#wakeAt(id, hasCleared(reason.wait, this.#runtime) ? 0 : wakeTimeOf(task));
    else if (this.#placement && this.#attended.has(id)) this.#attendAgain(id);
    this.#placement?.slotFreed();
    this.#checkIdle();
  }

  /** The node that has the task may go away, and this one may be the only other. */
  #attendAgain(id: string): void {
    this.#after(id, lookAgainMs, () => {
      if (!this.#attended.has(id)) return;
      this.attend(id, true)
        .catch(unlessGone)
        .catch((thrown) => this.#stopped || this.#fail(thrown));
    });
  }

  /** A task has at most one timer. */
  #after(id: string, waitMs: number, then: () => void): void {
    this.#dropTimer(id);
    if (this.#stopped) return;
    const timer = new AbortController();
    this.#timers.set(id, timer);
    const fire = () => {
      this.#timers.delete(id);
      then();
    };
    this.#runtime.clock.sleep(waitMs, timer.signal).then(fire, () => {});
  }

  #dropTimer(id: string): void {
    this.#timers.get(id)?.abort();
    this.#timers.delete(id);
  }

  #wakeAt(id: string, time: number | null): void {
    if (time === null || !this.serving || this.#stopped) return;
    const waitMs = time - this.#runtime.clock.now();
    if (waitMs > 0) {
      this.#after(id, Math.min(waitMs, 3_600_000), () => this.#wakeAt(id, time));
      return;
    }
    this.#waking++;
    this.#wake(id)
      .then((task) => {
        // What it waits for had cleared, and is back.
        const next = whyHalted(task)?.wait && wakeTimeOf(task);
        if (next && next > time) this.#wakeAt(id, next);
      }, unlessGone)
      .catch((thrown) => this.#fail(thrown))
      .finally(() => {
        this.#waking--;
        this.#checkIdle();
      });
  }

  async #wakeCleared(): Promise<void> {
    await pLimit(wakesAtOnce).map(await this.#journal.unfinished(), async (head) => {
      const { reason } = await this.#journal.summary(head);
      if (!this.#stopped && hasCleared(reason?.wait, this.#runtime)) await this.#wake(idIn(head)).catch(unlessGone);
    });
  }

  async #wake(id: string, isAttended = false): Promise<Task> {
    const task = await this.#journal.read(id);
    if (!whyHalted(task)) return task;
    const canRun = !(await missingRequirement(summaryOf(task), this.#runtime));
    return this.#journal.change(id, (draft) =>
      wake(draft, this.#runtime, { isServing: this.serving, isAttended, canRun }),
    );
  }

  #fail(thrown: unknown): undefined {
    this.#reject(thrown);
    void this.stop("abort");
  }

  #checkIdle(): void {
    if (this.#runs.size > 0 || this.#queued.size > 0 || this.#waking > 0) return;
    for (const resolve of this.#onIdle.splice(0)) resolve();
  }
}
