import { randomUUID } from "node:crypto";
import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { entriesOf } from "@docket-agent/kit/paths";

/*
 * Git does not write an object that a store has, so a snapshot must not be taken while objects are removed. Writers and
 * collectors, on any node, each put a file in the store and then look for the other's. A process touches its own files,
 * so one that stands still is a leftover.
 */

const [touchEveryMs, abandonedAfterMs, lookAgainMs] = [2000, 30_000, 50];

interface Store {
  readonly folder: string;
  create(): Promise<void>;
}
type Role = "writing" | "collecting";

function othersIn({ folder }: Store, role: Role, own?: string): boolean {
  const files = entriesOf(folder).flatMap(({ name }) => (name.startsWith(`${role}-`) ? join(folder, name) : []));
  const now = Date.now();
  const abandoned = files.filter(
    (file) => now - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? now) > abandonedAfterMs,
  );
  for (const file of abandoned) rmSync(file, { force: true });
  return files.some((file) => file !== own && !abandoned.includes(file));
}

/** A git that fails or is stopped leaves the pack that it was writing, which may be what has filled the disk. */
function removeUnfinishedPacks(store: Store, own: string): void {
  const folder = join(store.folder, "objects", "pack");
  // They are listed first, so that none belongs to a writer that starts meanwhile.
  const unfinished = entriesOf(folder).filter(({ name }) => name.startsWith("tmp_"));
  if (othersIn(store, "writing", own)) return;
  for (const { name } of unfinished) rmSync(join(folder, name), { force: true });
}

async function as<T>(role: Role, store: Store, work: (own: string) => Promise<T>, signal?: AbortSignal): Promise<T> {
  const file = join(store.folder, `${role}-${randomUUID()}`);
  const touch = () => {
    try {
      utimesSync(file, new Date(), new Date());
    } catch {
      // It is waiting for its turn, or has removed the store.
    }
  };
  const timer = setInterval(touch, touchEveryMs).unref();
  try {
    for (;;) {
      await store.create();
      try {
        writeFileSync(file, "");
      } catch (thrown) {
        // A collector has just removed the whole store.
        if ((thrown as NodeJS.ErrnoException).code === "ENOENT") continue;
        throw thrown;
      }
      if (!othersIn(store, "collecting", file) && statSync(file, { throwIfNoEntry: false })) return await work(file);
      rmSync(file, { force: true });
      await sleep(lookAgainMs * (1 + Math.random()), undefined, { signal });
    }
  } finally {
    clearInterval(timer);
    rmSync(file, { force: true });
  }
}

export function asWriter<T>(store: Store, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const workOrClear = (own: string) =>
    work().catch((thrown) => {
      removeUnfinishedPacks(store, own);
      throw thrown;
    });
  return as("writing", store, workOrClear, signal);
}

/** Runs once the snapshots under way have been taken. Others wait until it ends. */
export const asCollector = (store: Store, work: () => Promise<void>): Promise<void> =>
  as("collecting", store, async () => {
    while (othersIn(store, "writing")) await sleep(lookAgainMs);
    await work();
  });
