import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { entriesOf } from "@docket-agent/kit/paths";
import { entryAt, realPath } from "../paths.js";
import { removeFolder } from "../system.js";

const readyName = "ready";
/** The sandbox's own files, and npm's logs, which nothing reads back. */
const notWritten =
  /^\/offline$|^\/caches\/[^/]+\/(whiteout|[^/]+\/(?!(upper|copy)(\/|$))[^/]+|[^/]+\/(upper|copy)\/_logs)$/;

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

  offlineNote(scope: string): string {
    return join(this.#folderOf(scope), "offline");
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
