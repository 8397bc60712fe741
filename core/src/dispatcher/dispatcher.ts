import type { Draft } from "../task/draft.js";
import { isLive, type Task, whyHalted } from "../task/state.js";
import { fits } from "./advance.js";
import { Fenced, idIn, type Journal, wakeTimeOf } from "./journal.js";
import { Run, type Stop } from "./run.js";
import type { Runtime } from "./runtime.js";
import { Slots } from "./slots.js";

/** Chooses which tasks this host works on, and when. Until `serve`, those are only the attended ones. */
export class Dispatcher {
  /** Rejects when the host cannot go on, as when the ledger has stopped. It never resolves. */
  readonly failed: Promise<never>;
  serving = false;
  readonly #journal: Journal;
  readonly #runtime: Runtime;
  readonly #slots: Slots;
  readonly #attended = new Set<string>();
  /** Tasks that wait for their first slot. Only the id is in memory until then. */
  readonly #queued = new Map<string, () => void>();
  readonly #runs = new Map<string, Run>();
  /** Tasks that changed while their run was ending. */
  readonly #changed = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #waking = 0;
  #stopped = false;
  #onIdle: (() => void)[] = [];
  #reject: (thrown: unknown) => void = () => {};

  constructor(journal: Journal, runtime: Runtime) {
    this.#journal = journal;
    this.#runtime = runtime;
    this.#slots = new Slots(runtime.capacity);
    this.failed = new Promise((_, reject) => {
      this.#reject = reject;
    });
    this.failed.catch(() => {});
    journal.onCommit((task, byWorker) => {
      if (!isLive(task)) this.#attended.delete(task.id);
      if (!byWorker) this.#notice(task);
    });
  }

  /** Takes up every unfinished task, the oldest first, and every one submitted from now on. */
  async serve(): Promise<void> {
    this.serving = true;
    for (const head of await this.#journal.unfinished()) {
      if (head.wakeAt === null) continue;
      if ((await this.#journal.summary(head)).reason) this.#wakeAt(idIn(head), head.wakeAt);
      else this.#enqueue(idIn(head));
    }
  }

  async attend(id: string, waiting: boolean): Promise<Task> {
    const task = waiting ? await this.#wake(id) : await this.#journal.read(id);
    if (waiting && isLive(task)) this.#attended.add(id);
    else this.#attended.delete(id);
    // Queued afresh, so that it stands in the queue that now applies to it.
    this.#dequeue(id);
    if (waiting || this.serving) this.#notice(task);
    else this.#runs.get(id)?.stop("drain");
    return task;
  }

  /** Resolves when no task is running or waiting for a slot. */
  idle(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle.push(resolve);
      this.#checkIdle();
    });
  }

  /** Starts nothing more. It may be called again with a harder way to stop. */
  stop(how: Stop): Promise<void> {
    this.#stopped = true;
    for (const id of this.#queued.keys()) this.#dequeue(id);
    for (const timer of this.#timers.values()) clearTimeout(timer);
    for (const run of this.#runs.values()) run.stop(how);
    return this.idle();
  }

  #notice(task: Task): void {
    const run = this.#runs.get(task.id);
    if (run) {
      this.#changed.add(task.id);
      run.nudge();
    } else if (isLive(task)) this.#enqueue(task.id);
  }

  #enqueue(id: string): void {
    const attended = this.#attended.has(id);
    if (this.#stopped || this.#queued.has(id) || this.#runs.has(id) || !(this.serving || attended)) return;
    const start = () => {
      this.#queued.delete(id);
      void this.#run(id);
    };
    this.#queued.set(id, start);
    this.#slots.request(start, attended);
  }

  #dequeue(id: string): void {
    const start = this.#queued.get(id);
    if (start) this.#slots.withdraw(start);
    this.#queued.delete(id);
  }

  async #run(id: string): Promise<void> {
    const run = new Run(id, this.#journal, this.#runtime, this.#slots, () => this.#attended.has(id));
    this.#runs.set(id, run);
    const task = await run.work().catch((thrown) => (thrown instanceof Fenced ? undefined : this.#fail(thrown)));
    this.#runs.delete(id);
    if (this.#changed.delete(id)) this.#enqueue(id);
    if (task && whyHalted(task)) this.#wakeAt(id, wakeTimeOf(task));
    this.#checkIdle();
  }

  #wakeAt(id: string, time: number | null): void {
    if (time === null || !this.serving || this.#stopped) return;
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
    const waitMs = time - this.#runtime.clock.now();
    if (waitMs > 0) {
      this.#timers.set(
        id,
        setTimeout(() => this.#wakeAt(id, time), Math.min(waitMs, 3_600_000)),
      );
      return;
    }
    this.#waking++;
    this.#wake(id)
      .catch((thrown) => this.#fail(thrown))
      .finally(() => {
        this.#waking--;
        this.#checkIdle();
      });
  }

  /** Wakes a task whose strategy is back, whose approval has expired or, when serving, whose judge is due a try. */
  async #wake(id: string): Promise<Task> {
    const task = await this.#journal.read(id);
    if (!whyHalted(task)) return task;
    const strategy = await this.#runtime.strategy(task.entry.strategy.id);
    return this.#journal.change(id, (draft: Draft) => {
      const { standing } = draft.task;
      if (!("reason" in standing) || standing.wakeAt === undefined) return;
      const isDue = (this.serving || standing.status === "waiting") && standing.wakeAt <= draft.now;
      if (standing.reason.code === "strategy_missing" ? fits(strategy, draft.task) : isDue)
        draft.add({ type: "woken" });
    });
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
