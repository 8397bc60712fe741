import { basename, dirname, join } from "node:path";
import { entriesOf } from "@docket-agent/kit/paths";
import { shellLine } from "@docket-agent/kit/text";
import { isVisible, type Limits } from "../limits.js";
import { entryAt, outermost, realPath, textAt, words } from "../paths.js";
import type { Scratch } from "../scratch.js";
import { outputEvenIfFailed } from "../system.js";
import type { Keeper } from "./keeper.js";

/*
 * A read-only mount does not stop a connection to a socket. Most of the host's sockets are in folders that a command
 * does not see at all, and abstract ones belong to another network. Each of the rest gets a mount over it.
 */

const lookAgainMs = 100;

/** The sockets in a process's network that have a path and are not connected, by the kernel's number for each. */
function boundSockets(pid: string): Map<string, string> {
  const rows = textAt(`/proc/${pid}/net/unix`).matchAll(/^(?:\S+ ){4}(\d+) (\d+) +(\d+) ([^@\n].*)$/gm);
  const open = [...rows].filter(([, type, state]) => type === "0002" || state !== "03");
  return new Map(open.map(([, , , number = "", name = ""]) => [number, name]));
}

/** The socket files in the workspace and the read grants. */
export async function findSockets({ workspace, readable = [] }: Limits): Promise<string[]> {
  const roots = outermost([workspace, ...readable.map(realPath)]);
  const skipped = words("( -name node_modules -o -path */.git/objects -o -path /proc ) -prune");
  const found = await outputEvenIfFailed("find", ...roots, ...skipped, "-o", "-type", "s", "-print0");
  return found.split("\0").filter(Boolean);
}

/** Keeps the host's Unix sockets from a scope's commands. */
export class HostSockets {
  /** By path and file, since a server that starts again makes a new file. */
  readonly #covered = new Map<string, Promise<void>>();
  /** Sockets that were bound by a relative path, and have been searched for. */
  readonly #searched = new Map<string, Promise<void>>();
  /** Those whose file was no longer at its path. */
  readonly #moved = new Map<string, Promise<unknown>>();
  readonly #running = new Map<Scratch, Limits>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly keeper: Keeper) {}

  /**
   * Covers those of the files that are in use in any network, such as a container's. One that a crash left stays as
   * it is, so that its server can remove it.
   */
  async coverInUse(files: readonly string[], limits: Limits): Promise<void> {
    for (const number of boundSockets("self").keys()) this.#searched.set(number, Promise.resolve());
    if (files.length === 0) return;
    const pids = entriesOf("/proc").filter(({ name }) => /^\d+$/.test(name));
    const inUse = new Set(pids.flatMap(({ name }) => [...boundSockets(name).values()].map((path) => basename(path))));
    await Promise.all(files.filter((path) => inUse.has(basename(path))).map((path) => this.#cover(path, limits)));
  }

  /** Covers the sockets that a command would see, now and for as long as it runs. */
  async guard(limits: Limits, command: Scratch): Promise<void> {
    this.#running.set(command, limits);
    this.#timer ??= setInterval(() => {
      for (const each of this.#running.values()) this.#look(each).catch(() => {});
    }, lookAgainMs).unref();
    command.onClose(() => {
      this.#running.delete(command);
      if (this.#running.size > 0) return;
      clearInterval(this.#timer);
      this.#timer = undefined;
    });
    await this.#look(limits);
  }

  async #look(limits: Limits): Promise<void> {
    const covering = [...boundSockets("self")].map(async ([number, name]) => {
      if (!name.startsWith("/")) return this.#search(number, basename(name), limits);
      const path = realPath(name);
      if (!isVisible(path, limits)) return;
      if (entryAt(path)) return this.#cover(path, limits);
      // Some servers bind under one name and then move the file to another. A later look would find the command's own.
      const beside = () => entriesOf(dirname(path)).filter((entry) => entry.isSocket());
      const cover = () => Promise.all(beside().map((entry) => this.#cover(join(dirname(path), entry.name), limits)));
      if (!this.#moved.has(number)) this.#moved.set(number, cover());
      await this.#moved.get(number);
    });
    await Promise.all(covering);
  }

  #search(number: string, name: string, limits: Limits): Promise<void> {
    const search = async () => {
      const files = (await findSockets(limits)).filter((path) => basename(path) === name);
      await Promise.all(files.map((path) => this.#cover(path, limits)));
    };
    if (!this.#searched.has(number)) this.#searched.set(number, search());
    return this.#searched.get(number) as Promise<void>;
  }

  async #cover(path: string, limits: Limits): Promise<void> {
    const found = entryAt(path);
    if (!found?.isSocket() || !isVisible(path, limits)) return;
    const key = [path, found.ino, found.birthtimeMs].join();
    const mount = async () => {
      const script = `${shellLine(["mount", "-n", "--bind", "/dev/null", path])} || ${shellLine(["test", "!", "-S", path])}`;
      if (await this.keeper.run(script)) return;
      throw new Error(`The sandbox could not hide the socket ${path}. Set unixSockets: false for sandbox-os.`);
    };
    if (!this.#covered.has(key)) this.#covered.set(key, mount());
    await this.#covered.get(key);
  }
}
