import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { ApplyPlan, Change, FileChange, FindSecrets, Host, Place, Workspaces, Worktree } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { isWithin } from "@docket-agent/kit/paths";
import { shellWord } from "@docket-agent/kit/text";
import pLimit from "p-limit";
import { type Git, pathsIn } from "../git.js";
import { fromBytePath } from "../snapshots/entry.js";
import { Checkout, type Edit } from "./checkout.js";
import { commit, hasOnly } from "./commit.js";
import { copiedInto, submodulesIn } from "./furnish.js";
import { filtered, History, headOf, tipOf } from "./history.js";
import { layoutOf, startOf } from "./layout.js";
import { isMade, remove } from "./make.js";
import { secretAddedBy } from "./secrets.js";

export type Merging = Pick<Workspaces, "commit" | "removeIfUnchanged" | "planApply" | "apply">;

/** The paths that a task changed, its changes, and the secrets that it must not have committed. */
type Done = [changed: readonly string[], work: Change[], find: FindSecrets];

export interface Outputs {
  /** The ignored files that the checks in `work` have written, relative to the workspace. */
  outputOf(place: Place, work: readonly Change[]): Promise<string[]>;
}

const some = (paths: readonly string[]) => firstFew(paths, 20);
/** A file that is there, and not by way of a link. */
const isInside = (path: string) => existsSync(path) && realpathSync.native(path) === path && statSync(path).isFile();
const byHand = "Take the work by hand, with the git commands that docket show gives.";

async function move(paths: readonly string[], from: string, to: string): Promise<void> {
  for (const path of paths) {
    await mkdir(dirname(join(to, path)), { recursive: true });
    await rename(join(from, path), join(to, path));
  }
}

/** What becomes of a worktree once its task has ended. */
export function gitMerging({ error }: Host, git: Git, { outputOf }: Outputs): Merging {
  /** Two applies would share a checkout's scratch folder, if tasks take no turns. */
  const oneAtATime = pLimit(1);
  const conflict = (what: string, next: string) => error("apply_conflict", `${what}\nNothing was changed. ${next}`);

  async function refuseClashes(checkout: Checkout, edits: readonly Edit[]): Promise<void> {
    const clashes = (await checkout.clashes(edits)).map(fromBytePath);
    if (clashes.length === 0) return;
    const what = `The work would overwrite what is uncommitted in your checkout: ${some(clashes)}`;
    throw conflict(what, "Commit, stash or move that, and apply the task again.");
  }

  async function commitAll(worktree: Worktree, message: string): Promise<void> {
    const left = isMade(worktree) ? await commit(worktree, message, git) : [];
    if (!left) throw conflict("The worktree has left its branch, or its last commits have not reached it.", byHand);
    if (left.length === 0) return;
    const what = `These are not committed, since each is a repository or needs a git filter of yours: ${some(left)}`;
    throw conflict(what, byHand);
  }

  /** The commit that the checkout should be at. */
  async function mergedCommit(
    worktree: Worktree,
    head: string,
    tip: string,
    message: string,
    { options }: Checkout,
    find: FindSecrets,
  ) {
    const [history, start] = [new History(git, options), startOf(worktree)];
    const { tree, conflicts } = await history.merge(head, start, tip);
    if (conflicts.length > 0) {
      const merge = `git -C ${shellWord(worktree.repository)} merge ${worktree.branch}`;
      const ask = `or have the task go on and merge commit ${head.slice(0, 12)} into its branch`;
      const what = `The work conflicts with commits in your checkout: ${some(conflicts)}`;
      throw conflict(what, `Resolve that yourself with \`${merge}\`, ${ask}. Then apply the task again.`);
    }
    if (tree === (await history.treeOf(head))) return head;
    const secret = await secretAddedBy(["diff-tree", "-r", head, tree], { git, options, find, head });
    if (secret) {
      const next = `Take it out in ${worktree.folder}, and apply the task again. It then enters none of your commits.`;
      throw conflict(`${secret.path} holds the value of the secret ${secret.name}.`, next);
    }
    // Commits that ever held a secret or a copied env file stay out of the user's history.
    const copied = copiedInto(worktree);
    const search = ["rev-list", "-1", "--full-history", tip, "--not", start, head, "--", ...copied];
    const heldCopies = copied.length > 0 && (await git.run(search, options)).text !== "";
    const commits = ["log", "--no-show-signature", tip, "--not", start, head, "--"];
    const heldSecret = await secretAddedBy(commits, { git, options, find, head });
    if (heldCopies || heldSecret || !(await history.isAncestor(start, head)))
      return history.commit(tree, [head], message);
    return (await history.isAncestor(head, tip)) ? tip : history.commit(tree, [head, tip], `Merge: ${message}`);
  }

  /** What the task changed that is in no commit. */
  async function leftOut(worktree: Worktree, tip: string, [changed, work]: Done, { options }: Checkout) {
    const lines = pathsIn(await git.run(["ls-tree", "-r", "-z", tip], options));
    const [tracked, submodules] = [
      new Set(lines.map((line) => line.slice(line.indexOf("\t") + 1))),
      submodulesIn(lines),
    ];
    const fromRoot = (path: string) => join(relative(worktree.repository, worktree.source), path);
    const paths = changed.map(fromRoot).filter((path) => !tracked.has(path));
    const installed = paths.filter((path) => /(^|\/)(node_modules|site-packages)\//.test(path));
    const left = paths.filter((path) => !installed.includes(path));
    const inSubmodules = left.filter((path) => submodules.some((each) => isWithin(path, each)));
    const present = left.filter((path) => isInside(join(worktree.folder, path)));
    const place = { workspace: worktree.source, worktree };
    // If the snapshots cannot tell, every file counts as work.
    const written = present.length > 0 ? await outputOf(place, work).catch(() => []) : [];
    const byChecks = new Set(written.map(fromRoot));
    const isOutput = (path: string) => byChecks.has(path) && !inSubmodules.includes(path);
    const [output, untracked] = [present.filter(isOutput), present.filter((path) => !isOutput(path))];
    const others = untracked.filter((path) => !inSubmodules.includes(path));
    const { setAside, outputAside } = layoutOf(worktree);
    const notes = [
      installed.length > 0 && "The task changed installed dependencies. Install them in your checkout too.",
      inSubmodules.length > 0 &&
        `The task changed files of a submodule, which are not merged, and its checks ran with them: ${some(inSubmodules)}. ` +
          `Those that it did not delete are in ${setAside}: copy them into your checkout, and commit them in the submodule.`,
      others.length > 0 &&
        `Not merged, since each is ignored by git, installed, built or copied from your checkout. Set aside in ${setAside}: ${some(others)}`,
      output.length > 0 &&
        `Ignored by git and written by the checks, so kept only until the task is pruned, in ${outputAside}: ${some(output)}`,
    ].filter((note) => note !== false);
    return { untracked, output, notes };
  }

  async function planApply(worktree: Worktree, message: string, ...done: Done): Promise<ApplyPlan> {
    const checkout = await Checkout.at(worktree.repository, git);
    if (checkout.isInTheMiddle)
      throw conflict("Your checkout is in the middle of a merge, a rebase or the like.", "Finish or abort that first.");
    await commitAll(worktree, message);
    const [from, tip] = [await headOf(worktree, git), await tipOf(worktree, git)];
    if (!tip) return { from, to: from, files: [], untracked: [], output: [], notes: [] };
    const to = await mergedCommit(worktree, from, tip, message, checkout, done[2]);
    const edits = await checkout.edits(from, to);
    const needFilter = await filtered(
      edits.map(({ path }) => fromBytePath(path)),
      git,
      checkout.options,
    );
    if (needFilter.length > 0)
      throw conflict(`Docket runs no git filter on a worker's files, and these need one: ${some(needFilter)}`, byHand);
    await refuseClashes(checkout, edits);

    const numstat = ["diff-tree", "-r", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", "--numstat", from, to];
    const rows = pathsIn(await git.run(numstat, checkout.options));
    const files = edits.map(({ path, before, after }, at): FileChange => {
      const [added = null, removed = null] =
        /^(\d+)\t(\d+)/
          .exec(rows[at] ?? "")
          ?.slice(1)
          .map(Number) ?? [];
      const status = before.startsWith("0") ? "added" : after.startsWith("0") ? "deleted" : "modified";
      return { path: fromBytePath(path), status, added, removed };
    });
    return { from, to, files, ...(await leftOut(worktree, tip, done, checkout)) };
  }

  return {
    async commit(worktree, message) {
      if (isMade(worktree)) await commit(worktree, message, git);
    },
    async removeIfUnchanged(worktree) {
      const [start, tip] = [startOf(worktree), await tipOf(worktree, git)];
      if (!isMade(worktree)) return tip === undefined || (worktree.pinned === true && tip === start);
      if (tip !== start || existsSync(layoutOf(worktree).locked)) return false;
      const isUnchanged = await hasOnly(start, worktree, git);
      // Without its branch it would start again from the checkout.
      if (isUnchanged) await remove(worktree, worktree.pinned ? undefined : tip, git);
      return isUnchanged;
    },
    planApply: (...given) => oneAtATime(planApply, ...given),
    apply: (worktree, { from, to, untracked, output }) =>
      oneAtATime(async () => {
        const [checkout, tip] = [await Checkout.at(worktree.repository, git), await tipOf(worktree, git)];
        if (from === to) await checkout.clearOwnLock();
        else {
          await checkout.move(from, to, async (edits) => {
            if ((await headOf(worktree, git)) !== from) throw conflict("The checkout has just moved on.", "Try again.");
            await refuseClashes(checkout, edits);
          });
        }
        await move(untracked, worktree.folder, layoutOf(worktree).setAside);
        await move(output, worktree.folder, layoutOf(worktree).outputAside);
        await remove(worktree, tip, git);
      }),
  };
}
