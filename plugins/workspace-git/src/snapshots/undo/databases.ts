import { type Entry, isFile, isOwn, isSame, type Pair, parentOf, put } from "../entry.js";
import type { Entries } from "../refs.js";
import type { Store } from "../store.js";

/*
 * SQLite keeps a database's latest changes in a log beside it, and a server keeps one in a folder of files. A mix of two
 * states of those files is damaged, so they change together or not at all.
 */

const [logs, index] = [["-wal", "-journal"], "-shm"];
const header = "SQLite format 3\0";
const emptyBlob =
  /^(e69de29bb2d1d6434b8b29ae775ad8c2e48c5391|473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813)$/;
/** The files that show a folder to be PostgreSQL's, MySQL's, MongoDB's, or LevelDB's or RocksDB's. */
const dataFolderSigns = [["PG_VERSION", "global/pg_control"], ["ibdata1"], ["WiredTiger"], ["CURRENT", "LOCK"]];

export const usedSince = " (a database that has been used since; to replace it, move all its files away)";

export const sqliteFilesOf = (database: string): string[] => ["", ...logs, index].map((each) => database + each);
export const sqliteDatabaseOf = (path: string): string => path.replace(/-(wal|journal|shm)$/, "");

/** Gives the outermost folder of a database server that holds a path. `has` says whether there is such a file. */
export function dataFolders(has: (path: string) => boolean): (path: string) => string | undefined {
  const known = new Map<string, string | undefined>();
  const around = (folder: string): string | undefined => {
    if (!folder.includes("/") || known.has(folder)) return known.get(folder);
    const isOne = () => dataFolderSigns.some((names) => names.every((name) => has(`${folder}/${name}`)));
    known.set(folder, around(parentOf(folder)) ?? (isOne() ? folder : undefined));
    return known.get(folder);
  };
  return (path) => around(parentOf(path));
}

/** A change, and the workspace from which it is to be taken back. */
export interface States {
  readonly before: Entries;
  readonly after: Entries;
  readonly target: Map<string, Entry>;
}

export interface Database {
  readonly path: string;
  readonly parts: readonly string[];
}

/** The databases of which these pairs change a part. One file counts only if it has a log, or has been moved away. */
export async function databasesIn(pairs: readonly Pair[], states: States, store: Store): Promise<Database[]> {
  const { before, after, target } = states;
  const fileAt = (path: string) => [before, after, target].map((entries) => entries.get(path)).find(isFile);
  const [paths, folderOf] = [pairs.filter(isOwn).map(({ path }) => path), dataFolders((path) => !!fileAt(path))];
  const found = [...new Set(paths.flatMap((path) => folderOf(path) ?? []))].map((path) => {
    const all = new Set([before, after, target].flatMap((entries) => [...entries.keys()]));
    return { path, parts: [...all].filter((each) => `${each}/`.startsWith(`${path}/`)) };
  });
  for (const path of new Set(paths.filter((each) => !folderOf(each)).map(sqliteDatabaseOf))) {
    const [entry, parts] = [fileAt(path), sqliteFilesOf(path)];
    const hasLog = parts.slice(1).some(fileAt);
    const isMoved = before.has(path) && after.has(path) && !target.has(path);
    if (!entry || !(hasLog || isMoved)) continue;
    const bytes = entry.kind === "file" ? await store.read(entry) : undefined;
    const hasHeader = bytes?.toString("latin1", 0, header.length) === header;
    // One that is encrypted or too large to save shows no header.
    if (hasHeader || (hasLog && (bytes ? bytes.includes(0) : entry.kind === "unsaved"))) found.push({ path, parts });
  }
  return found;
}

/** A reader of SQLite's leaves an empty log, and rewrites the index. */
function isSameDatabase({ path, parts }: Database, one: Entries, other: Entries): boolean {
  const counted = (part: string, entry: Entry | undefined) => {
    const ending = part.slice(path.length);
    return ending === index || (logs.includes(ending) && emptyBlob.test(entry?.blob ?? "")) ? undefined : entry;
  };
  return parts.every((part) => isSame(counted(part, one.get(part)), counted(part, other.get(part))));
}

/**
 * Takes a change to a database back out of `target`. It is a `conflict` if the database has changed since, unless it has
 * been moved away, and `unsaved` if no snapshot holds some part of it. With `resuming`, some parts may be back already.
 */
export function revertDatabase(database: Database, { before, after, target }: States, resuming: boolean) {
  const { parts } = database;
  const isLost = (path: string) => {
    const entries = [before, after, target].map((state) => state.get(path));
    const isUnsaved = (entries[0] ?? entries[1])?.kind === "unsaved";
    return isUnsaved && !entries.every((entry) => isSame(entry, entries[0]));
  };
  if (parts.some(isLost)) return "unsaved";
  const isEither = (path: string) =>
    target.get(path)?.kind === "folder" || [before, after].some((state) => isSame(state.get(path), target.get(path)));
  const isAsLeft = isSameDatabase(database, after, target) || (resuming && parts.every(isEither));
  const isUntouched = parts.every((path) => isSame(target.get(path), after.get(path)));
  if (!isUntouched && [after, target].some((state) => isSameDatabase(database, before, state))) return "reverted";
  if (!isAsLeft && parts.some((path) => target.has(path) && path !== database.path + index)) return "conflict";
  for (const path of parts) put(target, path, before.get(path));
  return "reverted";
}
