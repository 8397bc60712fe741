import { chmodSync, constants, copyFileSync, mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Entry, hasContent, isReachable, parentOf, workspaceRoot } from "../snapshots/entry.js";
import { Roots } from "../snapshots/roots.js";
import type { Source } from "../snapshots/source.js";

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
