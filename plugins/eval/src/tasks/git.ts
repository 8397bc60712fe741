import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { hostPath } from "@docket-agent/kit/host-path";

/** For the operator's repository, which it only reads, and for a copy in which no worker has been yet. */
export async function gitBytes(cwd: string, ...args: string[]): Promise<Buffer> {
  const kept = Object.entries(process.env).filter(([name]) => /^(?!GIT_)|^GIT_(CONFIG_|EXEC_PATH)/.test(name));
  const own = { GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", GIT_NO_LAZY_FETCH: "1" };
  const env = { ...Object.fromEntries(kept), PATH: hostPath(), ...own };
  const settings = ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.quotePath=false", "gc.auto=0"];
  const argv = [...settings.flatMap((each) => ["-c", each]), ...args];
  const options = { cwd, env, encoding: "buffer", maxBuffer: 1e9 } as const;
  return (await promisify(execFile)("git", argv, options)).stdout;
}

export const git = async (cwd: string, ...args: string[]): Promise<string> =>
  (await gitBytes(cwd, ...args)).toString().trimEnd();

/** The places on this machine that git knows to hold a repository's history or files. */
export async function copiesOf(root: string): Promise<{ gitFolders: string[]; checkouts: string[] }> {
  const found = async (pattern: RegExp, ...args: string[]) =>
    [...(await git(root, ...args)).matchAll(pattern)]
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
