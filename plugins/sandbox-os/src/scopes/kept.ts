import { execFile } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import { trustedPath } from "../machine.js";
import { entriesOf, entryAt, realPath } from "../paths.js";

/** Shell text that removes the folder `$1`. Go's module cache, for one, is made of read-only folders. */
export const removeScript = `rm -rf "$1" 2>/dev/null || { chmod -R u+rwX "$1"; rm -rf "$1"; }`;

/** Runs one of the system's programs, and gives its output. */
export async function runSystem(program: string, ...args: string[]): Promise<string> {
  const options = { cwd: "/", env: { PATH: trustedPath().join(delimiter) }, maxBuffer: 64_000_000 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Leaves out a file that this user cannot read, or that has just gone. */
export async function kilobytesIn(folder: string): Promise<number> {
  return (
    Number.parseInt(await runSystem("du", "-sk", folder).catch(({ stdout }: { stdout: string }) => stdout), 10) || 0
  );
}

export async function removeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) await runSystem("/bin/sh", "-c", removeScript, "sh", folder);
}

const readyName = "ready";
/** The sandbox's own files, and npm's logs, which nothing reads back. */
const notWritten = /^\/caches\/[^/]+\/(whiteout|[^/]+\/(?!(upper|copy)(\/|$))[^/]+|[^/]+\/(upper|copy)\/_logs)$/;

/** The files that scopes keep from one command to the next, and across hosts: a folder for each. */
export class Kept {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  #folderOf(scope: string): string {
    return join(this.#root, Buffer.from(scope).toString("hex"));
  }

  scopes(): string[] {
    const names = entriesOf(this.#root).filter(({ name }) => /^([\da-f]{2})+$/.test(name));
    return names.map(({ name }) => Buffer.from(name, "hex").toString());
  }

  make(scope: string): string {
    mkdirSync(this.#folderOf(scope), { recursive: true, mode: 0o700 });
    return realPath(this.#folderOf(scope));
  }

  /** What is in the scope's folder by its first call is the sandbox's own. */
  markReady(scope: string): void {
    mkdirSync(join(this.#folderOf(scope), readyName), { recursive: true });
  }

  /** Commands write in a scope's temporary folders, and in the upper layers or the copies of its caches. */
  async wasWritten(scope: string, from: number, to: number): Promise<boolean> {
    const readyAt = entryAt(join(this.#folderOf(scope), readyName))?.ctimeMs ?? 0;
    const waiting = [this.#folderOf(scope)];
    for (let folder = waiting.pop(), seen = 0; folder; folder = waiting.pop()) {
      if (++seen % 100 === 0) await setImmediate();
      for (const entry of entriesOf(folder)) {
        const path = join(folder, entry.name);
        if (notWritten.test(path.slice(this.#folderOf(scope).length))) continue;
        if (entry.isDirectory()) waiting.push(path);
        const changedAt = entry.isDirectory() ? 0 : (entryAt(path)?.ctimeMs ?? 0);
        if (changedAt > readyAt && changedAt >= from && changedAt <= to) return true;
      }
    }
    return false;
  }

  remove(scope: string): Promise<void> {
    return removeFolder(this.#folderOf(scope));
  }
}
