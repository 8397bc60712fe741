import { once } from "node:events";
import { pipeline } from "node:stream";
import type { Host } from "@docket-agent/core";
import { hostPath } from "./host-path.js";

export interface GitOptions {
  readonly cwd: string;
  /** Settings that override the user's. */
  readonly config?: Readonly<Record<string, string>>;
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string | Iterable<string | Buffer> | AsyncIterable<string | Buffer>;
  /** Git is stopped once it has printed this much. */
  readonly maxBytes?: number;
  readonly signal?: AbortSignal;
  /** Reads all that git prints, as it comes, and the result then has none of it. A throw stops git. */
  readonly read?: (output: AsyncIterable<Buffer>) => Promise<void>;
}

export interface GitResult {
  readonly bytes: Buffer;
  readonly text: string;
  readonly cut: boolean;
  /** It wrote to its error output. */
  readonly warned: boolean;
  /** Git's error output, if it failed. */
  readonly failure?: string;
}

export interface Git {
  attempt(args: readonly string[], options: GitOptions): Promise<GitResult>;
  /** Throws what git said, if it failed. */
  run(args: readonly string[], options: GitOptions): Promise<GitResult>;
}

const defaultTimeoutMs = 30_000;
/** For work whose time follows the size of the repository. */
export const longTimeoutMs = 600_000;
/** A hook or a monitor can be a file in the worktree. A split index could not be copied. */
const baseConfig = { "core.hooksPath": "/dev/null", "core.fsmonitor": "false", "core.splitIndex": "false" };
/** Without this, glibc frees and refetches the memory of zlib for each object, which makes an import six times slower. */
const spareMemory = { MALLOC_TOP_PAD_: "4194304" };

/** A host started from a git hook inherits variables that would point git at another repository or index. */
const usuallyInherited = /^(?!GIT_)|^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH|SSH|SSL|LFS)/;

/** For a git on the host, with no hook. `inherited` matches the names of the host's variables that it gets. */
export function gitEnvironment(
  { config, env }: Pick<GitOptions, "config" | "env"> = {},
  inherited = usuallyInherited,
): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => inherited.test(name));
  const settings = Object.entries({ ...baseConfig, ...config });
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  const own = { GIT_CONFIG_COUNT: `${settings.length}`, GIT_TERMINAL_PROMPT: "0", GIT_LITERAL_PATHSPECS: "1" };
  return { ...Object.fromEntries([...kept, ...numbered]), PATH: hostPath(), ...spareMemory, ...own, ...env };
}

/** Runs git on the host, in `gitEnvironment`. */
export function createGit(spawn: Host["spawn"], inherited = usuallyInherited): Git {
  const attempt: Git["attempt"] = async (args, options) => {
    const { cwd, input = "", maxBytes = 16_000_000, signal = AbortSignal.timeout(defaultTimeoutMs) } = options;
    signal.throwIfAborted();
    const child = spawn(["git", ...args], cwd, gitEnvironment(options, inherited));
    const stop = () => child.kill("SIGKILL");
    const pieces: Buffer[] = [];
    let bytes = 0;
    let stderr = "";
    const keep = (piece: Buffer) => {
      pieces.push(piece);
      bytes += piece.length;
      if (bytes > maxBytes) stop();
    };
    const reading = options.read?.(child.stdout) ?? void child.stdout.on("data", keep);
    reading?.catch(stop);
    child.stderr.setEncoding("utf8").on("data", (piece) => {
      stderr = (stderr + piece).slice(-2000);
    });
    // A broken pipe is ignored, since git itself says why it ended. `Readable.from` would throw it into the input.
    pipeline(typeof input === "string" ? [input] : input, child.stdin, () => {});
    signal.addEventListener("abort", stop);
    const [code] = await once(child, "close").finally(() => signal.removeEventListener("abort", stop));
    await reading;
    const printed = Buffer.concat(pieces).subarray(0, maxBytes);
    const result = { bytes: printed, text: printed.toString(), cut: bytes > maxBytes, warned: stderr !== "" };
    if (code === 0 || result.cut) return result;
    if (code === 127) throw new Error("git is not installed, or not on the host's PATH.");
    if (signal.aborted) throw new Error("git took too long, or was stopped.");
    return { ...result, failure: stderr.trim() || `git ended with code ${code}.` };
  };
  return {
    attempt,
    async run(args, options) {
      const result = await attempt(args, options);
      if (result.failure) throw new Error(result.failure);
      return result;
    },
  };
}
