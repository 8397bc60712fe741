import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import type { Worktree, WorktreeChanges } from "@docket-agent/core";
import { shellWord } from "@docket-agent/kit/text";
import { withScratch } from "../disk.js";
import { type Git, type GitOptions, type GitResult, inGitFolder, noFilters, pathsIn, wholeLines } from "../git.js";
import { fromBytePath } from "../snapshots/entry.js";
import { isOnBranch, tipOf } from "./history.js";
import { layoutOf, startOf } from "./layout.js";
import { isMade } from "./make.js";
import { newFiles } from "./new-files.js";
import { usesQuarantine } from "./quarantine.js";

const maxDiffBytes = 200_000;
const maxNewFiles = 1000;
/** No driver runs, and git never enters a repository that a worker made, whose config it would obey. */
const diff = "diff --no-ext-diff --no-textconv --no-color --ignore-submodules=dirty --submodule=short".split(" ");
const patch = [...diff, "--src-prefix=a/", "--dst-prefix=b/"];

function bounded(result: GitResult, notes: string[]): string {
  if (result.cut) notes.push(`The diff is cut at ${maxDiffBytes / 1000} kB.`);
  return wholeLines(result);
}

export async function changes(worktree: Worktree, git: Git): Promise<WorktreeChanges> {
  const { folder, gitFolder, repository, branch } = worktree;
  const base = startOf(worktree);
  if (!existsSync(gitFolder)) throw new Error(`The repository at ${gitFolder} is gone.`);
  const config = { "core.quotePath": "false", "core.bigFileThreshold": "8m", "diff.autoRefreshIndex": "true" };
  const shared = { ...inGitFolder(gitFolder), config };
  const tip = await tipOf(worktree, git);
  const inRepository = (command: string) => `git -C ${shellWord(repository)} ${command}`;
  const [merge, dropBranch] = [inRepository(`merge ${branch}`), inRepository(`branch -d ${branch}`)];
  const notes: string[] = [];

  if (!isMade(worktree)) {
    if (!tip || existsSync(layoutOf(worktree).makingMarker)) {
      return {
        diff: "",
        notes: ["The worktree has not been made yet, or has been removed with its branch."],
        next: [],
      };
    }
    notes.push("The worktree has been removed. This is what its branch holds.");
    const committed = await git.run([...patch, base, tip, "--"], { ...shared, maxBytes: maxDiffBytes });
    return { diff: bounded(committed, notes), notes, next: [merge, dropBranch] };
  }

  const { text, isCommitted } = await inFiles(worktree, tip ?? base, git, shared, notes);
  if (usesQuarantine(worktree)) {
    // Not `git worktree repair`, which would also end the quarantine of every other task.
    const pointBack = `printf 'gitdir: %s\\n' ${shellWord(layoutOf(worktree).admin)} > ${shellWord(join(folder, ".git"))}`;
    notes.push(
      "A command is running, or the commits of the last one have not reached the branch. " +
        `If the task will not run again, this keeps the files and drops those commits: ${pointBack}`,
    );
    return { diff: text, notes, next: [] };
  }
  const inWorktree = (command: string) => `git -C ${shellWord(folder)} ${command}`;
  if (!tip || !(await isOnBranch(worktree, git))) {
    notes.push(`The worktree has left its branch. Before you commit there, see: ${inWorktree("status")}`);
    return { diff: text, notes, next: [] };
  }
  if (!isCommitted) notes.push("Some of this is not committed.");
  else if (text === "" && notes.length === 0) notes.push("Nothing has changed.");
  const next = [
    ...(isCommitted ? [] : [`${inWorktree("add --all")} && ${inWorktree("commit")}`]),
    ...(isCommitted && tip === base ? [] : [merge]),
    `${inRepository(`worktree remove ${shellWord(folder)}`)} && ${dropBranch}`,
  ];
  return { diff: text, notes, next };
}

/** Compares the files themselves with the base, through a throwaway copy of the index. */
async function inFiles(worktree: Worktree, tip: string, git: Git, shared: GitOptions, notes: string[]) {
  const [{ folder }, base] = [worktree, startOf(worktree)];
  return withScratch(`${folder}.diff-`, async (scratch) => {
    const index = join(scratch, "index");
    const env = { ...shared.env, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index };
    const own = { cwd: folder, env, config: { ...shared.config, ...(await noFilters(git, shared)) } };
    const saved = layoutOf(worktree).index;
    if (existsSync(saved)) await cp(saved, index, { preserveTimestamps: true });
    else await git.run(["read-tree", base], own);

    const [untracked, added] = await Promise.all([
      newFiles(worktree, git, own).then((paths) => paths.map(fromBytePath)),
      git.run([...diff, "-z", "--name-only", "--no-renames", "--diff-filter=A", base, tip, "--"], shared).then(pathsIn),
    ]);
    const nested = untracked.filter((path) => path.endsWith("/"));
    if (nested.length > 0) notes.push(`Not shown, since each is a git repository: ${nested.slice(0, 10).join(", ")}`);
    const committed = new Set(added);
    const loose = untracked.filter((path) => !path.endsWith("/") && !committed.has(path));
    if (loose.length > maxNewFiles)
      notes.push(`Only ${maxNewFiles} of ${loose.length} uncommitted new files are shown.`);
    const fresh = [...added, ...loose.slice(0, maxNewFiles)];
    if (fresh.length > 0) {
      // An entry with no file times is always read from the worktree, so the id that it carries does not matter.
      const empty = (await git.run(["hash-object", "-t", "blob", "--stdin"], shared)).text.trim();
      const input = fresh.map((path) => `100644 ${empty}\t${path}\0`);
      await git.run(["update-index", "-z", "--index-info"], { ...own, input: input.join("") });
    }
    const [whole, uncommitted] = await Promise.all([
      git.run([...patch, base, "--"], { ...own, maxBytes: maxDiffBytes }),
      git.run([...diff, "--name-only", "--no-renames", tip, "--"], { ...own, maxBytes: 1 }),
    ]);
    return { text: bounded(whole, notes), isCommitted: uncommitted.text === "" && nested.length === 0 };
  });
}
