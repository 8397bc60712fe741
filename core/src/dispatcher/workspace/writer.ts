import { failureOf } from "../../contract/errors.js";
import type { Reason } from "../../contract/task.js";
import type { Snapshot } from "../../contract/workspace.js";
import type { EventBody } from "../../task/events.js";
import { isLive, isOver, type Step, type Task } from "../../task/state.js";
import { isDirty, mustSettle } from "../../task/writes.js";
import { type Folders, withoutOwn } from "./folders.js";
import { isAtRest, isReplacingFile, isWriting } from "./resting.js";
import { settleWorktree } from "./settle-worktree.js";

type State =
  /** It has not asked for the turn. */
  | { readonly name: "reading" }
  /** `holder` is set once it is known to be waiting for another task. */
  | { readonly name: "starting"; readonly holder?: string }
  /** It has the turn, and no snapshot could be taken. */
  | { readonly name: "unsaved"; readonly why: string; readonly unfinished: readonly string[] }
  | { readonly name: "writing" };

/** One run's turn in its workspace, and the snapshots around its writing. Its events go into the run's next commit. */
export class Writer {
  #snapshot: Snapshot | undefined;
  readonly #folders: Folders;
  readonly #onNews: () => void;
  readonly #onFailure: (thrown: unknown) => void;
  #state: State = { name: "reading" };
  #events: EventBody[] = [];
  #refusal: Reason | undefined;
  #isBusy = false;
  #isAskedFor = false;
  #hasTurn = false;
  #startedAt = 0;
  #stopKeepingAlive: (() => void) | undefined;

  constructor(folders: Folders, onNews: () => void, onFailure: (thrown: unknown) => void) {
    this.#folders = folders;
    this.#onNews = onNews;
    this.#onFailure = onFailure;
  }

  /** It is taking the turn or a snapshot, or has events that the run has not taken. */
  get isBusy(): boolean {
    return this.#isBusy || this.#events.length > 0;
  }

  get waitsForOthers(): boolean {
    return this.#state.name === "starting" && this.#state.holder !== undefined;
  }

  get hasTurn(): boolean {
    return this.#hasTurn;
  }

  /** The latest. */
  snapshotFor(task: Task): Snapshot | undefined {
    return withoutOwn(this.#snapshot, task);
  }

  /** Why the task must block, if it could not have the turn. */
  takeRefusal(): Reason | undefined {
    const refusal = this.#refusal;
    this.#refusal = undefined;
    return refusal;
  }

  takeEvents(): EventBody[] {
    return this.#events.splice(0);
  }

  /**
   * True if a call that can write may start now. Otherwise false to wait, or why there is no snapshot. With `since`, a
   * revision, it wants a snapshot from after that, so that what others changed before does not count as the task's.
   */
  mayWrite(task: Task, signal: AbortSignal, since = 0): boolean | string {
    const state = this.#state;
    if (this.isBusy || this.#isDue(task)) return false;
    if (state.name === "writing" && (this.#startedAt >= since || isDirty(task))) return true;
    if (state.name === "unsaved") {
      if (!task.writes.mayGoUnsaved) return state.why;
      this.#begin(undefined, state.unfinished);
      this.#onNews();
    }
    // What an earlier run left open comes first. See `catchUp`.
    if ((state.name === "reading" || state.name === "writing") && !isDirty(task))
      this.#run(() => this.#start(task, signal), signal);
    return false;
  }

  /** No call that can write starts until another snapshot is saved. */
  askForSnapshot(): void {
    this.#isAskedFor ||= !this.isBusy;
  }

  #isDue(task: Task): boolean {
    const hasRested = (step: Step) => isDirty(task, step.number) && isAtRest(step);
    return isDirty(task) && (this.#isAskedFor || task.writes.setUp?.isSaved === false || task.steps.some(hasRested));
  }

  /** After each commit: takes a snapshot if a step that has written has come to rest, or the run is at its end. */
  catchUp(task: Task, isEnding: boolean): void {
    if (this.isBusy) return;
    if (!isDirty(task)) {
      if (mustSettle(task)) this.#run(async () => void this.#events.push(await settleWorktree(task, this.#folders)));
      return;
    }
    const writing = task.steps.filter(isWriting).map(({ number }) => number);
    const isDue =
      this.#state.name !== "writing" || !isLive(task) || isEnding ? writing.length === 0 : this.#isDue(task);
    if (!isDue || task.steps.some(isReplacingFile)) return;
    this.#isAskedFor = false;
    this.#run(async () => {
      const { event, snapshot } = await this.#folders.snapshotAfter(task, writing);
      this.#snapshot = snapshot ?? this.#snapshot;
      this.#events.push(event);
    });
  }

  /** Gives up the turn. Without `task` the run has failed, and whoever comes next winds its writing up. */
  async end(id: string, task: Task | undefined): Promise<void> {
    this.#stopKeepingAlive?.();
    if (!this.#hasTurn) return;
    if (!task || isDirty(task)) return this.#folders.turns.abandon(id);
    await this.#folders.turns.release(id, !isOver(task) && task.filesChanged.length > 0);
  }

  async #start(task: Task, signal: AbortSignal): Promise<void> {
    const [{ id, writes }, { authority }] = [task, task.entry];
    const { turns, settings, workspaces } = this.#folders;
    this.#state = { name: "starting" };
    const onHeld = (holder: string) => {
      this.#state = { name: "starting", holder };
      this.#events.push({ type: "turn_awaited", holder });
      this.#onNews();
    };
    this.#startedAt = task.revision;
    const taking =
      settings.takeTurns && !this.#hasTurn ? turns.take(id, authority.workspace, signal, onHeld) : undefined;
    const unfinished = taking ? await taking.catch((thrown) => this.#refuse(thrown)) : [];
    if (!unfinished) return;
    this.#hasTurn = settings.takeTurns;
    this.#state = { name: "starting" };
    try {
      const plugin = settings.snapshots === "off" ? undefined : await workspaces();
      const snapshot = await plugin?.snapshotBefore(authority, signal);
      const installed = plugin && (await this.#folders.saveInstalled(task));
      this.#stopKeepingAlive ??= plugin?.keepAlive(authority, id);
      this.#begin(snapshot, unfinished, installed);
    } catch (thrown) {
      signal.throwIfAborted();
      if (settings.snapshots === "optional" || writes.mayGoUnsaved) this.#begin(undefined, unfinished);
      else this.#state = { name: "unsaved", why: failureOf(thrown).message, unfinished };
    }
  }

  /** An earlier task's undo is stuck half-way in the folder. Any other failure is the ledger's. */
  #refuse(thrown: unknown): undefined {
    const { code, message } = failureOf(thrown);
    if (code !== "workspace_failed" && code !== "undo_conflict") throw thrown;
    this.#state = { name: "reading" };
    this.#refusal = { code: "plugin_failed", message };
  }

  #begin(snapshot: Snapshot | undefined, unfinished: readonly string[], installed?: string): void {
    this.#snapshot = snapshot;
    this.#state = { name: "writing" };
    this.#events.push({ type: "turn_taken", snapshot: snapshot?.id, installed, unfinished });
  }

  #run(work: () => Promise<void>, signal?: AbortSignal): void {
    this.#isBusy = true;
    void work()
      .catch((thrown) => signal?.aborted || this.#onFailure(thrown))
      .finally(() => {
        this.#isBusy = false;
        this.#onNews();
      });
  }
}
