import type { Allowance } from "./allowance.js";
import { ProcessTree } from "./process-tree.js";
import { showSize } from "./sizes.js";
import { TemporarySpace } from "./temporary-space.js";

/*
 * The kernel's own limits do not fit. A cgroup needs rights that a user seldom has, and a limit on address space stops
 * programs that reserve far more than they use, such as a JVM or a sanitizer. So the host looks at what is in use.
 */

const lookEveryMs = 250;

export interface Watched {
  /** The file in which bubblewrap names the command's first process. */
  readonly info: string;
  /** The folders that it can write and that are held in memory. */
  readonly inMemory: readonly string[];
  /** What its scope held when first measured during this command. */
  startedWithBytes?: number;
  /** Why it was stopped. */
  overrun?: string;
}

export const raiseWith = (setting: string): string =>
  `The operator can raise that with plugins.sandbox-os.limits.${setting} in docket.yaml.`;

/** Stops a scope's commands when they use too much. One that ends before the first look costs nothing. */
export class Watch {
  readonly #commands = new Set<Watched>();
  readonly #space: TemporarySpace;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly allowance: Allowance,
    kept: string,
  ) {
    this.#space = new TemporarySpace(kept, allowance);
  }

  /** Watches until the returned function is called. */
  add(command: Watched): () => void {
    this.#commands.add(command);
    this.#timer ??= this.#lookLater();
    return () => this.#commands.delete(command);
  }

  #lookLater(): NodeJS.Timeout {
    return setTimeout(async () => {
      await this.#look();
      this.#timer = this.#commands.size > 0 ? this.#lookLater() : undefined;
    }, lookEveryMs).unref();
  }

  /** A command may end at any point in this, and then there is nothing to read or to stop. */
  async #look(): Promise<void> {
    const running = new Map<Watched, ProcessTree>();
    for (const command of this.#commands) {
      const tree = ProcessTree.find(command.info);
      if (tree) running.set(command, tree);
    }
    await Promise.allSettled([...running].map(([command, tree]) => this.#lookAtProcesses(command, tree)));
    if (running.size > 0) this.#lookAtSpace(running).catch(() => {});
  }

  async #lookAtProcesses(command: Watched, tree: ProcessTree): Promise<void> {
    const { processes, memoryBytes } = this.allowance;
    if (tree.hasMoreProcessesThan(processes))
      stop(command, `it had more than ${processes} processes and threads. ${raiseWith("processes")}`);
    else if (await tree.hasMoreMemoryThan(memoryBytes, command.inMemory))
      stop(command, `it used more than ${showSize(memoryBytes)} of memory. ${raiseWith("memory")}`);
  }

  /** A command that adds nothing goes on, so that one can clear the space. */
  async #lookAtSpace(running: ReadonlyMap<Watched, ProcessTree>): Promise<void> {
    const measured = await this.#space.measure([...running.values()]);
    if (!measured) return;
    const { bytes, mostBytes } = measured;
    const why = `the task's temporary files and caches took more than ${showSize(mostBytes)}. Remove some from $TMPDIR.`;
    for (const command of running.keys()) {
      command.startedWithBytes ??= bytes;
      if (bytes > Math.max(mostBytes, command.startedWithBytes)) stop(command, `${why} ${raiseWith("temporarySpace")}`);
    }
  }
}

function stop(command: Watched, why: string): void {
  const tree = ProcessTree.find(command.info);
  if (!tree) return;
  command.overrun ??= `The sandbox stopped this command, because ${why}`;
  tree.kill();
}
