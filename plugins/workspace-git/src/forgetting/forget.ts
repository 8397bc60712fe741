import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Workspaces } from "@docket-agent/core";
import { removeTree } from "../copies/tree.js";
import type { Forks } from "../forks/forks.js";
import type { Holders } from "../forks/holders.js";
import type { Git } from "../git.js";
import { heartbeatFile } from "../snapshots/heartbeat.js";
import type { Store } from "../snapshots/store.js";
import { indexFileOf, watchFileOf } from "../snapshots/take.js";
import { collect, indexesIn } from "./collect.js";
import { discard } from "./worktrees.js";

interface Parts {
  readonly home: string;
  readonly git: Git;
  readonly store: Store;
  readonly storeName: string;
  readonly holders: Holders;
  readonly forks: Forks;
}

/** A backup compares this file before and after, to know that nothing went while it copied. */
async function markChange(home: string): Promise<void> {
  if (existsSync(join(home, "worktrees"))) await writeFile(join(home, "worktrees/last-forgotten"), randomUUID());
}

export async function forget(...given: Parameters<typeof removeFiles>): Promise<void> {
  const [{ home }] = given;
  await markChange(home);
  await removeFiles(...given).finally(() => markChange(home));
}

async function removeFiles(
  { git, store, storeName, holders, forks }: Parts,
  ...[tasks, inUse]: Parameters<NonNullable<Workspaces["forget"]>>
): Promise<void> {
  // A worktree that cannot be removed must not keep everybody's snapshots.
  const failures: unknown[] = [];
  for (const { id, workspace, worktree } of tasks) {
    if (worktree) await discard(worktree, git).catch((thrown) => failures.push(thrown));
    const index = indexFileOf(workspace, store);
    for (const file of [heartbeatFile(store, id), ...(worktree ? [index, watchFileOf(index)] : [])])
      await removeTree(file);
  }
  await forks.collect();
  const ids = new Set(tasks.map(({ id }) => id));
  await collect(store, async () => {
    const { words, isBusy } = await inUse();
    const more = new Set(words);
    for (const holder of await holders.clear(storeName, (name) => ids.has(name.replace(/-.*/, "")))) {
      const { own = "", base = "" } = holders.read(holder)?.clean ?? {};
      for (const id of [own, base, ...(await indexesIn(holder, store)).values()]) more.add(id);
    }
    return { words: more, isBusy };
  });
  if (failures.length > 0) throw failures[0];
}
