import { readlinkSync, statfsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { entriesOf } from "@docket-agent/kit/paths";
import { textAt } from "../paths.js";

const tmpfsType = 0x01021994;

const field = (text: string, name: string) => Number(new RegExp(`^${name}:\\s+(\\d+)`, "m").exec(text)?.[1] ?? 0);
const sum = (numbers: readonly number[]) => numbers.reduce((total, each) => total + each, 0);

/** A process's memory, in kilobytes. */
interface Use {
  readonly own: number;
  readonly shared: number;
}

/** Quick, but it counts a page once for each process that shares it. */
const roughUse = (status: string): Use => ({
  own: field(status, "RssAnon") + field(status, "VmSwap"),
  shared: field(status, "RssShmem"),
});

/** Slow. It leaves out the pages that an allocator has given back, which the kernel takes only when it needs them. */
async function exactUse(
  folder: string,
  atMost: Use = { own: Number.POSITIVE_INFINITY, shared: Number.POSITIVE_INFINITY },
): Promise<Use> {
  const text = await readFile(`${folder}/smaps_rollup`, "utf8").catch(() => "");
  const own = Math.max(0, field(text, "Pss_Anon") - field(text, "LazyFree")) + field(text, "SwapPss");
  return { own: Math.min(own, atMost.own), shared: Math.min(field(text, "Pss_Shmem"), atMost.shared) };
}

/** One command's processes, as its own /proc lists them. */
export class ProcessTree {
  readonly #root: string;
  /** By each process's folder in that /proc. */
  readonly #statuses = new Map<string, string>();

  /** `info` is the file in which bubblewrap names the first process. Gives nothing unless the command is running. */
  static find(info: string): ProcessTree | undefined {
    try {
      const { "child-pid": pid, "pid-namespace": namespace } = JSON.parse(textAt(info));
      // Until its mounts are made, the first process still sees the host's /proc. Later its id may be another's.
      const own = readlinkSync(`/proc/${pid}/ns/pid`);
      const isOwn = own === `pid:[${namespace}]` && own === readlinkSync(`/proc/${pid}/root/proc/1/ns/pid`);
      return isOwn ? new ProcessTree(pid) : undefined;
    } catch {
      return undefined;
    }
  }

  private constructor(private readonly pid: number) {
    this.#root = `/proc/${pid}/root`;
  }

  /** The kernel ends every process of a PID namespace with its first. */
  kill(): void {
    process.kill(this.pid, "SIGKILL");
  }

  /** Reads the processes, which the other measures need. Threads count. */
  hasMoreProcessesThan(most: number): boolean {
    const pids = entriesOf(`${this.#root}/proc`).filter(({ name }) => Number(name) > 1);
    if (pids.length > most) return true;
    for (const folder of pids.map(({ name }) => `${this.#root}/proc/${name}`))
      this.#statuses.set(folder, textAt(`${folder}/status`));
    return sum([...this.#statuses.values()].map((status) => field(status, "Threads"))) > most;
  }

  /** Counts memory in use that the kernel cannot drop, with the files in `inMemory`, and no reserved address space. */
  async hasMoreMemoryThan(mostBytes: number, inMemory: readonly string[]): Promise<boolean> {
    const files = sum(inMemory.map((folder) => this.#bytesIn(folder)));
    // Shared memory is often those same files, mapped.
    const isOver = (uses: readonly Use[]) =>
      1024 * sum(uses.map(({ own }) => own)) + Math.max(files, 1024 * sum(uses.map(({ shared }) => shared))) >
      mostBytes;
    if (!isOver([...this.#statuses.values()].map(roughUse))) return false;

    const folders = [...this.#statuses].flatMap(([folder, status]) => (this.#runsInParent(status) ? [] : folder));
    const first: Use[] = [];
    for (const folder of folders) first.push(await exactUse(folder));
    if (!isOver(first)) return false;
    // When a fork ends, its share of a page passes to those not yet counted. The lesser of two counts has it only once.
    const least: Use[] = [];
    for (const [index, folder] of folders.entries()) least.push(await exactUse(folder, first[index]));
    return isOver(least);
  }

  /** By inode, the sizes of files on that device that are open and have no name, such as pytest's captured output. */
  async namelessFiles(device: number): Promise<[inode: number, bytes: number][]> {
    const found: [number, number][] = [];
    for (const folder of this.#statuses.keys()) {
      const descriptors = await readdir(`${folder}/fd`).catch(() => []);
      const files = await Promise.all(descriptors.map((name) => stat(`${folder}/fd/${name}`).catch(() => undefined)));
      for (const file of files) if (file?.nlink === 0 && file.dev === device) found.push([file.ino, file.blocks * 512]);
    }
    return found;
  }

  /** A child of `vfork` or `posix_spawn`, or a leak checker's, has no memory of its own and reports its parent's. */
  #runsInParent(status: string): boolean {
    const figures = (text = "") => text.match(/^(Vm|Rss).*/gm)?.join();
    return figures(status) === figures(this.#statuses.get(`${this.#root}/proc/${field(status, "PPid")}`));
  }

  #bytesIn(folder: string): number {
    const { type, blocks, bfree, bsize } = statfsSync(`${this.#root}${folder}`);
    return type === tmpfsType ? (blocks - bfree) * bsize : 0;
  }
}
