import { lstatSync, type Stats } from "node:fs";
import type { Walker } from "./walk.js";

/** In two flat values, since those cross threads far faster than a map. */
export interface Snapshot {
  /** Parted by NULs. */
  readonly paths: string;
  /** For each path its change time, size and inode. */
  readonly stamps: Float64Array;
}

const stampLength = 3;
/** The size of what the walk did not look into. */
const unseen = -1;
const ifPresent = { throwIfNoEntry: false };

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, ifPresent);
  } catch {
    return undefined;
  }
}

export function snapshot(walker: Walker, workspace: string): Snapshot {
  const paths: string[] = [];
  const stamps: number[] = [];
  for (const { type, path, absolute } of walker.walk(workspace, workspace)) {
    const stats = type === "file" || type === "other" ? statsOf(absolute) : undefined;
    paths.push(path);
    // The change time moves with every write and change of mode, and no program can set it back.
    stamps.push(stats?.ctimeMs ?? 0, stats?.size ?? unseen, stats?.ino ?? 0);
  }
  return { paths: paths.join("\0"), stamps: new Float64Array(stamps) };
}

function opened({ paths, stamps }: Snapshot) {
  const list = stamps.length === 0 ? [] : paths.split("\0");
  const isSeen = (at: number) => stamps[at * stampLength + 1] !== unseen;
  const hidden = new Set(list.filter((_, at) => !isSeen(at)));
  const hides = (path: string) => {
    for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
      if (hidden.has(path.slice(0, slash + 1))) return true;
    }
    return hidden.has(path);
  };
  return { list, isSeen, hides };
}

/** Files made, changed or removed between snapshots. One that a new ignore rule hid or revealed is none of these. */
export function changesBetween(earlier: Snapshot, later: Snapshot): string[] {
  const [before, after] = [opened(earlier), opened(later)];
  const unmatched = new Map<string, number>();
  for (const [at, path] of before.list.entries()) unmatched.set(path, at);
  const isSame = (was: number, now: number) => {
    for (let part = 0; part < stampLength; part++) {
      if (earlier.stamps[was * stampLength + part] !== later.stamps[now * stampLength + part]) return false;
    }
    return true;
  };

  const changed = after.list.filter((path, now) => {
    const was = unmatched.get(path);
    unmatched.delete(path);
    return after.isSeen(now) && (was === undefined || !isSame(was, now)) && !before.hides(path);
  });
  for (const [path, was] of unmatched) if (before.isSeen(was) && !after.hides(path)) changed.push(path);
  return changed.sort();
}
