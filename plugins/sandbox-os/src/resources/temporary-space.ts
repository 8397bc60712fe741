import { statSync } from "node:fs";
import { kilobytesIn } from "../system.js";
import { type Allowance, freeBytes } from "./allowance.js";
import type { ProcessTree } from "./process-tree.js";

/** Another program may free space as fast as a scope takes it. */
const measureAgainMs = 30_000;

export interface Measured {
  readonly bytes: number;
  readonly mostBytes: number;
}

/** The disk space that a scope holds. Measuring it is slow, so that waits until the disk has lost enough to matter. */
export class TemporarySpace {
  /** The last measure, and all that the disk has lost since. */
  #atMost = 0;
  #free = 0;
  #dueAt = 0;
  #isMeasuring = false;

  constructor(
    private readonly folder: string,
    private readonly allowance: Allowance,
  ) {}

  /** Gives nothing if the scope cannot have grown past its limit, or an earlier call is still measuring. */
  async measure(trees: readonly ProcessTree[]): Promise<Measured | undefined> {
    const free = freeBytes(this.folder);
    const lost = Math.max(0, this.#free - free);
    this.#free = free;
    this.#atMost += lost;
    const most = this.allowance.temporaryBytes(this.#atMost, free);
    const isDue = (lost > 0 && this.#atMost > most) || performance.now() >= this.#dueAt;
    if (!isDue || this.#isMeasuring || !Number.isFinite(most)) return undefined;

    this.#isMeasuring = true;
    try {
      const before = this.#atMost;
      const { dev } = statSync(this.folder);
      const nameless = new Map((await Promise.all(trees.map((tree) => tree.namelessFiles(dev)))).flat());
      const bytes = [...nameless.values()].reduce((a, b) => a + b, 1024 * (await kilobytesIn(this.folder)));
      this.#atMost += bytes - before;
      return { bytes, mostBytes: this.allowance.temporaryBytes(bytes, this.#free) };
    } finally {
      this.#isMeasuring = false;
      this.#dueAt = performance.now() + measureAgainMs;
    }
  }
}
