import { readdirSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { adminRoot, isInGit, isObject, type Kind, workspaceRoot } from "./entry.js";
import { Columns, changeTimeAt, forgetChangeTime, inodeAt, type Listing, modeAt, sizeAt } from "./listing.js";
import { looksRebuilt } from "./rebuilt.js";
import type { Roots } from "./roots.js";

export interface Limits {
  readonly maxFileBytes: number;
  /** Names, or paths from the workspace, that are never saved. `./name` is only the one at the top. */
  readonly skip: readonly string[];
}

/** The last listing, and what of it can be taken over. */
export interface Known {
  readonly listing: Listing;
  /** It was made under the same limits. */
  readonly isCurrent: boolean;
  /** For each of its entries, 1 if it is a file that is known not to have changed. */
  readonly isUnchanged: Uint8Array;
}

export interface Scan {
  readonly listing: Listing;
  /** For each entry, 1 if it was taken over as unchanged. */
  readonly isUnchanged: Uint8Array;
  /** The indexes in the last listing of entries that are gone, or whose kind or mode changed. */
  readonly removed: readonly number[];
  /** The indexes of entries that must be read. */
  readonly changed: readonly number[];
}

const maxEntries = 2_000_000;
/** A larger object of git's is linked into the store, and not copied. */
const maxCopiedObject = 4_000_000;
/** The sandbox protects a missing read-only path with an empty folder of this mode. */
const placeholderMode = 0o1700;
/** Files that git and Docket keep beside a worktree's HEAD and index, and that are not the task's. */
const worktreeBookkeeping = /^(docket|commondir$|gitdir$|locked$)/;

/** A second change within the file system's tick would leave the time as it is. Some count in whole seconds. */
const reliableChangeTime = ({ ctimeMs }: Stats, now: number) =>
  now - ctimeMs > (ctimeMs % 1000 === 0 ? 2100 : 25) ? ctimeMs : Number.NaN;

export const isSkipped = (path: string, name: string, skip: Limits["skip"]): boolean =>
  skip.some((each) => each === name || each === path.slice(2) || each === `.${path.slice(1)}`);

/** A folder to be listed. Without `paths`, its entries are those of the last listing. */
interface Folder {
  readonly path: string;
  /** Its own index in the new listing, if it has one. */
  readonly at: number | undefined;
  readonly paths: readonly string[] | undefined;
}

function endOfRun(flags: Uint8Array, first: number, limit: number): number {
  let end = first;
  while (end < limit && flags[end]) end++;
  return end;
}

/**
 * Lists a place without reading any file. Ignore rules, attributes and the repository's index are not used.
 * `mayRebuild` decides on a folder that looks as if it could be made again, given the kind that it last had.
 */
export async function scan(
  roots: Roots,
  { maxFileBytes, skip }: Limits,
  { listing: before, isCurrent, isUnchanged }: Known,
  mayRebuild: (path: string, was: Kind | undefined) => boolean | Promise<boolean>,
  signal?: AbortSignal,
): Promise<Scan> {
  const now = Date.now();
  const listing = new Columns(before.paths.length);
  const changed: number[] = [];
  const takenOver: [first: number, end: number][] = [];
  const isKept = new Uint8Array(before.paths.length);

  const add = (path: string, old: number, kind: Kind, stats: Stats) => {
    const hasNoContent = kind === "folder" || kind === "rebuilt" || kind === "skipped";
    const [mode, size] = [kind === "link" ? 0o777 : stats.mode & 0o7777, hasNoContent ? 0 : stats.size];
    const time = kind === "rebuilt" || kind === "skipped" ? 0 : reliableChangeTime(stats, now);
    const keepsTreeName = before.kinds[old] === kind && modeAt(before, old) === mode;
    const hasSameStamp =
      sizeAt(before, old) === size && inodeAt(before, old) === stats.ino && changeTimeAt(before, old) === time;
    if (keepsTreeName) isKept[old] = 1;
    if (!keepsTreeName || (kind !== "folder" && !hasSameStamp)) changed.push(listing.paths.length);
    listing.push(path, kind, [mode, size, stats.ino, time]);
  };

  /** A folder whose inode and change time are the same has the same names, and is not read again. */
  const isAsItWas = (old: number, { ino, ctimeMs }: Stats) =>
    isCurrent &&
    before.kinds[old] === "folder" &&
    ino === inodeAt(before, old) &&
    ctimeMs === changeTimeAt(before, old);
  const read = (path: string) => {
    try {
      return readdirSync(roots.onDisk(path), "latin1").map((name) => `${path}/${name}`);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (path !== workspaceRoot) return code === "ENOENT" ? [] : null;
      throw new Error(`The workspace ${roots.onDisk(path)} cannot be read (${code}). Put it back, and try again.`);
    }
  };

  const pending = [...roots.folders.keys()].map((path): Folder => ({ path, at: undefined, paths: read(path) ?? [] }));
  let looked = 0;
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    const [oldFirst, oldEnd] = before.folders.get(folder.path) ?? [0, 0];
    const oldPaths = before.paths.slice(oldFirst, oldEnd);
    const { paths = oldPaths } = folder;
    const byPath = folder.paths && new Map(oldPaths.map((path, number) => [path, oldFirst + number]));
    const [first, nameAt] = [listing.paths.length, folder.path.length + 1];
    const siblings = () => paths.map((path) => path.slice(nameAt));
    for (let number = 0; number < paths.length; number++) {
      const path = paths[number] as string;
      const old = byPath ? (byPath.get(path) ?? -1) : oldFirst + number;
      if (old >= 0 && isUnchanged[old] && isCurrent) {
        const end = byPath ? old + 1 : endOfRun(isUnchanged, old, oldEnd);
        isKept.fill(1, old, end);
        takenOver.push([listing.paths.length, listing.paths.length + end - old]);
        listing.takeOver(before, old, end);
        number += end - old - 1;
        continue;
      }
      if (++looked % 2000 === 0) await setImmediate(undefined, { signal });
      const name = path.slice(nameAt);
      const stats = folder.path === adminRoot && worktreeBookkeeping.test(name) ? undefined : roots.stats(path);
      if (!stats) continue;
      if (isSkipped(path, name, skip) && !isInGit(path)) add(path, old, "skipped", stats);
      else if (stats.isFile()) {
        const isLinked = stats.size > maxCopiedObject && isObject(path);
        add(path, old, isLinked ? "kept" : stats.size > maxFileBytes ? "unsaved" : "file", stats);
      } else if (stats.isSymbolicLink()) add(path, old, "link", stats);
      // Other worktrees' folders are not this task's to change, and a command cannot.
      else if (stats.isDirectory() && !(name === "worktrees" && isInGit(path) && siblings().includes("HEAD"))) {
        const inner = isAsItWas(old, stats) ? undefined : read(path);
        if (inner === null) add(path, old, "unsaved", stats);
        else if (looksRebuilt(path, siblings, roots) && !isInGit(path) && (await mayRebuild(path, before.kinds[old])))
          add(path, old, "rebuilt", stats);
        else {
          const isListed = (stats.mode & 0o7777) !== placeholderMode;
          pending.push({ path, at: isListed ? listing.paths.length : undefined, paths: inner });
          if (isListed) add(path, old, "folder", stats);
        }
      }
    }
    if (listing.paths.length > first) listing.folders.set(folder.path, [first, listing.paths.length]);
    // The listing lacks some of this folder's names, so it must be read again the next time.
    if (folder.at !== undefined && listing.paths.length - first < paths.length) forgetChangeTime(listing, folder.at);
    if (listing.paths.length > maxEntries)
      throw new Error(`It holds over ${maxEntries} files. Name a smaller workspace.`);
  }

  const removed: number[] = [];
  for (let old = isKept.indexOf(0); old !== -1; old = isKept.indexOf(0, old + 1)) removed.push(old);
  const unchanged = new Uint8Array(listing.paths.length);
  for (const [first, end] of takenOver) unchanged.fill(1, first, end);
  return { listing: listing.done(), isUnchanged: unchanged, removed, changed };
}
