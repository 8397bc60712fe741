import { cpSync, lstatSync, mkdirSync, readdirSync, readlinkSync, type Stats, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { entryAt, parentsOf } from "../paths.js";

/*
 * A mount cannot let a command make, replace or remove one name in a folder and no other. So the command gets a
 * private stand-in for that folder, with the other entries mounted read-only, and its declared names are copied back.
 */

export interface Stage {
  readonly folder: string;
  readonly standIn: string;
  /** The entries that the command may only read. */
  readonly others: readonly string[];
  /** Those of them that are mounted. A link is copied instead. */
  readonly mounted: readonly string[];
  /** By path from the folder: what it may change, and the stamp of the copy that it was given, if any. */
  readonly declared: readonly { readonly name: string; readonly stamp?: string }[];
}

/** Bubblewrap takes 9,000 arguments, and its time grows with the square of the mounts. */
const maxEntries = 1000;

export const stampOf = (found: Stats): string => [found.ino, found.size, found.mode, found.mtimeMs].join();

export const asItIs = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/** Prepares, under `parent`, a stand-in for each folder that holds one of `paths`: files, or paths yet to be made. */
export function stage(paths: readonly string[], parent: string): Stage[] {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const folder = parentsOf(path).find((above) => entryAt(above)?.isDirectory()) ?? "/";
    byFolder.set(folder, [...(byFolder.get(folder) ?? []), relative(folder, path)]);
  }
  return [...byFolder].map(([folder, names], index) => standInFor(folder, names, join(parent, `stage-${index}`)));
}

function standInFor(folder: string, names: readonly string[], standIn: string): Stage {
  const others = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !names.includes(name));
  if (others.length > maxEntries) {
    throw new Error(
      `The sandbox cannot open only ${names[0]} for writing in ${folder}, which has more than ${maxEntries} entries. ` +
        "Use the file tools, or let the step write the whole folder.",
    );
  }
  mkdirSync(standIn);
  for (const { name } of others.filter((entry) => entry.isSymbolicLink())) {
    symlinkSync(readlinkSync(join(folder, name)), join(standIn, name));
  }
  const declared = names.map((name) => {
    if (name.includes("/") || !entryAt(join(folder, name))) return { name };
    cpSync(join(folder, name), join(standIn, name), asItIs);
    return { name, stamp: stampOf(lstatSync(join(standIn, name))) };
  });
  const mounted = others.filter((entry) => !entry.isSymbolicLink()).map(({ name }) => name);
  return { folder, standIn, others: others.map(({ name }) => name), mounted, declared };
}
