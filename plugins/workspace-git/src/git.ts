import { type Git, type GitOptions, type GitResult, longTimeoutMs } from "@docket-agent/kit/git";

export { createGit, type Git, type GitOptions, type GitResult, longTimeoutMs } from "@docket-agent/kit/git";

/** Points git at the user's own git folder, where it reads no config, HEAD or index that a worker could write. */
export const inGitFolder = (gitFolder: string) => ({ cwd: gitFolder, env: { GIT_DIR: gitFolder } });

/** For work whose time follows the size of the repository. */
export const withLongTimeout = (signal?: AbortSignal): AbortSignal =>
  AbortSignal.any([AbortSignal.timeout(longTimeoutMs), ...(signal ? [signal] : [])]);

export const objectId = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

export const pathsIn = ({ text }: GitResult) => text.split("\0").slice(0, -1);
/** A name need not be UTF-8, so these have a character for each byte. */
export const bytePathsIn = ({ bytes }: GitResult) => bytes.toString("latin1").split("\0").slice(0, -1);

/** An output that was cut ends at a line's end, so that no secret is split and then missed by the mask. */
export const wholeLines = ({ text, cut }: GitResult): string =>
  cut ? text.slice(0, text.lastIndexOf("\n") + 1) : text;

/**
 * A worker's `.gitattributes` can invoke any of the user's filters and merge drivers, and each can be a script in the
 * worktree. With these settings a filter does nothing, and a driver reports a conflict.
 */
export async function noFilters(git: Git, shared: GitOptions): Promise<Record<string, string>> {
  const keys = pathsIn(await git.run(["config", "-z", "--name-only", "--list"], shared));
  const filters = keys.filter((key) => /^(filter\.|merge\..+\.driver$)/.test(key));
  return Object.fromEntries(filters.map((key) => [key, /\.(required|driver)$/.test(key) ? "false" : ""]));
}
