import { setImmediate } from "node:timers/promises";
import type { Append, AppendResult } from "@docket-agent/core";

interface Waiting {
  readonly append: Append;
  readonly size: number;
  resolve(result: AppendResult): void;
  reject(thrown: unknown): void;
}

/** Bounds on one group, which keep a flood of appends from holding up the event loop. */
const maxGroupAppends = 512;
const maxGroupCharacters = 512 * 1024;

/** Gathers the appends that arrive together, and commits one group at a time. */
export class CommitQueue {
  readonly #waiting: Waiting[] = [];
  readonly #steps: (() => void)[] = [];
  #running: Promise<void> | undefined;
  #held = false;

  /** `commit` gives a result for each append, and may reject for all of them. */
  constructor(readonly commit: (appends: readonly Append[]) => Promise<readonly AppendResult[]>) {}

  add(append: Append, size: number): Promise<AppendResult> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ append, size, resolve, reject });
      this.#start();
    });
  }

  /** Runs a step at a moment when no group is under way. */
  between<T>(step: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#steps.push(() => {
        try {
          resolve(step());
        } catch (thrown) {
          reject(thrown);
        }
      });
      this.#start();
    });
  }

  /** While held, appends wait and steps still run. */
  hold(held: boolean): void {
    this.#held = held;
    if (this.#due()) this.#start();
  }

  get busy(): Promise<void> | undefined {
    return this.#running;
  }

  #due(): boolean {
    return this.#steps.length > 0 || (this.#waiting.length > 0 && !this.#held);
  }

  #start(): void {
    this.#running ??= this.#run();
  }

  async #run(): Promise<void> {
    do {
      // Whatever else this turn of the event loop appends shares the frame.
      await setImmediate();
      for (const step of this.#steps.splice(0)) step();
      const group = this.#held ? [] : this.#take();
      if (group.length === 0) continue;
      try {
        const results = await this.commit(group.map(({ append }) => append));
        for (const [index, result] of results.entries()) group[index]?.resolve(result);
      } catch (thrown) {
        for (const { reject } of group) reject(thrown);
      }
    } while (this.#due());
    this.#running = undefined;
  }

  #take(): Waiting[] {
    let count = 0;
    let characters = 0;
    for (const { size } of this.#waiting) {
      characters += size;
      if (count === maxGroupAppends || (count > 0 && characters > maxGroupCharacters)) break;
      count++;
    }
    return this.#waiting.splice(0, count);
  }
}
