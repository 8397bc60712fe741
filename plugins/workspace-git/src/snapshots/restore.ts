import { constants } from "node:fs";
import { chmod, copyFile, mkdir, open, readFile, rename, rm, rmdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import type { Place } from "@docket-agent/core";
import pLimit from "p-limit";
import { removeTree } from "../copies/tree.js";
import { type Git, inGitFolder } from "../git.js";
import { branchTip, type Entry, hasContent, isSame, type Pair, parentOf } from "./entry.js";
import { keptFile } from "./read-entry.js";
import { Roots } from "./roots.js";
import type { Store } from "./store.js";

const isFolder = (entry: Entry | undefined) => entry?.kind === "folder";
const isWritten = (entry: Entry | undefined): entry is Entry => entry?.kind === "kept" || hasContent(entry);

/** Each file is made under this name beside its place, and renamed. A restore that is cut off leaves some behind. */
const temporaryNameOf = (path: string, slot: number) => `${parentOf(path)}/.docket-restore-${slot}.tmp`;
const writesAtOnce = 8;

export async function removeTemporaryFiles(place: Place, pairs: readonly Pair[]): Promise<void> {
  const roots = new Roots(place);
  const drafts = pairs.flatMap(({ path }) =>
    path === branchTip ? [] : Array.from({ length: writesAtOnce }, (_, slot) => temporaryNameOf(path, slot)),
  );
  for (const draft of new Set(drafts)) if (roots.stats(draft)) await rm(roots.onDisk(draft));
}

/** Makes each path what its pair's `after` says. The disk is as their `before` says, and they are sorted by path. */
export async function restore(place: Place, all: readonly Pair[], store: Store, git: Git): Promise<void> {
  const roots = new Roots(place);
  const pairs = all.filter(({ path }) => path !== branchTip);
  const finalModes = new Map<string, number>();
  const makeWritable = async (folder: string) => {
    const stats = roots.stats(folder);
    // Through a link, a file would land outside the workspace.
    if (stats && !stats.isDirectory()) throw new Error(`${roots.onDisk(folder)} is no longer a folder. Try again.`);
    if (!stats || (stats.mode & 0o700) === 0o700) return;
    finalModes.set(folder, finalModes.get(folder) ?? stats.mode & 0o7777);
    await chmod(roots.onDisk(folder), stats.mode | 0o700);
  };

  // A folder that is not saved can only come back by being moved.
  for (const { path, after } of pairs) {
    const source = after?.kind === "rebuilt" && pairs.find(({ before }) => isSame(before, after));
    if (!source) continue;
    await Promise.all([makeWritable(parentOf(source.path)), makeWritable(parentOf(path))]);
    await mkdir(roots.onDisk(parentOf(path)), { recursive: true });
    await rename(roots.onDisk(source.path), roots.onDisk(path));
  }
  for (const { path, before, after } of pairs.toReversed()) {
    const stats = roots.stats(path);
    const staysInPlace =
      isFolder(after) || after?.kind === "rebuilt" ? stats?.isDirectory() : after && !stats?.isDirectory();
    if (!stats || staysInPlace) continue;
    await makeWritable(parentOf(path));
    finalModes.delete(path);
    if (!stats.isDirectory()) await rm(roots.onDisk(path));
    // A container may have left files of root's in it, and those stay.
    else if (before?.kind === "rebuilt")
      await rm(roots.onDisk(path), { recursive: true })
        .catch(() => removeTree(`${roots.onDisk(path)}`))
        .catch((error) => after && Promise.reject(error));
    // It may hold what no snapshot lists, such as a socket.
    else await rmdir(roots.onDisk(path)).catch((error) => after && Promise.reject(error));
  }
  for (const { path, after } of pairs) {
    if (!after) continue;
    await makeWritable(parentOf(path));
    if (!isFolder(after)) continue;
    await mkdir(roots.onDisk(path), { recursive: true, mode: 0o700 });
    await chmod(roots.onDisk(path), after.mode | 0o700);
    finalModes.set(path, after.mode);
  }

  const files = pairs.flatMap(({ path, after }) => (isWritten(after) ? { path, entry: after } : []));
  await store.withFiles(
    files.map(({ entry }) => entry),
    async (blobs) => {
      const free = Array.from({ length: writesAtOnce }, (_, slot) => slot);
      await pLimit(writesAtOnce).map(files, async ({ path, entry }) => {
        const slot = free.pop() as number;
        await writeEntry(
          entry,
          join(blobs, entry.blob),
          roots.onDisk(temporaryNameOf(path, slot)),
          roots.onDisk(path),
          store,
        );
        free.push(slot);
      });
    },
  );
  for (const [folder, mode] of [...finalModes].sort(([a], [b]) => (a < b ? 1 : -1)))
    await chmod(roots.onDisk(folder), mode);

  const tip = all.find(({ path }) => path === branchTip);
  if (tip?.after && place.worktree) {
    const [old, wanted] = await Promise.all([tip.before ? store.read(tip.before) : "", store.read(tip.after)]);
    const args = ["update-ref", "-m", "docket: undo", `refs/heads/${place.worktree.branch}`, `${wanted}`, `${old}`];
    await git.run(args, inGitFolder(place.worktree.gitFolder));
  }
}

async function writeEntry(
  { kind, mode }: Entry,
  blob: string,
  draft: string | Buffer,
  target: string | Buffer,
  store: Store,
) {
  if (kind === "link") await symlink(await readFile(blob), draft);
  else {
    const source = kind === "kept" ? keptFile(store, await readFile(blob, "utf8")) : blob;
    await copyFile(source, draft, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    const file = await open(draft, "r");
    await file
      .chmod(mode)
      .then(() => file.sync())
      .finally(() => file.close());
  }
  await rename(draft, target);
}
