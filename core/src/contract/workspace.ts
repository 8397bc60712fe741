import type { Authority } from "./task.js";
import type { Worktree } from "./worktree.js";

/** Where a task works. */
export type Place = Pick<Authority, "workspace" | "worktree">;

export interface Snapshot {
  /** Equal for equal contents. It stays readable on every node, for as long as a task refers to it. */
  readonly id: string;
  /** The absolute paths that it could not save, and so must not be changed without an approval. */
  readonly unsaved: readonly string[];
  /** How the operator can have those saved, as a sentence. */
  readonly unsavedAdvice?: string | undefined;
  /** The absolute paths of the folders that hold a git repository. */
  readonly repositories: readonly string[];
}

/** A part of the workspace: only the files and folders in `paths`, or all but those in `except`. With neither, all. */
export interface Paths {
  readonly paths?: readonly string[] | undefined;
  readonly except?: readonly string[] | undefined;
}

/**
 * No command ran but checks. A file that nothing else has changed is their output, if git ignored it in the snapshot
 * `start` and ignores it still.
 */
export interface CheckRun {
  readonly start: string;
  /** Where file tools may have written meanwhile. */
  readonly edited: readonly string[];
}

/** What happened between two snapshots. */
export interface Change extends Paths {
  readonly from: string;
  readonly to: string;
  readonly checks?: CheckRun | undefined;
}

/** Work that began at a snapshot, and may still be going on. */
export interface Writing {
  readonly taskId: string;
  readonly from: string;
  /** When it began, in epoch milliseconds. */
  readonly since: number;
  /** Calls are still writing there, so those parts are left as `from` has them, for a later snapshot. */
  readonly unfinished?: readonly Paths[] | undefined;
  readonly checks?: CheckRun | undefined;
}

export interface Written extends Snapshot {
  /** The files that differ from `Writing.from`, relative to the workspace, without the checks' output. */
  readonly changed: readonly string[];
  /** What changed in folders that are not saved, such as `node_modules/left-pad/`. */
  readonly dependencies: readonly string[];
  /** What else whoever reads the change must know. */
  readonly notes: readonly string[];
}

export interface FileChange {
  /** Relative to the workspace. Untrusted. */
  readonly path: string;
  readonly status: "added" | "modified" | "deleted";
  /** Lines. Null for a file that is not text, or was not saved. */
  readonly added: number | null;
  readonly removed: number | null;
}

/** A branch, tag or stash that moved. Null where it did not exist. */
export interface RefChange {
  /** The folder of its repository, relative to the workspace. */
  readonly repository: string;
  readonly name: string;
  readonly from: string | null;
  readonly to: string | null;
}

export interface Diff {
  readonly files: readonly FileChange[];
  readonly refs: readonly RefChange[];
  /** A unified diff. Untrusted. */
  readonly patch: string;
  readonly notes: readonly string[];
}

/** Taking changes back is itself a change: from the workspace as it is now, to how it should be. */
export interface UndoPlan extends Change {
  /** The paths that someone has changed since, in ways that clash. With any, `to` is `from`. */
  readonly conflicts: readonly string[];
  readonly notes: readonly string[];
}

/** Merging a worktree's work takes the checkout `from` one commit `to` another. They are equal if it has the work. */
export interface ApplyPlan {
  readonly from: string;
  readonly to: string;
  readonly files: readonly FileChange[];
  /** The task's files that no commit holds, from the worktree's root. They are set aside, and not removed with it. */
  readonly untracked: readonly string[];
  /** The same for those that its checks write too. They spare no task from a prune. */
  readonly output: readonly string[];
  readonly notes: readonly string[];
}

/** The known secrets in a text. */
export type FindSecrets = (text: string) => readonly { readonly name: string; readonly value: string }[];

export interface ForkRequest {
  /** The snapshot to copy. */
  readonly at: string;
  /** Files and folders, relative to the workspace, to take from another snapshot. One that is absent there is removed. */
  readonly withPathsFrom?: { readonly snapshot: string; readonly paths: readonly string[] } | undefined;
  /** New texts for files that the fork has. Any other path is ignored. */
  readonly rewritten?: ReadonlyMap<string, string> | undefined;
  /**
   * The task's start, in epoch milliseconds, and what `saveDependencies` gave then. With `saved`, the fork has the
   * packages of that time as they were, and those that were added. Otherwise it has them as they are now.
   */
  readonly dependencies?: { readonly since: number; readonly saved?: string | undefined } | undefined;
  /** The caller will show `root` at the path `original`, so installed scripts keep the paths that they name. */
  readonly inPlace?: boolean | undefined;
}

/** A throwaway copy. It shares no file with the workspace. The paths in its lists are relative to the workspace. */
export interface Fork {
  /** The copy of the workspace. It is `root`, or a folder in it. */
  readonly folder: string;
  /** The copy of `original`: the checkout that holds the workspace, or else the workspace. */
  readonly root: string;
  readonly original: string;
  /** Packages that were installed since the start, and that it has. They are the worker's word. */
  readonly added: readonly string[];
  /** What was edited, upgraded, removed or planted among the packages, and is here as it was at the start. */
  readonly reverted: readonly string[];
  /** Packages that have changed since the start, and could not be put back. With any, a result proves nothing. */
  readonly altered: readonly string[];
  /** What no snapshot holds, and it lacks. */
  readonly missing: readonly string[];
  dispose(): Promise<void>;
}

/** An attempt's copy, which outlasts its host. Its `folder` can be a `Place`, whose snapshots are the workspace's too. */
export interface LastingFork extends Pick<Fork, "folder" | "root" | "original"> {
  /** It was not there, or could not be trusted, as after a power cut. */
  readonly isNew: boolean;
  /** Its `repositories` include the copies of the workspace's nested ones, which have no git folder. */
  readonly snapshot: Snapshot;
}

/** The change between two snapshots of the lasting fork in `folder`. */
export interface Adoption extends Pick<Change, "from" | "to"> {
  readonly folder: string;
  /** Its packages have changed since it was made. Those changes are adopted too. */
  readonly hasNewPackages?: boolean | undefined;
  /** An earlier call was cut off. */
  readonly again: boolean;
}

export interface Adopted extends Pick<UndoPlan, "conflicts" | "notes"> {
  /** A check would now find in the workspace just what it found in the fork at `to`. */
  readonly isSame: boolean;
}

/** What the tasks that remain in a folder still need. */
export interface SnapshotsInUse {
  /** Every long hexadecimal word in their records, and so the id of each of their snapshots. */
  readonly words: ReadonlySet<string>;
  /** A host is at work on one of them, so it may have a snapshot that is not on record yet. */
  readonly isBusy: boolean;
}

/** Saves a workspace, so that what a task does to it can be seen and taken back. Changes are listed oldest first. */
export interface Workspaces {
  readonly id: string;
  /** Throws if it cannot, with the cause and the way out. Durable once it resolves. */
  snapshot(place: Place, signal?: AbortSignal): Promise<Snapshot>;
  /** A snapshot for a task that is about to write. It also sees to it that no write there can reach another project. */
  snapshotBefore(place: Place, signal?: AbortSignal): Promise<Snapshot>;
  /** Until the returned function is called, it notes that the task's host is alive. See `snapshotAfter`. */
  keepAlive(place: Place, taskId: string): () => void;
  /**
   * A snapshot of the task's own work: it leaves out what changed after the task's host died. It first puts back any
   * history that a repository has lost.
   */
  snapshotAfter(place: Place, writing: Writing): Promise<Written>;
  /**
   * The changes as one, without what others did between them. With no `maxPatchBytes`, it leaves the patch empty. The
   * checks' output is only in `output`, as files and folders.
   */
  diff(
    place: Place,
    changes: readonly Change[],
    maxPatchBytes?: number,
  ): Promise<Diff & { readonly output?: readonly string[] }>;
  /**
   * Changes nothing in the workspace. Where the checks in `work` left output, a clash is no conflict. If it `isForNow`,
   * a file that a program outside the sandbox is writing is one.
   */
  planUndo(place: Place, changes: readonly Change[], work?: readonly Change[], isForNow?: boolean): Promise<UndoPlan>;
  /** Carries a plan out. If it is cut off it can be called again, and keeps what has been changed meanwhile. */
  restore(place: Place, plan: Change, again: boolean): Promise<void>;
  /** The files and links in that snapshot, relative to the workspace, without git's own. Untrusted. */
  listFiles(place: Place, snapshot: string): Promise<readonly string[]>;
  /** For each path its bytes in that snapshot, or nothing if it is no saved file there. Unmasked, and untrusted. */
  readFiles(place: Place, snapshot: string, paths: readonly string[]): Promise<(Uint8Array | undefined)[]>;
  /** Whether a file in a build or cache folder, which no snapshot holds, last changed between these times. */
  wasBuilt(place: Place, from: number, to: number): Promise<boolean>;
  /** Saves the installed packages, for later forks, and gives an id. Only what has changed since the last time is read. */
  saveDependencies(place: Place, signal?: AbortSignal): Promise<string>;
  /** Changes nothing in the workspace. A fork whose host has died is removed by a later one. */
  fork(place: Place, request: ForkRequest, signal?: AbortSignal): Promise<Fork>;
  /** Makes a fork of the workspace as it is now. With `at`, gives the one that has that name, or makes it again from that snapshot. */
  openFork(
    place: Place,
    name: string,
    request: Partial<Pick<ForkRequest, "at" | "inPlace">>,
    signal?: AbortSignal,
  ): Promise<LastingFork>;
  /** Removes the lasting forks with these names. Their snapshots stay. */
  dropForks(place: Place, isDropped: (name: string) => boolean): Promise<void>;
  /** Merges a fork's change of files, but not of git's own data, into the workspace. With any conflict it changes nothing. */
  adopt(place: Place, adoption: Adoption): Promise<Adopted>;
  /** Commits what is uncommitted in a worktree, on its branch. It runs nothing that a worker wrote. */
  commit(worktree: Worktree, message: string): Promise<void>;
  /** Removes a worktree and its branch if they hold no change, and says whether they are gone. A `pinned` branch stays. */
  removeIfUnchanged(worktree: Worktree): Promise<boolean>;
  /**
   * Changes nothing in the checkout, and throws `apply_conflict` if the branch cannot be merged into it. `changed` has
   * the paths that the task changed, and `work` its changes, to tell which the branch does not hold. No secret that
   * `find` knows may enter the checkout's history.
   */
  planApply(
    worktree: Worktree,
    message: string,
    changed: readonly string[],
    work: Change[],
    find: FindSecrets,
  ): Promise<ApplyPlan>;
  /** Carries a plan out, and removes the worktree and its branch. If it is cut off, a new plan finishes it. */
  apply(worktree: Worktree, plan: ApplyPlan): Promise<void>;
  /** What removing a task's worktree and branch might lose, and how to take it, with no final stop. Nothing if it is safe. */
  workHeld(worktree: Worktree, taskId: string): Promise<string | undefined>;
  /**
   * Removes the worktrees, forks and snapshots of tasks that the ledger no longer has, all from one folder. No snapshot
   * is taken there from before it calls `inUse` until it resolves. If it is cut off, it can be called again.
   */
  forget(tasks: readonly (Place & { readonly id: string })[], inUse: () => Promise<SnapshotsInUse>): Promise<void>;
}
