import { existsSync, readFileSync } from "node:fs";
import { cp, mkdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Occasion, Worktree } from "@docket-agent/core";
import { entriesOf } from "@docket-agent/kit/paths";
import type { LimitFunction } from "p-limit";
import { removeTree } from "../copies/tree.js";
import { sync } from "../disk.js";
import { type Git, inGitFolder, noFilters, withLongTimeout } from "../git.js";
import { type Furnishing, furnish } from "./furnish.js";
import { headOf, isOnBranch, tipOf } from "./history.js";
import { layoutOf, startOf } from "./layout.js";
import { replace } from "./mirror.js";

export const isMade = (worktree: Worktree): boolean =>
  existsSync(worktree.folder) && !existsSync(layoutOf(worktree).makingMarker);

/**
 * Makes a worktree, from wherever an earlier attempt stopped.
 *
 * | Folder | Marker | It means                     | What follows                              |
 * |--------|--------|------------------------------|-------------------------------------------|
 * | yes    | no     | a worker may have been there | it is left exactly as it is               |
 * | either | yes    | a host stopped half-way      | it holds nobody's work, and is made again |
 * | no     | no     | new, or the user removed it  | it is made, from its branch if it has one |
 *
 * With no branch, a task that has run before starts from the commit that the checkout is now at.
 */
export async function make(
  worktree: Worktree,
  occasion: Occasion,
  { git, isEnvFile }: Furnishing,
  oneAtATime: LimitFunction,
  stopped: AbortSignal,
): Promise<void> {
  if (isMade(worktree)) return;
  const { folder, gitFolder, branch } = worktree;
  const { admin, index, makingMarker } = layoutOf(worktree);
  if (!existsSync(gitFolder)) throw new Error(`The repository at ${gitFolder} is gone.`);
  assertNotMoved(worktree);
  const signal = withLongTimeout(stopped);
  const shared = { ...inGitFolder(gitFolder), signal };

  await markEmpty(worktree);
  const lock = join(gitFolder, "refs/heads", `${branch}.lock`);
  await removeTree(folder);
  if (existsSync(lock)) await rm(lock);
  const absent = !(await tipOf(worktree, git));
  if (absent && occasion !== "first") await setStart(worktree, await headOf(worktree, git));
  const base = startOf(worktree);
  // Git reads every worktree's folder as it adds one, and fails on one that is half written.
  await oneAtATime(async () => {
    await rm(admin, { recursive: true, force: true });
    const target = absent ? ["-b", branch, folder, base] : [folder, branch];
    await git.run(["worktree", "add", "--quiet", "--no-checkout", ...target], shared);
  });
  const checkOut = ["read-tree", "--reset", "-u", "--no-recurse-submodules"];
  await git.run([...checkOut, base], { cwd: folder, signal });
  // What the branch holds beyond its base may be a worker's.
  if (!absent) await git.run([...checkOut, "HEAD"], { cwd: folder, signal, config: await noFilters(git, shared) });

  await furnish(worktree, { git, isEnvFile }, signal);
  // Git uses the index file's time to tell which entries it may trust.
  await cp(join(admin, "index"), index, { preserveTimestamps: true });
  // The marker must be gone for good before a worker starts, or after a power cut its work would be deleted as a
  // half-made worktree.
  await rm(makingMarker);
  await sync(dirname(folder));
}

export const setStart = (worktree: Worktree, commit: string): Promise<void> =>
  replace(layoutOf(worktree).start, commit, `${worktree.folder}.pointer`);

async function markEmpty(worktree: Worktree): Promise<void> {
  await mkdir(dirname(worktree.folder), { recursive: true, mode: 0o700 });
  await writeFile(layoutOf(worktree).makingMarker, "");
  await sync(dirname(worktree.folder));
}

/** Whether the user has the branch checked out, anywhere but in its own worktree. */
export async function isCheckedOutElsewhere(worktree: Worktree, git: Git): Promise<boolean> {
  const { folder, gitFolder } = worktree;
  // Not `git worktree list`, which fails while another worktree is half written. No other task's is on this branch.
  const others = entriesOf(join(gitFolder, "worktrees")).filter(({ name }) => !existsSync(join(dirname(folder), name)));
  for (const head of ["HEAD", ...others.map(({ name }) => `worktrees/${name}/HEAD`)]) {
    if (head !== `worktrees/${basename(folder)}/HEAD` && (await isOnBranch(worktree, git, head))) return true;
  }
  return false;
}

/**
 * Removes a worktree, and its branch if that is still at `tip` and the user is not on it. If it is cut off, it can be
 * called again.
 */
export async function remove(worktree: Worktree, tip: string | undefined, git: Git): Promise<void> {
  const { folder, gitFolder, branch } = worktree;
  const { admin, start, makingMarker } = layoutOf(worktree);
  assertNotMoved(worktree);
  await markEmpty(worktree);
  if (tip && !(await isCheckedOutElsewhere(worktree, git)))
    await git.run(["update-ref", "-d", `refs/heads/${branch}`, tip], inGitFolder(gitFolder));
  // Not `git worktree remove`, which also deletes `.git/worktrees` once it is empty. The sandbox guards that folder.
  for (const path of [folder, admin, start, makingMarker]) await removeTree(path);
}

export function assertNotMoved(worktree: Worktree): void {
  const { admin, makingMarker } = layoutOf(worktree);
  const pointer = join(admin, "gitdir");
  const registeredAt = existsSync(pointer) && resolve(admin, readFileSync(pointer, "utf8").trim());
  if (!registeredAt || existsSync(worktree.folder) || !existsSync(registeredAt) || existsSync(makingMarker)) return;
  throw new Error(`It has been moved to ${dirname(registeredAt)}. Move it back with git worktree move, or remove it.`);
}
