import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "./store.js";

const everyMs = 500;
/** A command outlives its host by a moment, and a busy host may miss a beat. */
const slackMs = 1500;

/** While a task writes, its host touches a file. After a crash, that tells the task's changes from later ones. */
export class Heartbeats {
  readonly #own = new Set<string>();

  start(store: Store, taskId: string): () => void {
    const file = heartbeatFile(store, taskId);
    const beat = () => {
      try {
        writeFileSync(file, "");
      } catch {
        // The next snapshot meets the same fault, and reports it.
      }
    };
    beat();
    const timer = setInterval(beat, everyMs).unref();
    this.#own.add(file);
    return () => {
      clearInterval(timer);
      this.#own.delete(file);
      rmSync(file, { force: true });
    };
  }

  /** The time after which no change can be the task's, if its host has died. */
  diedAt(store: Store, taskId: string): number | undefined {
    const file = heartbeatFile(store, taskId);
    const last = this.#own.has(file) ? undefined : statSync(file, { throwIfNoEntry: false })?.mtimeMs;
    return last === undefined ? undefined : last + slackMs;
  }
}

export const heartbeatFile = (store: Store, taskId: string) => join(store.folder, `alive-${taskId}`);
