import { basename } from "node:path";
import type { Worktree } from "@docket-agent/core";
import { type Git, type GitOptions, inGitFolder, noFilters, pathsIn, withLongTimeout } from "../git.js";

const ownIdentity = { "user.name": "Docket", "user.email": "docket@localhost" };

/** The commit that the task's branch is at, if there is such a branch. */
export async function tipOf({ gitFolder, branch }: Worktree, git: Git): Promise<string | undefined> {
  const args = ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}^{commit}`];
  return (await git.attempt(args, inGitFolder(gitFolder))).text.trim() || undefined;
}

/** Whether a HEAD is on the task's branch. That of the task's own worktree, unless another is named. */
export async function isOnBranch(
  { folder, gitFolder, branch }: Worktree,
  git: Git,
  head = `worktrees/${basename(folder)}/HEAD`,
): Promise<boolean> {
  const { text } = await git.attempt(["symbolic-ref", "--quiet", head], inGitFolder(gitFolder));
  return text.trim() === `refs/heads/${branch}`;
}

/** The commit that the user's checkout is at. */
export async function headOf({ repository }: Worktree, git: Git): Promise<string> {
  const { text, failure } = await git.attempt(["rev-parse", "--verify", "HEAD^{commit}"], { cwd: repository });
  if (failure) throw new Error(`The checkout at ${repository} is at no commit. Check out the branch to work on.`);
  return text.trim();
}

/** For git in a folder that holds a worker's content. */
export async function withoutFilters(cwd: string, git: Git, env?: NodeJS.ProcessEnv) {
  const config = await noFilters(git, { cwd, env });
  return { cwd, env, config, maxBytes: 1e9, signal: withLongTimeout() } satisfies GitOptions;
}

/** Reads commits and makes new ones. It moves no ref, and touches no file. */
export class History {
  constructor(
    private readonly git: Git,
    private readonly options: GitOptions,
  ) {}

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return !(await this.git.attempt(["merge-base", "--is-ancestor", older, newer], this.options)).failure;
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.git.run(["rev-parse", `${commit}^{tree}`], this.options)).text.trim();
  }

  /** In the user's name, or in Docket's if they have set none. */
  async commit(tree: string, parents: readonly string[], message: string): Promise<string> {
    const args = ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
    const withConfig = (more: Record<string, string>) => ({
      ...this.options,
      input: message,
      config: { ...this.options.config, ...more },
    });
    const asUser = await this.git.attempt(args, withConfig({ "user.useConfigOnly": "true" }));
    return (asUser.failure ? await this.git.run(args, withConfig(ownIdentity)) : asUser).text.trim();
  }

  /**
   * The tree of `head` with the work from `start` to `tip`. If `head` does not descend from `start`, as after an amend
   * or on another branch, the commits that led to `start` stay out of it.
   */
  async merge(head: string, start: string, tip: string): Promise<{ tree: string; conflicts: string[] }> {
    if (await this.isAncestor(tip, head)) return { tree: await this.treeOf(head), conflicts: [] };
    const descends = await this.isAncestor(start, head);
    if (descends && (await this.isAncestor(head, tip))) return { tree: await this.treeOf(tip), conflicts: [] };
    const ours = descends ? head : await this.commit(await this.treeOf(head), [start], "The checkout");
    const args = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, tip];
    const merged = await this.git.attempt(args, this.options);
    const [tree, ...conflicts] = pathsIn(merged);
    if (!tree) throw new Error(`The checkout has moved on, and merging needs git 2.38 or later. ${merged.failure}`);
    return { tree, conflicts: merged.failure && conflicts.length === 0 ? ["a renamed folder"] : conflicts };
  }
}

/** Those of the paths that pass through a filter of the user's, such as Git LFS or git-crypt. */
export async function filtered(paths: readonly string[], git: Git, options: GitOptions): Promise<string[]> {
  const names = Object.keys(options.config ?? {}).flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []);
  if (names.length === 0 || paths.length === 0) return [];
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = pathsIn(await git.run(["check-attr", "-z", "--stdin", "filter"], { ...options, input }));
  return paths.filter((_, at) => names.includes(fields[at * 3 + 2] as string));
}
