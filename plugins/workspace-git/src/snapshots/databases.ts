import { existsSync, readFileSync } from "node:fs";
import type { UndoPlan } from "@docket-agent/core";
import { displayPath, type Entry, isFile, isOwn, isSame, type Pair } from "./entry.js";
import type { Entries } from "./refs.js";
import { Roots } from "./roots.js";
import type { Source } from "./source.js";
import type { Store } from "./store.js";

/*
 * SQLite keeps a database's latest changes in a log beside it. One state of the database with another state's log is
 * damaged, so they change together or not at all.
 */

const [logs, index] = [["-wal", "-journal"], "-shm"];
const header = "SQLite format 3\0";
const ending = /-(wal|journal|shm)$/;
const emptyBlob =
  /^(e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813)$/;

export const usedSince = " (a database that has been used since; to replace it, move it away with its -wal file)";
const inUse = " (a database that a program has open; stop that first)";

export const partsOf = (database: string): string[] => ["", ...logs, index].map((each) => database + each);

/** A change, and the workspace from which it is to be taken back. */
export interface States {
  readonly before: Entries;
  readonly after: Entries;
  readonly target: Map<string, Entry>;
}

/** The databases of which these pairs change a part, where that matters: one has a log, or has been moved away. */
export async function databasesIn(pairs: readonly Pair[], states: States, store: Store): Promise<string[]> {
  const { before, after, target } = states;
  const fileAt = (path: string) => [before, after, target].map((entries) => entries.get(path)).find(isFile);
  const found: string[] = [];
  for (const name of new Set(pairs.filter(isOwn).map(({ path }) => path.replace(ending, "")))) {
    const [entry, hasLog] = [fileAt(name), partsOf(name).slice(1).some(fileAt)];
    const isMoved = before.has(name) && after.has(name) && !target.has(name);
    if (!entry || !(hasLog || isMoved)) continue;
    const bytes = entry.kind === "file" ? await store.read(entry) : undefined;
    const hasHeader = bytes?.toString("latin1", 0, header.length) === header;
    // One that is encrypted or too large to save shows no header.
    if (hasHeader || (hasLog && (bytes ? bytes.includes(0) : entry.kind === "unsaved"))) found.push(name);
  }
  return found;
}

/** A reader leaves an empty log, and rewrites the index. */
function isSameDatabase(database: string, one: Entries, other: Entries): boolean {
  const log = (entry: Entry | undefined) => (entry && emptyBlob.test(entry.blob) ? undefined : entry);
  return (
    isSame(one.get(database), other.get(database)) &&
    logs.every((each) => isSame(log(one.get(database + each)), log(other.get(database + each))))
  );
}

/**
 * Takes a change to a database back out of `target`. It is a `conflict` if the database has changed since, unless it has
 * been moved away, and `unsaved` if no snapshot holds some part of it. With `resuming`, some parts may be back already.
 */
export function revertDatabase(database: string, { before, after, target }: States, resuming: boolean) {
  const parts = partsOf(database);
  const canRestore = (path: string) => {
    const entries = [before, after, target].map((state) => state.get(path));
    return before.get(path)?.kind !== "unsaved" || entries.every((entry) => isSame(entry, entries[0]));
  };
  if (!parts.every(canRestore) || parts.some((path) => !before.has(path) && after.get(path)?.kind === "unsaved"))
    return "unsaved";
  const isEither = (path: string) => [before, after].some((state) => isSame(state.get(path), target.get(path)));
  const isAsLeft = isSameDatabase(database, after, target) || (resuming && parts.every(isEither));
  const isUntouched = parts.every((path) => isSame(target.get(path), after.get(path)));
  if (!isUntouched && [after, target].some((state) => isSameDatabase(database, before, state))) return "reverted";
  if (!isAsLeft && [database, `${database}-wal`].some((path) => target.has(path))) return "conflict";
  for (const path of parts) {
    const entry = before.get(path);
    if (entry) target.set(path, entry);
    else target.delete(path);
  }
  return "reverted";
}

/** A program would go on with the files that it has open, and lose what it wrote to them. Only Linux tells of one. */
export async function unlessInUse(
  plan: UndoPlan,
  { store, place }: Pick<Source, "store" | "place">,
): Promise<UndoPlan> {
  const roots = new Roots(place);
  const names = new Set((await store.compare(plan.from, plan.to)).map(({ path }) => path.replace(ending, "")));
  const indexes = [...names].map((name) => ({ name, inode: roots.stats(name + index)?.ino }));
  if (!indexes.some(({ inode }) => inode) || !existsSync("/proc/locks")) return plan;
  const locks = readFileSync("/proc/locks", "utf8");
  const open = indexes.filter(({ inode }) => inode && locks.includes(`:${inode} `));
  return open.length > 0
    ? { ...plan, to: plan.from, conflicts: open.map(({ name }) => displayPath(name) + inUse) }
    : plan;
}
