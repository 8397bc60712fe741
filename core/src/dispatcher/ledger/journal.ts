import pLimit, { type LimitFunction } from "p-limit";
import { codedError, failureOf } from "../../contract/errors.js";
import type { Claim, LargeValue, LedgerStore, StreamHead, StreamState } from "../../contract/ledger.js";
import type { Outputs } from "../../contract/operator.js";
import type { Clock } from "../../contract/plugin.js";
import type { Commit } from "../../contract/sharing.js";
import type { TaskSummary } from "../../contract/task-views.js";
import { Draft } from "../../task/draft.js";
import type { Event } from "../../task/events.js";
import { reduce } from "../../task/reduce.js";
import { blankTask, isLive, isOver, type Task } from "../../task/state.js";
import { haveSameSummary, summaryOf } from "../../task/views/present.js";
import { decode, encode, eventsIn, type Saved } from "./codec.js";
import { allHeads } from "./heads.js";
import { tombstoneOf } from "./tombstones.js";

export const taskKind = "task";
export const streamOf = (id: string): string => `${taskKind}/${id}`;
export const pageLength = 4096;
const pageBytes = 8 * 1024 * 1024;
export const idIn = ({ stream }: { readonly stream: string }): string => stream.slice(taskKind.length + 1);

/** A task that somebody in this process is using. */
interface Held {
  holders: number;
  task: Task | undefined;
  /** Changes to one task take turns. */
  readonly inTurn: LimitFunction;
}

export interface ChangeOptions {
  /** A worker's claim. */
  readonly claim?: Claim;
  /** Try the change on a blank task first, and read the ledger only if the task turns out to exist. */
  readonly create?: boolean;
}

type Listener = (task: Task, byWorker: boolean, events: readonly Event[], before: Task) => void;

export class Fenced extends Error {}

/** Tasks on top of a ledger store: folds events into tasks, and commits changes to them. */
export class Journal {
  readonly store: LedgerStore;
  readonly #clock: Clock;
  readonly #held = new Map<string, Held>();
  readonly #listeners: Listener[] = [];
  readonly #remoteListeners: ((id: string, commit: Commit) => void)[] = [];

  constructor(store: LedgerStore, clock: Clock) {
    this.store = store;
    this.#clock = clock;
  }

  /** The listener runs after each commit, and must not throw. */
  onCommit(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** The listener runs after each commit by another node, and must not throw. */
  onElsewhere(listener: (id: string, commit: Commit) => void): void {
    this.#remoteListeners.push(listener);
  }

  async watchOthers(): Promise<void> {
    await this.store.sharing?.watch((commit) => {
      if (commit.stream.startsWith(`${taskKind}/`))
        for (const listener of this.#remoteListeners) listener(idIn(commit), commit);
    });
  }

  /** Keeps the task in memory until `letGo`. */
  hold(id: string): Held {
    let held = this.#held.get(id);
    if (!held) {
      held = { holders: 0, task: undefined, inTurn: pLimit(1) };
      this.#held.set(id, held);
    }
    held.holders++;
    return held;
  }

  letGo(id: string): void {
    const held = this.#held.get(id);
    if (held && --held.holders === 0) this.#held.delete(id);
  }

  /** The ledger no longer has the task, whoever still holds it here. */
  drop(id: string): void {
    const held = this.#held.get(id);
    if (held) held.task = undefined;
  }

  async read(id: string): Promise<Task> {
    return this.store.sharing ? this.change(id, () => {}) : this.lastSeen(id);
  }

  /** May be behind another node's commits. That does for a worker, whose own commit then meets a conflict. */
  async lastSeen(id: string): Promise<Task> {
    return this.#held.get(id)?.task ?? this.change(id, () => {});
  }

  /** Commits what `decide` adds, and resolves once that is durable. After a conflict `decide` runs again. */
  change(id: string, decide: (draft: Draft) => unknown, options: ChangeOptions = {}): Promise<Task> {
    const held = this.hold(id);
    return held.inTurn(() => this.#commit(id, held, decide, options));
  }

  /** One page, since a task's whole record may not fit in memory. */
  async events(
    id: string,
    from: number,
    limit = pageLength,
    outputs: Outputs = "all",
  ): Promise<{ head: StreamHead; events: Event[]; more: boolean }> {
    const { saved, ...page } = await this.#page(id, from, limit, outputs);
    return { ...page, events: saved.map((each) => eventsIn(each, id)[0]) };
  }

  /** Folds the events after those that `known` has seen, up to a revision, and gives each with the task after it. */
  async *replay(known: Task, outputs: Outputs, upTo: number): AsyncGenerator<readonly [Event, Task]> {
    for (let task = known, more = true; more && task.revision < upTo; ) {
      const page = await this.#page(task.id, task.revision, Math.min(pageLength, upTo - task.revision), outputs);
      for (const saved of page.saved) {
        for (const event of eventsIn(saved, task.id, task)) {
          task = reduce(task, event);
          yield [event, task];
        }
      }
      more = page.more;
    }
  }

  async #page(id: string, from: number, limit: number, outputs: Outputs) {
    const found = await this.store.read(streamOf(id), from, limit);
    if (!found) {
      const gone = await tombstoneOf(this.store, id);
      throw codedError("task_not_found", gone ? `Task ${id} was ${gone}.` : `There is no task ${id}. See: docket list`);
    }
    const saved: Saved[] = await decode(found.events, this.store, pageBytes, outputs);
    return { head: found.head, saved, more: from + saved.length < found.head.revision };
  }

  /** The task, to be shown. Tool output shows only as a literal step's report, so most tasks are read without theirs. */
  async outline(id: string): Promise<Task> {
    const task = this.#held.has(id) ? undefined : await this.#fold(blankTask(id), "none");
    return task && !task.steps.some(({ plan }) => plan.call) ? task : this.read(id);
  }

  /** The oldest first. */
  async unfinished(): Promise<StreamHead[]> {
    return (await allHeads(this.store, { kind: taskKind, unfinished: true })).reverse();
  }

  async summary(head: StreamHead): Promise<TaskSummary> {
    return head.damage === undefined ? JSON.parse(head.summary) : summaryOf(await this.read(idIn(head)));
  }

  async #commit(id: string, held: Held, decide: (draft: Draft) => unknown, { claim, create }: ChangeOptions) {
    try {
      const known = claim || !this.store.sharing ? held.task : undefined;
      let task = known ?? (create && !held.task ? blankTask(id) : await this.#load(id, held));
      for (;;) {
        const draft = new Draft(task, this.#clock.now());
        await decide(draft);
        if (draft.events.length === 0) return task;
        const values: LargeValue[] = [];
        const events = draft.events.map((event) => encode(event, values));
        const result = await this.store.append({
          stream: streamOf(id),
          expected: task.revision,
          claim,
          events,
          values,
          state: haveSameSummary(task, draft.task) ? undefined : stateOf(draft.task),
        });
        if (result === "fenced") throw new Fenced(`Another worker has taken task ${id} over.`);
        if (result === "committed") {
          held.task = draft.task;
          for (const listener of this.#listeners) listener(draft.task, claim !== undefined, draft.events, task);
          return draft.task;
        }
        task = await this.#load(id, held);
      }
    } finally {
      this.letGo(id);
    }
  }

  async #load(id: string, held: Held): Promise<Task> {
    held.task = await this.#fold(held.task && !held.task.damaged ? held.task : blankTask(id), "all");
    return held.task;
  }

  async #fold(known: Task, outputs: Outputs): Promise<Task> {
    for (let task = known; ; ) {
      const { head, saved, more } = await this.#page(task.id, task.revision, pageLength, outputs);
      for (const each of saved) task = eventsIn(each, task.id, task).reduce(reduce, task);
      if (!more) return head.damage === undefined ? task : damaged(task, head.damage);
    }
  }
}

function damaged(task: Task, damage: string): Task {
  const message = `A repair set part of this task's record aside (${damage}). Work may have been done that it no longer shows, so look at the workspace before you submit it again.`;
  const blocked = { name: "blocked", reason: { code: "record_damaged", message } } as const;
  return { ...task, damaged: true, status: task.status.name === "cancelled" ? task.status : blocked };
}

export function wakeTimeOf(task: Task): number | null {
  if ("reason" in task.status) return task.status.wakeAt ?? null;
  return isLive(task) ? task.createdAt : null;
}

/** For a `catch`: a task may be pruned or erased, on any node, while its id is still held. */
export function unlessGone(thrown: unknown): undefined {
  if (failureOf(thrown).code !== "task_not_found") throw thrown;
}

const stateOf = (task: Task): StreamState => ({
  summary: JSON.stringify(summaryOf(task)),
  wakeAt: wakeTimeOf(task),
  finished: isOver(task),
});
