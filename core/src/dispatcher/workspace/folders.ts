import { relative } from "node:path";
import { codedError, failureOf } from "../../contract/errors.js";
import type { Claim } from "../../contract/ledger.js";
import type { Snapshot, Workspaces } from "../../contract/workspace.js";
import type { Secrets } from "../../gates/secrets/secrets.js";
import { forkNameOf, openAttempts, taskIn } from "../../task/attempts/rules.js";
import type { EventOf } from "../../task/events.js";
import { isOver, type Task } from "../../task/state.js";
import { checkRunOf, pathsOf } from "../../task/step-writes.js";
import { isDirty } from "../../task/writes.js";
import { type Journal, streamOf } from "../ledger/journal.js";
import { Turns } from "./turns.js";

const maxListed = 1000;

export interface FolderSettings {
  /** Where no snapshot can be taken, `required` asks the operator and `optional` goes on. `off` takes none. */
  readonly snapshots: "required" | "optional" | "off";
  readonly takeTurns: boolean;
}

/** A file that the task itself has made or changed needs no guard, however large it is. */
export function withoutOwn(snapshot: Snapshot | undefined, { entry, filesChanged }: Task): Snapshot | undefined {
  const isOthers = (path: string) => !filesChanged.includes(relative(entry.authority.workspace, path));
  return snapshot && { ...snapshot, unsaved: snapshot.unsaved.filter(isOthers) };
}

/** What this host's tasks and its operator share in order to change workspaces: the turns and the snapshots. */
export class Folders {
  readonly turns: Turns;
  /** Called once this has let go of a task's claim, which a worker may have been refused meanwhile. */
  onFreed: (task: Task) => void = () => {};
  readonly #journal: Journal;
  readonly #secrets: Secrets;

  constructor(
    journal: Journal,
    secrets: Secrets,
    readonly settings: FolderSettings,
    /** Loads the plugin on first use. */
    readonly workspaces: () => Promise<Workspaces>,
  ) {
    this.#journal = journal;
    this.#secrets = secrets;
    this.turns = new Turns(
      journal,
      async (id) => (await this.withClaim(id, (claim) => this.windUp(id, claim))) !== undefined,
    );
  }

  /** Undefined, with nothing done, while a host is at work on the task. */
  async withClaim<T>(id: string, use: (claim: Claim) => Promise<T>): Promise<T | undefined> {
    const claim = await this.#journal.store.claim(streamOf(id));
    if (!claim) return undefined;
    try {
      return await use(claim);
    } finally {
      await this.#journal.store.release(claim);
      this.onFreed(await this.#journal.read(id));
    }
  }

  /** Finishes what a host that stopped left open: the task's last stretch of writing, or an undo. */
  async windUp(id: string, claim: Claim): Promise<Task> {
    let task = await this.#journal.read(id);
    if (isDirty(task)) {
      const { event } = await this.snapshotAfter(task);
      task = await this.#journal.change(id, (draft) => draft.add(event), { claim });
    }
    const { undoing } = task.writes;
    if (!undoing) return task;
    await (await this.workspaces()).restore(task.entry.authority, undoing, true).catch((thrown) => {
      const { code, message } = failureOf(thrown);
      if (code === "undo_conflict") throw thrown;
      const what = `An undo of task ${id} was cut off, and cannot be finished: ${message}`;
      throw codedError("workspace_failed", `${what}\nPut that right, and then run: docket undo ${id}`);
    });
    return this.#journal.change(id, (draft) => draft.add({ type: "undo_finished" }), { claim });
  }

  /** Removes the task's forks but for those of its open attempts. The caller has its claim. One that stays does no harm. */
  async dropForks(task: Task): Promise<void> {
    const kept = isOver(task) ? [] : openAttempts(task).map(({ attempt }) => forkNameOf(task, attempt));
    const isDropped = (name: string) => taskIn(name) === task.id && !kept.includes(name);
    await this.workspaces()
      .then((workspaces) => workspaces.dropForks(task.entry.authority, isDropped))
      .catch(() => {});
  }

  /**
   * Saves the dependencies for the checks of a task that has yet to write. Without that, a fork can only say which of
   * them have changed.
   */
  async saveInstalled({ entry, steps, writes }: Task): Promise<string | undefined> {
    const hasChecks = entry.checks.length > 0 || entry.hiddenChecks?.length || steps.some(({ plan }) => plan.check);
    if (!hasChecks || writes.start?.isFixed || entry.authority.setup !== writes.setUp?.command) return undefined;
    return (await this.workspaces()).saveDependencies(entry.authority).catch(() => undefined);
  }

  /**
   * Ends the task's open stretch of writing, but for the paths of the steps that are still writing. A failure is a note
   * in the event, and never a throw.
   */
  async snapshotAfter(
    task: Task,
    stillWriting: readonly number[] = [],
  ): Promise<{ event: EventOf<"snapshot_taken">; snapshot?: Snapshot }> {
    const { from = "", since = 0, steps = [] } = task.writes.open ?? {};
    const unfinished = steps.filter(({ number }) => stillWriting.includes(number)).map((own) => pathsOf(own, steps));
    const listed = (paths: readonly string[]) => paths.slice(0, maxListed).map((path) => this.#secrets.mask(path));
    const about = { type: "snapshot_taken", stillWriting } as const;
    try {
      const snapshot = await (await this.workspaces()).snapshotAfter(task.entry.authority, {
        taskId: task.id,
        from,
        since,
        unfinished,
        checks: checkRunOf(task, steps),
      });
      const [changed, dependencies, notes] = [
        listed(snapshot.changed),
        listed(snapshot.dependencies),
        listed(snapshot.notes),
      ];
      const installed = await this.saveInstalled(task);
      return { snapshot, event: { ...about, snapshot: snapshot.id, installed, changed, dependencies, notes } };
    } catch (thrown) {
      const why = `No snapshot could be taken after some of the work, so later changes by others may count as the task's.`;
      return {
        event: { ...about, changed: [], dependencies: [], notes: listed([`${why} ${failureOf(thrown).message}`]) },
      };
    }
  }
}
