import { lstatSync, type Stats } from "node:fs";
import { walk } from "./walk.js";

/** One string, since that crosses threads far faster than a map: paths and their stamps, each closed by a NUL. */
export type Snapshot = string;

/** The stamp of what the walk did not look into. */
const unseen = "-";

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function* stamps(workspace: string): Generator<[path: string, stamp: string]> {
  for (const { type, path, absolute } of walk(workspace, workspace)) {
    const stats = type === "file" || type === "other" ? statsOf(absolute) : undefined;
    // The change time moves with every write and change of mode, and no program can set it back.
    yield [path, stats ? `${Math.round(stats.ctimeMs * 1000)} ${stats.size} ${stats.ino}` : unseen];
  }
}

export function snapshot({ workspace }: { workspace: string }): Snapshot {
  let text = "";
  for (const [path, stamp] of stamps(workspace)) text += `${path}\0${stamp}\0`;
  return text;
}

/** Files made, changed or removed since a snapshot. One that a new ignore rule hid or revealed is none of these. */
export function changesSince({ workspace, earlier }: { workspace: string; earlier: Snapshot }): string[] {
  const fields = earlier.split("\0");
  const before = new Map<string, string | undefined>();
  for (let at = 0; at + 1 < fields.length; at += 2) before.set(fields[at] as string, fields[at + 1]);
  const after = new Map(stamps(workspace));

  const changed: string[] = [];
  for (const [path, stamp] of after) {
    if (stamp !== unseen && before.get(path) !== stamp && !wasUnseen(before, path)) changed.push(path);
  }
  for (const [path, stamp] of before) {
    if (stamp !== unseen && !after.has(path) && !wasUnseen(after, path)) changed.push(path);
  }
  return changed.sort();
}

function wasUnseen(stamps: ReadonlyMap<string, string | undefined>, path: string): boolean {
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1)) {
    if (stamps.has(path.slice(0, slash + 1))) return true;
  }
  return stamps.get(path) === unseen;
}
