import { statSync } from "node:fs";
import { mkdir, mkdtemp, realpath, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { Fork } from "@docket-agent/core";
import { entriesOf } from "@docket-agent/kit/paths";
import { removeTree } from "../copies/tree.js";

const [touchEveryMs, abandonedAfterMs] = [10_000, 300_000];

/** The folder of forks, which several nodes may share. A host touches its own, so one that stands still is a leftover. */
export class Forks {
  readonly #own = new Set<string>();

  constructor(private readonly folder: string) {}

  /** `fill` gets an empty, private folder. */
  async make(fill: (holder: string) => Promise<Omit<Fork, "dispose">>): Promise<Fork> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const parent = await realpath(this.folder);
    await this.collect();
    const holder = await mkdtemp(join(parent, "fork-"));
    this.#own.add(holder);
    const timer = setInterval(() => utimes(holder, new Date(), new Date()).catch(() => {}), touchEveryMs).unref();
    const dispose = async () => {
      clearInterval(timer);
      await removeTree(holder).finally(() => this.#own.delete(holder));
    };
    try {
      return { ...(await fill(holder)), dispose };
    } catch (thrown) {
      await dispose();
      throw thrown;
    }
  }

  /** Removes those whose host has died. */
  async collect(): Promise<void> {
    const parent = await realpath(this.folder).catch(() => this.folder);
    for (const { name } of entriesOf(parent)) {
      const path = join(parent, name);
      const touchedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      // Another node may be removing it too.
      if (!this.#own.has(path) && Date.now() - touchedAt > abandonedAfterMs) await removeTree(path).catch(() => {});
    }
  }
}
