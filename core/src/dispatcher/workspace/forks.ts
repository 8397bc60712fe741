import { failureOf } from "../../contract/errors.js";
import type { Snapshot } from "../../contract/workspace.js";
import { writtenChecks } from "../../gates/rules.js";
import type { Toolbox } from "../../gates/toolbox.js";
import { type AttemptStep, attemptsOf, forkNameOf, ownView } from "../../task/attempts/rules.js";
import type { EventBody } from "../../task/events.js";
import { hasAttempts, isLive, type Step, type Task } from "../../task/state.js";
import { isDirty } from "../../task/writes.js";
import type { Lane } from "../call.js";
import { type Folders, withoutOwn } from "./folders.js";
import { hasWritingCall, isAtRest } from "./resting.js";

/** An attempt's fork while one run works on the task. */
interface Held {
  readonly name: string;
  /** The latest. Absent until it is open. */
  snapshot?: Snapshot | undefined;
  isBusy: boolean;
  /** Why it could not be opened or saved. */
  failure?: string | undefined;
  isDropped?: boolean;
  /** Fires when the attempt is discarded. */
  readonly ended: AbortController;
}

/** The forks of one run's attempts, and the snapshots of them. Its events go into the run's next commit. */
export class Forks {
  readonly #held = new Map<Lane, Held>();
  readonly #events: EventBody[] = [];

  constructor(
    private readonly folders: Folders,
    private readonly toolbox: Toolbox,
    private readonly onNews: () => void,
  ) {}

  get isBusy(): boolean {
    for (const { isBusy } of this.#held.values()) if (isBusy) return true;
    return this.#events.length > 0;
  }

  /** It is busy, or will be after the next commit. */
  isAtWork(task: Task): boolean {
    return this.isBusy || (hasAttempts(task) && attemptsOf(task).some((step) => this.#needsSnapshot(task, step)));
  }

  takeEvents(): EventBody[] {
    return this.#events.splice(0);
  }

  snapshotFor(task: Task, step: Step): Snapshot | undefined {
    return withoutOwn(this.#held.get(step.number)?.snapshot, ownView(task, step));
  }

  /** For a call of this step. */
  signalFor({ number }: Step, signal: AbortSignal): AbortSignal {
    const held = this.#held.get(number);
    return held ? AbortSignal.any([signal, held.ended.signal]) : signal;
  }

  /** True if the attempt's calls may start now. Otherwise false to wait, or why they cannot. */
  isOpen(task: Task, step: AttemptStep, signal: AbortSignal): boolean | string {
    const held = this.#heldFor(task, step);
    const { failure } = held;
    held.failure = undefined;
    if (failure !== undefined) return failure;
    if (held.isBusy || this.#events.length > 0) return false;
    if (!held.snapshot) this.#run(held, () => this.#open(task, step, held, this.signalFor(step, signal)), signal);
    return held.snapshot !== undefined;
  }

  /** After each commit: ends the calls of discarded attempts, saves what has come to rest, and drops what is done with. */
  catchUp(task: Task, isEnding: boolean, underWay: ReadonlySet<Lane>): void {
    if (!hasAttempts(task) || this.#events.length > 0) return;
    for (const step of attemptsOf(task)) {
      const held = this.#heldFor(task, step);
      if (step.attempt.end) held.ended.abort();
      if (held.isBusy || held.isDropped || (underWay.has(step.number) && !step.open) || hasWritingCall(step)) continue;
      if (this.#needsSnapshot(task, step)) {
        if (isEnding || !isLive(task) || isAtRest(step)) this.#run(held, () => this.#save(task, step, held));
      } else if (step.attempt.end) this.#run(held, () => this.#drop(task, held));
    }
  }

  /** Stops the processes in the forks. Those of a task that has gone on without them are removed. */
  async end(isOver: boolean): Promise<void> {
    const open = [...this.#held.values()].filter(({ isDropped }) => !isDropped);
    await Promise.all(open.map(({ name }) => this.toolbox.scopes.close(name, isOver)));
  }

  #heldFor(task: Task, { number, attempt }: AttemptStep): Held {
    const held = this.#held.get(number) ?? {
      name: forkNameOf(task, attempt),
      isBusy: false,
      ended: new AbortController(),
    };
    this.#held.set(number, held);
    return held;
  }

  /** A fork that this run has not opened may be one that a power cut has damaged. */
  #needsSnapshot(task: Task, step: AttemptStep): boolean {
    const held = this.#held.get(step.number);
    return (
      held?.snapshot !== undefined && held.failure === undefined && !held.isDropped && isDirty(ownView(task, step))
    );
  }

  async #open({ entry }: Task, { number: step, attempt }: AttemptStep, held: Held, signal: AbortSignal): Promise<void> {
    const { authority, hiddenChecks = [] } = entry;
    const inPlace =
      attempt.fork?.isInPlace ?? this.toolbox.showsInPlace([...writtenChecks(entry), ...hiddenChecks], authority);
    const request = { at: attempt.own.writes.open?.from, inPlace };
    const workspaces = await this.folders.workspaces();
    const { folder, root, original, isNew, snapshot } = await workspaces.openFork(
      authority,
      held.name,
      request,
      signal,
    );
    held.snapshot = snapshot;
    if (isNew || !attempt.fork)
      this.#events.push({ type: "fork_made", step, folder, root, original, isInPlace: inPlace, snapshot: snapshot.id });
  }

  async #save(task: Task, step: AttemptStep, held: Held): Promise<void> {
    const { event, snapshot } = await this.folders.snapshotAfter(ownView(task, step));
    // Without it the judges would pass one state of the files, and the workspace get another.
    if (!snapshot) throw new Error(event.notes.join(" "));
    const repositories = [...new Set([...snapshot.repositories, ...(held.snapshot?.repositories ?? [])])];
    held.snapshot = { ...snapshot, repositories };
    this.#events.push({ ...event, step: step.number });
  }

  async #drop(task: Task, held: Held): Promise<void> {
    held.isDropped = true;
    await this.toolbox.scopes.close(held.name, true);
    await (await this.folders.workspaces()).dropForks(task.entry.authority, (name) => name === held.name);
  }

  #run(held: Held, work: () => Promise<void>, signal?: AbortSignal): void {
    held.isBusy = true;
    void work()
      .catch((thrown) => {
        if (!signal?.aborted) held.failure = failureOf(thrown).message;
      })
      .finally(() => {
        held.isBusy = false;
        this.onNews();
      });
  }
}
