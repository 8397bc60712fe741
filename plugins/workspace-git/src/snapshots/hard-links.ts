import { constants, type Stats } from "node:fs";
import { copyFile, rename, rm, utimes } from "node:fs/promises";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Place } from "@docket-agent/core";
import pLimit from "p-limit";
import { displayPath, parentOf } from "./entry.js";
import { entriesOf, holdsPackages } from "./rebuilt.js";
import { Roots } from "./roots.js";
import { isSkipped } from "./scan.js";
import type { Taken } from "./take.js";

/*
 * pnpm, uv, bun and conda install a file as a hard link into a store that all of the user's projects share. No sandbox
 * can tell a write to one name from a write to the others, and no undo would take that back.
 */

const copiesAtOnce = 4;
/** pnpm links a package of the project's own here, so that it follows that package's builds. */
const injected = /\/\.pnpm\/[^/]*file\+(?![^/]*\.tgz)[^/]*$/;
/** A command could not write such a file either, or it has gone. */
const outOfReach = ["EACCES", "EPERM", "EROFS", "ENOENT"];

interface Linked {
  readonly stats: Stats;
  readonly paths: string[];
}

/** The files in these folders that also have a name outside them. */
async function linkedOutside(
  folders: readonly string[],
  skip: readonly string[],
  roots: Roots,
  signal?: AbortSignal,
): Promise<Linked[]> {
  const byInode = new Map<string, Linked>();
  const seen = new Set(folders);
  let looked = 0;
  for (const folder of seen) {
    for (const entry of entriesOf(folder, roots)) {
      const path = `${folder}/${entry.name}`;
      if (++looked % 2000 === 0) await setImmediate(undefined, { signal });
      if (isSkipped(path, entry.name, skip)) continue;
      if (entry.isDirectory() && !injected.test(path)) seen.add(path);
      const stats = entry.isFile() ? roots.stats(path) : undefined;
      if (!stats || stats.nlink === 1) continue;
      const key = `${stats.dev} ${stats.ino}`;
      byInode.set(key, { stats, paths: [...(byInode.get(key)?.paths ?? []), path] });
    }
  }
  return [...byInode.values()].filter(({ stats, paths }) => paths.length < stats.nlink);
}

/** The draft's name is the same each time, so one that a crash has left is used up by the next try. */
async function replaceWithCopy(path: string, { ino, atimeMs, mtimeMs }: Stats, roots: Roots): Promise<void> {
  const draftPath = `${parentOf(path)}/.docket-copy-${ino}`;
  const [file, draft] = [roots.onDisk(path), roots.onDisk(draftPath)];
  try {
    if (roots.stats(draftPath)) await rm(draft);
    await copyFile(file, draft, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    await utimes(draft, atimeMs / 1000, mtimeMs / 1000);
    await rename(draft, file);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const { code = "" } = error as NodeJS.ErrnoException;
    if (outOfReach.includes(code)) return;
    const what = `${displayPath(path)} is shared with other projects by a hard link, and could not be copied (${code})`;
    throw new Error(`${what}. Free some disk space, or list its folder in skip, under plugins.workspace-git.`);
  }
}

/** Gives the workspace its own copy of each installed file that it shares with a place outside. */
export async function unshare(
  place: Place,
  { rebuilt, environments }: Taken,
  skip: readonly string[],
  signal?: AbortSignal,
): Promise<void> {
  const roots = new Roots(place);
  const linked = await linkedOutside([...rebuilt.filter(holdsPackages), ...environments], skip, roots, signal);
  if (linked.length === 0) return;
  let failure: unknown;
  // Every copy has ended before a failure is thrown, since the task may then go on without a snapshot.
  await pLimit(copiesAtOnce).map(linked, async ({ stats, paths }) => {
    for (const path of failure || signal?.aborted ? [] : paths) {
      await replaceWithCopy(path, stats, roots).catch((error) => {
        failure ??= error;
      });
    }
  });
  signal?.throwIfAborted();
  if (failure) throw failure;
  // A file that changed in the millisecond in which a task began would count as the task's change.
  await setTimeout(2);
}
