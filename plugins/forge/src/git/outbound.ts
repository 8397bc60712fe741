import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { isAbsolute, join } from "node:path";
import type { Host, Worktree } from "@docket-agent/core";
import type { Repository } from "../config.js";

const timeoutMs = 600_000;
const maxBytes = 100_000_000;
/** A folder that is older than this was left by a host that died. */
const abandonedAfterMs = 6 * 3_600_000;

/** The token is in the environment of a fetch or a push alone. */
const credentialHelper = `!f() { echo username=x-access-token; printf 'password=%s\\n' "$DOCKET_FORGE_TOKEN"; }; f`;
const settings = [
  "core.hooksPath=/dev/null",
  "core.quotePath=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "http.followRedirects=false",
  `credential.helper=${credentialHelper}`,
].flatMap((setting) => ["-c", setting]);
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

  /** `isCut` is set if git printed too much, and was stopped. */
  async attempt(args: readonly string[], input = "", more: NodeJS.ProcessEnv = {}) {
    const env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => passedOn.test(name))),
      PATH: process.env.PATH?.split(":").filter(isAbsolute).join(":"),
      HOME: this.folder,
      GIT_DIR: this.folder,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_ATTR_NOSYSTEM: "1",
      GIT_TERMINAL_PROMPT: "0",
      ...more,
    };
    const signal = AbortSignal.any([this.signal, AbortSignal.timeout(timeoutMs)]);
    signal.throwIfAborted();
    const child = this.host.spawn(["git", ...settings, ...args], this.folder, env);
    const stop = () => child.kill("SIGKILL");
    const said = { out: "", err: "" };
    child.stdout.setEncoding("utf8").on("data", (piece) => {
      said.out += piece;
      if (said.out.length > maxBytes) stop();
    });
    child.stderr.setEncoding("utf8").on("data", (piece) => {
      said.err += piece;
    });
    child.stdin.on("error", () => {}).end(input);
    signal.addEventListener("abort", stop);
    const [code] = await once(child, "close").finally(() => signal.removeEventListener("abort", stop));
    return { ...said, isOk: code === 0, isCut: said.out.length > maxBytes };
  }

  async git(args: readonly string[], input?: string, env?: NodeJS.ProcessEnv): Promise<string> {
    const { isOk, out, err } = await this.attempt(args, input, env);
    if (!isOk) throw this.failure(args[0], err);
    return out;
  }

  failure(command: string | undefined, said: string): Error {
    const why = this.host.http.excerpt(said, 600) || "It was stopped.";
    return this.host.error("plugin_failed", `git ${command} failed. ${why}`);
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

  async isAncestor(older: string, newer: string): Promise<boolean> {
    return (await this.git(["rev-list", "-1", older, `^${newer}`])) === "";
  }

  /** Never forced. Resolves to the forge's reason if it refuses, and throws if it could not be asked. */
  async push(commit: string, branch: string): Promise<string | undefined> {
    const args = ["push", "--porcelain", this.#remote, `${commit}:refs/heads/${branch}`];
    const { isOk, out, err } = await this.attempt(args, "", this.#credential);
    if (isOk) return undefined;
    const refusal = /^!\t.*\t(\[(remote )?rejected\].*)/m.exec(out)?.[1];
    if (!refusal) throw this.failure("push", err);
    const said = err.match(/(?<=^remote: ).+/gm) ?? [];
    return this.host.http.excerpt([refusal, ...said].join(" "), 600);
  }

  get #remote(): string {
    return `${this.repository.url}.git`;
  }

  get #credential(): NodeJS.ProcessEnv {
    return { DOCKET_FORGE_TOKEN: this.repository.token };
  }
}
