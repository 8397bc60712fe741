import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Worktree, Worktrees } from "@docket-agent/core";

/** Where a worktree's parts lie. No path here is read from a file that a worker can write. */
export function layoutOf({ folder, gitFolder, branch }: Worktree) {
  const admin = join(gitFolder, "worktrees", basename(folder));
  return {
    /** Git's own folder for the worktree: its HEAD and its index. */
    admin,
    objects: join(gitFolder, "objects"),
    /** The branch has a folder of refs to itself, since git moves a ref by making a file beside it. */
    refs: dirname(join(gitFolder, "refs/heads", branch)),
    logs: dirname(join(gitFolder, "logs/refs/heads", branch)),
    /** The index as it was checked out, which no worker can change. */
    index: join(admin, "docket-index"),
    /** There while the worktree is being made. As long as it is, no worker has been in the folder. */
    making: `${folder}.making`,
  };
}

export const gitPaths: Worktrees["gitPaths"] = (worktree) => {
  const { admin, objects, refs, logs, index } = layoutOf(worktree);
  const shared = [join(objects, "pack"), join(objects, "info")];
  // `git gc` removes folders that are empty. A repository that keeps its refs in a reftable can have none.
  const own = [refs, logs].filter((path) => {
    try {
      mkdirSync(path, { recursive: true });
      return true;
    } catch {
      return false;
    }
  });
  return {
    writable: [admin, objects, ...own],
    readOnly: [
      ...shared,
      index,
      ...["commondir", "gitdir", "config.worktree", "modules"].map((name) => join(admin, name)),
    ],
  };
};
