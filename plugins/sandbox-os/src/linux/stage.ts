import {
  chmodSync,
  constants,
  copyFileSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import { entryAt, parentsOf } from "../paths.js";

/*
 * A mount cannot let a command make, replace or remove one name in a folder and no other. So the command gets a
 * private staging folder in its place, with the other entries mounted read-only, and its declared names are copied
 * back.
 */

/** An entry, by its path from the folder. `stamp` identifies the copy that the command was given, if it got one. */
export interface StagedEntry {
  readonly name: string;
  readonly stamp?: string | undefined;
  /** What a copied folder held. */
  readonly inner?: readonly StagedEntry[];
}

export interface Stage {
  readonly folder: string;
  readonly staging: string;
  /** The entries that the command may only read. Those that are not copied are mounted. */
  readonly others: readonly StagedEntry[];
  /** What it may change. */
  readonly declared: readonly StagedEntry[];
}

/** What `copy-back.js` is given. */
export interface Plan {
  readonly stages: readonly Stage[];
  readonly readOnly: readonly string[];
  /** The workspace, if its ignored paths are saved too. */
  readonly ignoredIn?: string | undefined;
}

/** Bubblewrap takes 9,000 arguments, and its time grows with the square of the mounts. */
export const maxMounts = 1000;
/** So a folder with more entries than this has its small files copied. */
const fewEntries = 50;
const smallBytes = 256_000;
/** The temporary folder may be in memory. Past this, small files are mounted too. */
const maxCopiedBytes = 64_000_000;
const maxEntries = 20_000;

/** Changes with what is at the path. A folder's entries have their own. */
export function stampOf(path: string): string | undefined {
  const found = entryAt(path);
  return found && (found.isDirectory() ? [found.mode] : [found.ino, found.size, found.mode, found.mtimeMs]).join();
}

export const exactCopy = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/**
 * Prepares, under `parent`, a staging folder for each folder that holds one of `paths`, which are copied or yet to be made.
 * Each of `open` gets one too, for new ignored paths, unless it is too large.
 */
export async function stage(paths: readonly string[], open: readonly string[], parent: string): Promise<Stage[]> {
  const byFolder = new Map<string, string[]>(open.map((folder) => [folder, []]));
  for (const path of paths) {
    const folder = parentsOf(path).find((above) => entryAt(above)?.isDirectory()) ?? "/";
    byFolder.set(folder, [...(byFolder.get(folder) ?? []), relative(folder, path)]);
  }
  const stages: Stage[] = [];
  for (const [index, [folder, names]] of [...byFolder].entries()) {
    try {
      stages.push(await stageFolder(folder, names, join(parent, `stage-${index}`)));
    } catch (error) {
      if (names.length > 0) throw error;
    }
  }
  return stages;
}

async function stageFolder(folder: string, names: readonly string[], staging: string): Promise<Stage> {
  const tooMany = (most: number, what: string) =>
    new Error(
      `The sandbox cannot open only ${names[0]} for writing in ${folder}, which has more than ${most} ${what}. ` +
        "Use the file tools, or let the step write the whole folder.",
    );
  const copied = (name: string): StagedEntry => {
    const path = join(staging, name);
    const inner = entryAt(path)?.isDirectory() && readdirSync(path).map((each) => copied(join(name, each)));
    return { name, stamp: stampOf(path), ...(inner && { inner }) };
  };
  const entries = readdirSync(folder).filter((name) => !names.includes(name));
  if (entries.length > maxEntries) throw tooMany(maxEntries, "entries");
  mkdirSync(staging);
  const others: StagedEntry[] = [];
  let copiedBytes = 0;
  for (const name of entries) {
    const found = entryAt(join(folder, name));
    const smallFilesToo = entries.length > fewEntries && copiedBytes < maxCopiedBytes;
    const isCopied = copyOther(found, join(folder, name), join(staging, name), smallFilesToo);
    if (isCopied) copiedBytes += found?.size ?? 0;
    if (others.push(isCopied ? copied(name) : { name }) % 100 === 0) await setImmediate();
  }
  if (others.filter(({ stamp }) => !stamp).length > maxMounts)
    throw tooMany(maxMounts, "folders and files that are too large to copy");
  const declared = names.map((name) => {
    if (name.includes("/") || !entryAt(join(folder, name))) return { name };
    copyWhatStays(join(folder, name), join(staging, name));
    return copied(name);
  });
  return { folder, staging, others, declared };
}

/** A build that runs beside the command may remove entries while they are copied. */
function copyWhatStays(from: string, to: string): void {
  try {
    const found = lstatSync(from);
    if (found.isDirectory()) {
      mkdirSync(to);
      chmodSync(to, found.mode);
      for (const name of readdirSync(from)) copyWhatStays(join(from, name), join(to, name));
    } else cpSync(from, to, exactCopy);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}

/** A link is always copied, since a mount would follow it. */
function copyOther(found: Stats | undefined, from: string, to: string, smallFilesToo: boolean): boolean {
  if (found?.isSymbolicLink()) {
    symlinkSync(readlinkSync(from), to);
    return true;
  }
  if (!smallFilesToo || !found?.isFile() || found.size > smallBytes) return false;
  try {
    copyFileSync(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    utimesSync(to, found.atimeMs / 1000, found.mtimeMs / 1000);
    return true;
  } catch {
    // It is gone, or this user cannot read it, and a mount shows that as it is.
    return false;
  }
}
