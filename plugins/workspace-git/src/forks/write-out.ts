import { closeSync, fchmodSync, mkdirSync, openSync, symlinkSync, writeFileSync } from "node:fs";
import { eachPiece } from "../snapshots/blobs.js";
import { type Entry, hasContent, isReachable, parentOf, workspaceRoot } from "../snapshots/entry.js";
import { Roots } from "../snapshots/roots.js";
import type { Source } from "../snapshots/source.js";

/** Writes the entries into a folder that holds none of them yet. The folders among them are there before it first waits. */
export async function writeOut(
  entries: ReadonlyMap<string, Entry>,
  folder: string,
  { store, signal }: Source,
): Promise<void> {
  const roots = new Roots({ workspace: folder });
  const wanted = [...entries].filter(([path]) => isReachable(path, entries));
  const files = wanted.filter(([, entry]) => hasContent(entry));
  const folders = wanted.flatMap(([path, { kind }]) => (kind === "folder" ? path : parentOf(path)));
  for (const path of new Set([workspaceRoot, ...folders])) mkdirSync(roots.onDisk(path), { recursive: true });

  let descriptor: number | undefined;
  const target: Buffer[] = [];
  const close = () => {
    const open = descriptor;
    descriptor = undefined;
    if (open !== undefined) closeSync(open);
  };
  const write = (at: number, piece: Buffer, isLast: boolean) => {
    const [path, { kind, mode }] = files[at] as [string, Entry];
    if (kind === "link") {
      target.push(piece);
      if (isLast) symlinkSync(Buffer.concat(target.splice(0)), roots.onDisk(path));
      return;
    }
    descriptor ??= openSync(roots.onDisk(path), "wx");
    writeFileSync(descriptor, piece);
    if (!isLast) return;
    fchmodSync(descriptor, mode & 0o777);
    close();
  };
  const contents = files.map(([, entry]) => entry);
  await eachPiece(contents, write, store, signal).finally(close);
}
