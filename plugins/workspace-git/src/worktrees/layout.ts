import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Worktree } from "@docket-agent/core";

/** Where a worktree's parts lie. No path here is read from a file that a worker can write. */
export function layoutOf({ folder, gitFolder, branch }: Worktree) {
  const admin = join(gitFolder, "worktrees", basename(folder));
  const root = join(admin, "docket-stand-in");
  const inner = join(root, "worktrees", basename(folder));
  return {
    /** Git's own folder for the worktree: its HEAD and its index. */
    admin,
    /** It exists while the user has locked the worktree. */
    locked: join(admin, "locked"),
    /** The index as it was checked out, which no worker can change. */
    index: join(admin, "docket-index"),
    /** Lists what was copied from the checkout, and is never committed. */
    copied: join(admin, "docket-copied"),
    /** Names the commit that the work starts from, once that is no longer the task's `base`. */
    start: `${folder}.start`,
    /** Where an apply leaves the task's files that git ignores. */
    setAside: `${folder}.ignored`,
    /** Where it leaves those that the checks write too, and so can make again. */
    outputAside: `${folder}.output`,
    /** A marker file that exists while the worktree is being made or removed, and so holds nobody's work. */
    makingMarker: `${folder}.making`,
    /** The git folder that confined commands use. See `quarantine.ts`. */
    quarantine: {
      root,
      admin: inner,
      objects: join(root, "objects"),
      /** Git LFS writes here even for `git status`. It finds the user's files through the objects' alternate. */
      lfs: join(root, "lfs"),
      /**
       * The user's refs as they were when it was made. Git locks `packed-refs` even to delete `CHERRY_PICK_HEAD`, so
       * that is a link to here, where a command can make the lock.
       */
      firstRefs: join(inner, "docket-refs"),
      /**
       * Git cannot replace those refs while this name is taken. If it did, the sandbox would no longer protect them.
       */
      refsBlocker: join(inner, "docket-refs.new"),
      /** The branch has a folder of refs to itself, since git moves a ref by making a file beside it. */
      refs: dirname(join(root, "refs/heads", branch)),
      logs: dirname(join(root, "logs/refs/heads", branch)),
    },
  };
}

export function startOf(worktree: Worktree): string {
  const { start } = layoutOf(worktree);
  return existsSync(start) ? readFileSync(start, "utf8") : worktree.base;
}

export type Quarantine = ReturnType<typeof layoutOf>["quarantine"];
