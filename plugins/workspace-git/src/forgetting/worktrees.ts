import { existsSync } from "node:fs";
import type { Worktree } from "@docket-agent/core";
import { removeTree } from "../copies/tree.js";
import type { Git } from "../git.js";
import { hasOnly } from "../worktrees/commit.js";
import { History, headOf, tipOf, withoutFilters } from "../worktrees/history.js";
import { layoutOf, startOf } from "../worktrees/layout.js";
import { assertNotMoved, isCheckedOutElsewhere, isMade, remove } from "../worktrees/make.js";

/** The repository may be gone. */
const tipIfAny = async (worktree: Worktree, git: Git) =>
  existsSync(worktree.gitFolder) ? tipOf(worktree, git) : undefined;

async function isAllMerged(worktree: Worktree, git: Git): Promise<boolean> {
  const [start, tip] = [startOf(worktree), await tipIfAny(worktree, git)];
  assertNotMoved(worktree);
  if (existsSync(layoutOf(worktree).locked) && isMade(worktree)) return false;
  // A worktree with no commit is kept only for work that is uncommitted, or that git ignores.
  if (!tip || tip === start) return !isMade(worktree);
  // A checkout that is on the task's branch, or on none, may only be trying the work out.
  const { failure: isDetached } = await git.attempt(["symbolic-ref", "--quiet", "HEAD"], { cwd: worktree.repository });
  if (isDetached || (await isCheckedOutElsewhere(worktree, git))) return false;
  if (isMade(worktree) && !(await hasOnly(tip, worktree, git))) return false;
  const history = new History(git, await withoutFilters(worktree.repository, git));
  const head = await headOf(worktree, git);
  if (await history.isAncestor(tip, head)) return true;
  // It may have been squashed or rebased.
  const { tree, conflicts } = await history.merge(head, start, tip);
  return conflicts.length === 0 && tree === (await history.treeOf(head));
}

/** Where it cannot be told, the work counts as not merged. */
export async function workHeld(worktree: Worktree, taskId: string, git: Git): Promise<string | undefined> {
  const { setAside } = layoutOf(worktree);
  if (existsSync(setAside)) return `Its apply set files aside in ${setAside}. Take or delete that folder`;
  if (await isAllMerged(worktree, git).catch(() => false)) return undefined;
  return `Its worktree or branch has work that is not merged, or is in your use. Take it (see docket show ${taskId})`;
}

export async function discard(worktree: Worktree, git: Git): Promise<void> {
  await remove(worktree, await tipIfAny(worktree, git), git);
  const { setAside, outputAside } = layoutOf(worktree);
  for (const folder of [setAside, outputAside]) await removeTree(folder);
}
