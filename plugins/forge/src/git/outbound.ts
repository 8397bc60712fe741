import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Host, Worktree } from "@docket-agent/core";
import { createGit, type GitResult, longTimeoutMs } from "@docket-agent/kit/git";
import type { Repository } from "../config.js";

const maxBytes = 100_000_000;
/** A folder that is older than this was left by a host that died. */
const abandonedAfterMs = 6 * 3_600_000;

/** The token is in the environment of a fetch or a push alone. */
const credentialHelper = `!f() { echo username=x-access-token; printf 'password=%s\\n' "$DOCKET_FORGE_TOKEN"; }; f`;
const config = {
  "core.quotePath": "false",
  "gc.auto": "0",
  "maintenance.auto": "false",
  "http.followRedirects": "false",
  "credential.helper": credentialHelper,
};
const passedOn = /^((https?|all|no)_proxy|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|GIT_EXEC_PATH)$/i;

export const linesOf = (text: string): string[] => text.split("\n").filter(Boolean);

/**
 * An empty git folder of Docket's own that borrows a repository's objects. What is read or pushed from here obeys no
 * hook, config, attribute or replacement of the worktree's, the repository's or the user's.
 */
export class Outbound {
  private constructor(
    private readonly host: Pick<Host, "spawn" | "error" | "http">,
    private readonly folder: string,
    private readonly repository: Pick<Repository, "url" | "token">,
    private readonly signal: AbortSignal,
  ) {}

  static async with<Result>(
    host: Pick<Host, "spawn" | "error" | "http" | "home">,
    repository: Pick<Repository, "url" | "token">,
    { gitFolder, base }: Pick<Worktree, "gitFolder" | "base">,
    signal: AbortSignal,
    use: (outbound: Outbound) => Promise<Result>,
  ): Promise<Result> {
    // No task can read or write there.
    const parent = join(host.home, "run", "forge");
    await mkdir(parent, { recursive: true, mode: 0o700 });
    const remove = (path: string) => rm(path, { recursive: true, force: true });
    for (const name of await readdir(parent)) {
      const found = await stat(join(parent, name)).catch(() => undefined);
      if (found && Date.now() - found.mtimeMs > abandonedAfterMs) await remove(join(parent, name));
    }
    const folder = await mkdtemp(join(parent, "push-"));
    try {
      const outbound = new Outbound(host, folder, repository, signal);
      await outbound.git(["init", "--bare", "--template=", `--object-format=${base.length > 40 ? "sha256" : "sha1"}`]);
      await writeFile(join(folder, "objects/info/alternates"), `${join(gitFolder, "objects")}\n`);
      if (existsSync(join(gitFolder, "shallow"))) await copyFile(join(gitFolder, "shallow"), join(folder, "shallow"));
      return await use(outbound);
    } finally {
      await remove(folder);
    }
  }

  attempt(args: readonly string[], input = "", more: NodeJS.ProcessEnv = {}): Promise<GitResult> {
    const { folder: cwd, host } = this;
    const env = { HOME: cwd, GIT_DIR: cwd, GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1", ...more };
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(longTimeoutMs)]);
    return createGit(host.spawn, passedOn).attempt(args, { cwd, env, config, input, maxBytes, signal });
  }

  async git(args: readonly string[], input?: string, env?: NodeJS.ProcessEnv): Promise<string> {
    const { text, failure, cut } = await this.attempt(args, input, env);
    if (failure || cut) throw this.failure(args[0], failure ?? "It printed too much.");
    return text;
  }

  failure(command: string | undefined, said: string): Error {
    return this.host.error("plugin_failed", `git ${command} failed. ${this.host.http.excerpt(said, 600)}`);
  }

  /** What each ref of a git folder is at, by its full name. */
  async refsIn(gitFolder: string): Promise<Map<string, string>> {
    const listed = await this.git(["for-each-ref", "--format=%(refname) %(objectname)"], "", { GIT_DIR: gitFolder });
    return new Map(linesOf(listed).map((line) => line.split(" ") as [string, string]));
  }

  /** Brings the branches, and gives the commit of each that the forge has. */
  async fetch(...branches: string[]): Promise<(string | undefined)[]> {
    const refs = branches.map((branch) => `refs/heads/${branch}`);
    const listed = linesOf(await this.git(["ls-remote", this.#remote, ...refs], "", this.#credential));
    const specs = refs.flatMap((ref) => (listed.some((line) => line.endsWith(`\t${ref}`)) ? `+${ref}:${ref}` : []));
    if (specs.length > 0)
      await this.git(["fetch", "--quiet", "--no-tags", this.#remote, ...specs], "", this.#credential);
    const fetched = await this.refsIn(this.folder);
    return refs.map((ref) => fetched.get(ref));
  }

  /** Copies a fetched commit into a repository. It moves no branch, and the token is not in reach. */
  async copyInto(gitFolder: string, commit: string, ref: string): Promise<void> {
    const env = { GIT_DIR: gitFolder };
    const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    await this.git(["fetch", ...quietly, this.folder, commit], "", env);
    // The ref saves fetching the same again, so one that another node has locked is no failure.
    await this.attempt(["update-ref", "--no-deref", ref, commit], "", env);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.git(["rev-list", "-1", older, `^${newer}`])) === "";
  }

  /** Never forced. Resolves to the forge's reason if it refuses, and throws if it could not be asked. */
  async push(commit: string, branch: string): Promise<string | undefined> {
    const args = ["push", "--porcelain", this.#remote, `${commit}:refs/heads/${branch}`];
    const { text, failure } = await this.attempt(args, "", this.#credential);
    if (!failure) return undefined;
    const refusal = /^!\t.*\t(\[(remote )?rejected\].*)/m.exec(text)?.[1];
    if (!refusal) throw this.failure("push", failure);
    const said = failure.match(/(?<=^remote: ).+/gm) ?? [];
    return this.host.http.excerpt([refusal, ...said].join(" "), 600);
  }

  get #remote(): string {
    return `${this.repository.url}.git`;
  }

  get #credential(): NodeJS.ProcessEnv {
    return { DOCKET_FORGE_TOKEN: this.repository.token };
  }
}
