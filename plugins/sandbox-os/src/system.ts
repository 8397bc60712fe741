import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import { promisify } from "node:util";

/** The system's folders come first: PATH often starts with one that a command can write, such as `.venv/bin`. */
export function trustedPath(): string[] {
  const own = (process.env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir) && !/node_modules/.test(dir));
  return ["/usr/bin", "/bin", "/usr/local/bin", "/run/current-system/sw/bin", ...own];
}

/** For the system's programs, which the host runs outside the sandbox. */
export const systemEnvironment = () => ({ PATH: trustedPath().join(delimiter) });

/** Runs one of the system's programs, and gives its output. */
export async function runSystem(program: string, ...args: string[]): Promise<string> {
  const options = { cwd: "/", env: systemEnvironment(), maxBuffer: 64_000_000 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** For a program that walks folders. It fails over a file that this user cannot read, or that has just gone. */
export const outputEvenIfFailed = (program: string, ...args: string[]): Promise<string> =>
  runSystem(program, ...args).catch(({ stdout }: { stdout?: string }) => stdout ?? "");

export const kilobytesIn = async (folder: string): Promise<number> =>
  Number.parseInt(await outputEvenIfFailed("du", "-sk", folder), 10) || 0;

/** Shell text that removes the folder `$1`. Go's module cache, for one, is made of read-only folders. */
export const removeScript = `rm -rf "$1" 2>/dev/null || { chmod -R u+rwX "$1"; rm -rf "$1"; }`;

export async function removeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) await runSystem("/bin/sh", "-c", removeScript, "sh", folder);
}
