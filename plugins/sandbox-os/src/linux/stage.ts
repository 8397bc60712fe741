import {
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
import { setImmediate as breathe } from "node:timers/promises";
import { entryAt, parentsOf } from "../paths.js";

/*
 * A mount cannot let a command make, replace or remove one name in a folder and no other. So the command gets a
 * private stand-in for that folder, with the other entries mounted read-only, and its declared names are copied back.
 */

/** By its path from the folder, with the stamp of the copy that the command was given, if any. */
interface Named {
  readonly name: string;
  readonly stamp?: string;
}

export interface Stage {
  readonly folder: string;
  readonly standIn: string;
  /** The entries that the command may only read. Those that are not copied are mounted. */
  readonly others: readonly Named[];
  /** What it may change. */
  readonly declared: readonly Named[];
}

/** Bubblewrap takes 9,000 arguments, and its time grows with the square of the mounts. */
const maxMounts = 1000;
/** So a folder with more entries than this has its small files copied. */
const fewEntries = 50;
const smallBytes = 256_000;
/** The temporary folder may be in memory. Past this, small files are mounted too. */
const maxCopiedBytes = 64_000_000;
const maxEntries = 20_000;

export const stampOf = (found: Stats): string => [found.ino, found.size, found.mode, found.mtimeMs].join();

export const asItIs = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/** Prepares, under `parent`, a stand-in for each folder that holds one of `paths`: files, or paths yet to be made. */
export async function stage(paths: readonly string[], parent: string): Promise<Stage[]> {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const folder = parentsOf(path).find((above) => entryAt(above)?.isDirectory()) ?? "/";
    byFolder.set(folder, [...(byFolder.get(folder) ?? []), relative(folder, path)]);
  }
  const stages: Stage[] = [];
  for (const [folder, names] of byFolder)
    stages.push(await standInFor(folder, names, join(parent, `stage-${stages.length}`)));
  return stages;
}

async function standInFor(folder: string, names: readonly string[], standIn: string): Promise<Stage> {
  const crowded = (most: number, what: string) =>
    new Error(
      `The sandbox cannot open only ${names[0]} for writing in ${folder}, which has more than ${most} ${what}. ` +
        "Use the file tools, or let the step write the whole folder.",
    );
  const copied = (name: string) => ({ name, stamp: stampOf(lstatSync(join(standIn, name))) });
  const entries = readdirSync(folder).filter((name) => !names.includes(name));
  if (entries.length > maxEntries) throw crowded(maxEntries, "entries");
  mkdirSync(standIn);
  const others: Named[] = [];
  let copiedBytes = 0;
  for (const name of entries) {
    const found = entryAt(join(folder, name));
    const smallFilesToo = entries.length > fewEntries && copiedBytes < maxCopiedBytes;
    const isCopied = copyOther(found, join(folder, name), join(standIn, name), smallFilesToo);
    if (isCopied) copiedBytes += found?.size ?? 0;
    if (others.push(isCopied ? copied(name) : { name }) % 100 === 0) await breathe();
  }
  if (others.filter(({ stamp }) => !stamp).length > maxMounts)
    throw crowded(maxMounts, "folders and files that are too large to copy");
  const declared = names.map((name) => {
    if (name.includes("/") || !entryAt(join(folder, name))) return { name };
    cpSync(join(folder, name), join(standIn, name), asItIs);
    return copied(name);
  });
  return { folder, standIn, others, declared };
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
    // It is gone, or closed to this user, and a mount shows that as it is.
    return false;
  }
}
