import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Host } from "@docket-agent/core";
import { createGit, longTimeoutMs } from "@docket-agent/kit/git";

const config = { "core.quotePath": "false", "gc.auto": "0" };
const env = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
const maxBytes = 500_000_000;

/** For the operator's repository, which it only reads, and for a copy in which no worker has been yet. */
export function gitOn({ spawn }: Pick<Host, "spawn">) {
  const { run } = createGit(spawn);
  async function output(cwd: string, args: readonly string[]) {
    const result = await run(args, { cwd, config, env, maxBytes, signal: AbortSignal.timeout(longTimeoutMs) });
    if (result.cut) throw new Error(`git ${args.join(" ")} printed more than ${maxBytes} bytes.`);
    return result;
  }
  return {
    bytes: async (cwd: string, ...args: string[]): Promise<Buffer> => (await output(cwd, args)).bytes,
    text: async (cwd: string, ...args: string[]): Promise<string> => (await output(cwd, args)).text.trimEnd(),
  };
}
export type Git = ReturnType<typeof gitOn>;

/** The places on this machine that git knows to hold a repository's history or files. */
export async function copiesOf(git: Git, root: string): Promise<{ gitFolders: string[]; checkouts: string[] }> {
  const found = async (pattern: RegExp, ...args: string[]) =>
    [...(await git.text(root, ...args)).matchAll(pattern)]
      .map(([, path = ""]) => resolve(root, path))
      .filter((path) => existsSync(path))
      .map((path) => realpathSync.native(path));
  const [own, alternates, remotes, checkouts] = await Promise.all([
    found(/(.+)/g, "rev-parse", "--git-common-dir"),
    found(/^alternate: (.+)/gm, "count-objects", "-v"),
    found(/\t(?:file:\/\/)?(.+) \((?:fetch|push)\)/g, "remote", "-v"),
    found(/^worktree (.+)/gm, "worktree", "list", "--porcelain"),
  ]);
  return { gitFolders: [...new Set([...own, ...alternates, ...remotes])], checkouts };
}
