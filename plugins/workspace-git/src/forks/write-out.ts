import { chmodSync, constants, copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Place } from "@docket-agent/core";
import type { Git } from "../git.js";
import { type Entry, hasContent, parentOf, workspaceRoot } from "../snapshots/entry.js";
import { Roots } from "../snapshots/roots.js";
import type { Store } from "../snapshots/store.js";

/** What a fork is made from. */
export interface Source {
  readonly place: Place;
  readonly store: Store;
  readonly git: Git;
  readonly signal: AbortSignal | undefined;
}

/** Only folders lead to the path. Where two snapshots are mixed, one may have a link where the other has a folder. */
export function isReachable(path: string, entries: ReadonlyMap<string, Entry>): boolean {
  for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
    if ((entries.get(folder)?.kind ?? "folder") !== "folder") return false;
  }
  return true;
}

/** Writes the entries into a folder that holds none of them yet. The folders among them are there before it first waits. */
export async function writeOut(
  entries: ReadonlyMap<string, Entry>,
  folder: string,
  scratch: string,
  { store, signal }: Source,
): Promise<void> {
  const roots = new Roots({ workspace: folder });
  const wanted = [...entries].filter(([path]) => isReachable(path, entries));
  const files = wanted.filter(([, entry]) => hasContent(entry));
  const folders = wanted.flatMap(([path, { kind }]) => (kind === "folder" ? path : parentOf(path)));
  for (const path of new Set([workspaceRoot, ...folders])) mkdirSync(roots.onDisk(path), { recursive: true });

  const lastUse = new Map(files.map(([, { blob }], at) => [blob, at]));
  const write = async (blobs: string) => {
    for (const [at, [path, { kind, mode, blob }]] of files.entries()) {
      if (at % 500 === 0) await setImmediate(undefined, { signal });
      const [source, target] = [join(blobs, blob), roots.onDisk(path)];
      if (kind === "link") symlinkSync(readFileSync(source), target);
      else {
        if (lastUse.get(blob) === at) renameSync(source, target);
        else copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
        chmodSync(target, mode & 0o777);
      }
    }
  };
  await store.withFiles(
    files.map(([, entry]) => entry),
    write,
    scratch,
  );
}
