import type { Handle } from "../files/disk.js";

/** How many quick syncs in a row earn the main thread, at first and after a slow one. */
const firstTrial = 4;
const laterTrial = 64;

/**
 * A sync on the main thread spares a lone commit two thread switches, and on a slow disk it would stall the
 * event loop. So syncs go to the thread pool until the disk has shown that it is quick.
 */
export class Syncer {
  #trial = firstTrial;

  constructor(readonly quickMs: number) {}

  /** `alone` says that the process has nothing better to do meanwhile. */
  async sync(handle: Handle, alone: boolean): Promise<void> {
    const inline = alone && this.#trial === 0;
    const began = performance.now();
    if (inline) handle.syncDataNow();
    else await handle.syncData();
    if (!alone) return;
    const quick = performance.now() - began < this.quickMs;
    this.#trial = quick ? Math.max(0, this.#trial - 1) : Math.max(this.#trial, inline ? laterTrial : firstTrial);
  }
}
