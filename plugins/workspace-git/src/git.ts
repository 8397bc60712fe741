import type { Git, GitOptions, GitResult } from "@docket-agent/kit/git";

export { createGit, type Git, type GitOptions, type GitResult, longTimeoutMs } from "@docket-agent/kit/git";

/** Points git at the user's own git folder, where it reads no config, HEAD or index that a worker could write. */
export const inGitFolder = (gitFolder: string) => ({ cwd: gitFolder, env: { GIT_DIR: gitFolder } });

export const objectId = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

export const pathsIn = ({ text }: GitResult) => text.split("\0").slice(0, -1);

/**
 * A worker's `.gitattributes` can invoke any of the user's filters and merge drivers, and each can be a script in the
 * worktree. With these settings a filter does nothing, and a driver reports a conflict.
 */
export async function noFilters(git: Git, shared: GitOptions): Promise<Record<string, string>> {
  const keys = pathsIn(await git.run(["config", "-z", "--name-only", "--list"], shared));
  const filters = keys.filter((key) => /^(filter\.|merge\..+\.driver$)/.test(key));
  return Object.fromEntries(filters.map((key) => [key, /\.(required|driver)$/.test(key) ? "false" : ""]));
}
