import {
  closeSync,
  lutimesSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  type Stats,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { entriesOf } from "@docket-agent/kit/paths";
import { statsOf } from "../copies/mirror.js";
import { type Move, movedBytes, namesPaths, relocateBack, targetBack } from "../copies/relocate.js";
import { copyTree, removeTree } from "../copies/tree.js";
import { longAgo } from "../forks/fork.js";
import type { Clean } from "../forks/refresh.js";
import { toolCaches } from "../snapshots/rebuilt.js";

/** What it takes to do in the workspace what was done to a folder that no snapshot holds. Paths are relative to both. */
export interface Carrying {
  readonly copies: string[];
  readonly removals: string[];
  /** Both have changed these, and they differ. */
  readonly clashes: string[];
}

export interface Sides {
  readonly fork: string;
  readonly workspace: string;
  /** From the fork to the workspace. */
  readonly back: Move;
}

/** A link on the way could lead a copy out of the workspace. */
const isPlainlyThere = (folder: string) => statsOf(folder)?.isDirectory() && realpathSync.native(folder) === folder;

/** Whether it, or anything in it but a cache, has changed since that time. */
export function hasChanged(path: string, since: number): boolean {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return stats !== undefined && stats.ctimeMs >= since;
  const names = entriesOf(path).map(({ name }) => name);
  // A folder also changes when a cache is made in it.
  const hasNewCache = names.some((name) => toolCaches.has(name) && (statsOf(join(path, name))?.ctimeMs ?? 0) >= since);
  if (stats.ctimeMs >= since && !hasNewCache) return true;
  return names.some((name) => !toolCaches.has(name) && hasChanged(join(path, name), since));
}

function haveSameBytes(one: string, other: string): boolean {
  const [a, b] = [openSync(one, "r"), openSync(other, "r")];
  const [ofA, ofB] = [Buffer.alloc(65_536), Buffer.alloc(65_536)];
  try {
    for (;;) {
      const length = readSync(a, ofA);
      if (!ofA.subarray(0, length).equals(ofB.subarray(0, readSync(b, ofB)))) return false;
      if (length === 0) return true;
    }
  } finally {
    closeSync(a);
    closeSync(b);
  }
}

/** Nothing, where a file stands in a folder's place on the way. */
function statsAt(path: string): Stats | undefined {
  return isPlainlyThere(dirname(path)) ? statsOf(path) : undefined;
}

/** The workspace has that file or link just as a copy would leave it. */
export function isCarried(path: string, { fork, workspace, back }: Sides): boolean {
  const [source, target] = [join(fork, path), join(workspace, path)];
  const [ours, theirs] = [statsAt(source), statsAt(target)];
  if (ours?.isSymbolicLink() && theirs?.isSymbolicLink())
    return targetBack(readlinkSync(source), back) === readlinkSync(target);
  if (!ours?.isFile() || !theirs?.isFile()) return false;
  if (ours.size === theirs.size && haveSameBytes(source, target)) return true;
  return namesPaths.test(target) && movedBytes(readFileSync(source), back).equals(readFileSync(target));
}

/** Changes nothing. Without `times` the fork began without that path, so whatever either side has there is its own. */
export async function planCarrying(roots: readonly string[], sides: Sides, times?: Clean): Promise<Carrying> {
  const plan: Carrying = { copies: [], removals: [], clashes: [] };
  const isOurs = (path: string) => !times || hasChanged(join(sides.fork, path), times.copiedBy);
  const isTheirs = (path: string) => !times || hasChanged(join(sides.workspace, path), times.copiedFrom);
  const listed = (folder: string) =>
    new Map(
      entriesOf(folder).flatMap((each) => (times && toolCaches.has(each.name) ? [] : [[each.name, each] as const])),
    );
  type Found = Pick<Stats, "isDirectory"> | undefined;
  /** Moving a folder changes no time in it. What differs, where the workspace has stood still, is the fork's doing. */
  const isMovedHere = (path: string, theirs: Found) => {
    const [source, target] = [join(sides.fork, path), join(sides.workspace, path)];
    if (!theirs) return (statsAt(dirname(target))?.ctimeMs ?? Number.POSITIVE_INFINITY) < (times?.copiedFrom ?? 0);
    const [one, other] = [statsOf(source), statsOf(target)];
    if (!one?.isFile() || !other || (one.size === other.size && Math.abs(one.mtimeMs - other.mtimeMs) <= 1))
      return false;
    return !isTheirs(path) && !isCarried(path, sides);
  };
  const folders: string[] = [];
  const compare = (path: string, ours: Found, theirs: Found) => {
    if (ours?.isDirectory() && theirs?.isDirectory()) folders.push(path);
    else if (!ours || !(isOurs(path) || isMovedHere(path, theirs))) return;
    else if (!theirs || !isTheirs(path)) plan.copies.push(path);
    else if (!isCarried(path, sides)) plan.clashes.push(path);
  };
  for (const path of roots) compare(path, statsAt(join(sides.fork, path)), statsAt(join(sides.workspace, path)));
  for (const [count, folder] of folders.entries()) {
    if (count % 200 === 199) await setImmediate();
    const [ours, theirs] = [listed(join(sides.fork, folder)), listed(join(sides.workspace, folder))];
    for (const [name, entry] of ours) compare(join(folder, name), entry, theirs.get(name));
    if (!times || (statsOf(join(sides.fork, folder))?.ctimeMs ?? 0) < times.copiedBy) continue;
    for (const name of theirs.keys())
      if (!ours.has(name) && !isTheirs(join(folder, name))) plan.removals.push(join(folder, name));
  }
  return plan;
}

function backdate(path: string): void {
  if (!statsOf(path)?.isDirectory()) lutimesSync(path, longAgo, longAgo);
  else for (const { name } of entriesOf(path)) backdate(join(path, name));
}

/**
 * Copies each path whole or not at all, and gives those that have no folder to go to. Output is dated back, since a build
 * tool would take it for newer than the sources that were edited meanwhile.
 */
export async function carry(paths: readonly string[], sides: Sides, what: "packages" | "output" | "files") {
  const left: string[] = [];
  for (const path of paths) {
    const target = join(sides.workspace, path);
    if (!isPlainlyThere(dirname(target))) {
      left.push(path);
      continue;
    }
    const draft = join(dirname(target), ".docket-adopt.tmp");
    await removeTree(draft);
    await copyTree(join(sides.fork, path), draft, (each) => what === "files" || !toolCaches.has(basename(each)));
    // A socket or a pipe is not copied.
    if (!statsOf(draft)) continue;
    relocateBack(draft, target, sides.back);
    if (what === "output") backdate(draft);
    // It may be a hard link into a package manager's store, so it is never written in place.
    await removeTree(target);
    renameSync(draft, target);
  }
  return left;
}
