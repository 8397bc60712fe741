import { existsSync, lstatSync, statSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Worktree } from "@docket-agent/core";
import { withScratch } from "../disk.js";
import { bytePathsIn, type Git, type GitOptions, inGitFolder } from "../git.js";
import { fromBytePath } from "../snapshots/entry.js";
import { copiedInto } from "./furnish.js";
import { filtered, History, isOnBranch, tipOf, withoutFilters } from "./history.js";
import { layoutOf, startOf } from "./layout.js";
import { replace } from "./mirror.js";
import { newFiles } from "./new-files.js";
import { usesQuarantine } from "./quarantine.js";

/** A worktree's files, as an index of Docket's own has them. */
export interface Staged {
  readonly tip: string;
  readonly tree: string;
  /** The changed paths that the tree lacks, since Docket cannot commit them. */
  readonly left: readonly string[];
  readonly history: History;
  /** For git in the worktree, on that index. */
  readonly options: GitOptions;
  /** Makes that index the worktree's, and moves the branch. */
  moveTo(commit: string): Promise<void>;
}

/** Gives nothing while the worktree is off its branch, or has commits that have not reached it. */
export async function withStaged<T>(
  worktree: Worktree,
  git: Git,
  use: (staged: Staged) => Promise<T>,
): Promise<T | undefined> {
  const { folder, gitFolder, branch } = worktree;
  const { admin, index: saved } = layoutOf(worktree);
  const shared = inGitFolder(gitFolder);
  const tip = await tipOf(worktree, git);
  if (!tip || !(await isOnBranch(worktree, git)) || usesQuarantine(worktree)) return undefined;

  return withScratch(join(admin, "docket-scratch-"), async (scratch) => {
    const index = join(scratch, "index");
    const options = await withoutFilters(folder, git, { ...shared.env, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index });
    if (existsSync(saved)) await cp(saved, index, { preserveTimestamps: true });
    await git.run(["read-tree", "--reset", tip], options);
    await git.attempt(["update-index", "-q", "--ignore-submodules", "--refresh"], options);
    const listed = async (...filter: string[]) =>
      bytePathsIn(await git.run(["diff-files", "-z", "--name-only", "--ignore-submodules", ...filter], options));
    const changed = [...(await listed()), ...(await newFiles(worktree, git, options))];

    // Without its filter a file would be committed wrongly: a large one whole, or a secret one in the clear.
    const needFilter = new Set(await filtered(changed.map(fromBytePath), git, options));
    const checkedOutAt = statSync(saved, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    const isTouched = (path: string) =>
      (lstatSync(join(folder, path), { throwIfNoEntry: false })?.ctimeMs ?? Number.POSITIVE_INFINITY) >= checkedOutAt;
    const isLeft = (path: string) => path.endsWith("/") || needFilter.has(path);
    const stage = (paths: readonly string[], ...how: string[]) => {
      const names = paths.flatMap((path) => (isLeft(fromBytePath(path)) ? [] : `${path}\0`)).join("");
      return git.run(["update-index", ...how, "-z", "--stdin"], { ...options, input: [Buffer.from(names, "latin1")] });
    };
    // Git refuses to look for a file whose folder is now a link.
    const gone = new Set(await listed("--diff-filter=D"));
    if (gone.size > 0) await stage([...gone], "--force-remove");
    const others = changed.filter((path) => !gone.has(path));
    await stage(others, "--add", "--remove", "--replace");
    // The worker may have committed one by force.
    const copied = copiedInto(worktree);
    if (copied.length > 0) {
      const added = ["diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", startOf(worktree)];
      const { bytes } = await git.run([...added, "--", ...copied], options);
      await git.run(["update-index", "--force-remove", "-z", "--stdin"], { ...options, input: [bytes] });
    }

    return use({
      tip,
      tree: (await git.run(["write-tree"], options)).text.trim(),
      left: changed.map(fromBytePath).filter((path) => isLeft(path) && isTouched(path)),
      history: new History(git, options),
      options,
      async moveTo(commit) {
        await replace(join(admin, "index"), await readFile(index), join(admin, "docket.lock"), statSync(index).mtime);
        await git.run(["update-ref", "-m", "docket: the task's work", `refs/heads/${branch}`, commit, tip], shared);
      },
    });
  });
}

/** Whether a worktree that is on its branch holds no work beyond that commit. */
export async function hasOnly(commit: string, worktree: Worktree, git: Git): Promise<boolean> {
  const isSame = async ({ tree, left, history }: Staged) =>
    left.length === 0 && tree === (await history.treeOf(commit));
  return (await withStaged(worktree, git, isSame)) ?? false;
}

/** Gives the paths that it left uncommitted, or nothing if it could not commit at all. */
export function commit(worktree: Worktree, message: string, git: Git): Promise<readonly string[] | undefined> {
  return withStaged(worktree, git, async ({ tip, tree, left, history, moveTo }) => {
    if (tree !== (await history.treeOf(tip))) await moveTo(await history.commit(tree, [tip], message));
    return left;
  });
}
