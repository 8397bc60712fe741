import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { checkout, readJson } from "./workspace.js";

export interface Ended {
  readonly ok: boolean;
  readonly stdout: string;
  /** Both streams, and how the program ended if it did not exit by itself. */
  readonly output: string;
}

export interface RunOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutMs?: number;
}

/** What `npm run` sets for this checkout, which must not reach an install in another folder. */
const checkoutSetting = /^(npm_config_(loglevel|local_prefix|user_agent)|npm_package_.*|npm_lifecycle_.*|INIT_CWD)$/;

export async function attempt(
  cwd: string,
  [program = "", ...args]: string[],
  options: RunOptions = {},
): Promise<Ended> {
  const inherited = Object.entries(process.env).filter(([name]) => !checkoutSetting.test(name));
  const env = { ...Object.fromEntries(inherited), ...options.env };
  const timeout = options.timeoutMs ?? 600_000;
  const child = spawn(program, args, { cwd, env, timeout, killSignal: "SIGKILL", stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  const ending = child.killed ? `It did not end in ${timeout / 1000} s.` : signal ? `It was ended by ${signal}.` : "";
  return { ok: code === 0, stdout, output: `${stdout}${stderr}${ending}`.trim() };
}

/** Gives the standard output of a program that must succeed. */
export async function run(cwd: string, command: string[], options?: RunOptions): Promise<string> {
  const { ok, stdout, output } = await attempt(cwd, command, options);
  if (!ok) throw new Error(`${command.join(" ")} failed:\n${output}`);
  return stdout.trim();
}

/** The path of a program, if it is on PATH. */
export const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const npm = ["npm", "--loglevel=error", "--no-audit", "--no-fund", "--prefer-offline"];
const { installer } = readJson<{ config: { installer: string } }>(`${checkout}/scripts/package.json`).config;
export const pnpm = ["npx", "--yes", "--prefer-offline", "--loglevel=error", installer, "--loglevel=error"];
export const git = (cwd: string, ...args: string[]) => run(cwd, ["git", ...args]);

export async function gitLines(cwd: string, ...args: string[]): Promise<string[]> {
  return (await git(cwd, "-c", "core.quotePath=false", ...args)).split("\n").filter(Boolean);
}

/** The commit that a name stands for, if it stands for one. */
export async function commitOf(cwd: string, name: string): Promise<string | undefined> {
  const { ok, stdout } = await attempt(cwd, ["git", "rev-parse", "--verify", "--end-of-options", `${name}^{commit}`]);
  return ok ? stdout.trim() : undefined;
}

export const isShallow = async (cwd: string) => (await git(cwd, "rev-parse", "--is-shallow-repository")) === "true";
