import * as z from "zod";
import { damaged, type LedgerPath, Refusal } from "../faults.js";
import type { Folder } from "../files/folder.js";
import { type FileRef, type HashedFolder, logName, manifestName } from "../files/layout.js";
import { sha256Hex } from "./digest.js";

/** Format 2 adds `removed`, and a record of it. A ledger that has never been rewritten stays in format 1. */
export const format = 2;

const count = z.int().nonnegative();
const hash = z.string().regex(/^[0-9a-f]{64}$/);
const file = z.object({ hash, size: count });

const schema = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  /** The last frame that the files below hold. The first log goes on from it. */
  checkpoint: z.object({ sequence: count, hash }),
  /** How many streams had been created by then. */
  streams: count,
  /** How many of them have been removed. Set by the first rewrite. */
  removed: count.optional(),
  logs: z.array(count).min(1),
  /** `moved` has a bit for each of the `pieces`, set once that piece is in the archive. */
  active: z.array(z.object({ partition: file, book: file, pieces: count, moved: z.base64() })),
  archived: z.object({
    pieces: count,
    archive: z.array(file),
    book: z.array(file),
    values: z.array(file),
    /** `root` locates the top page of each run. */
    index: z.array(file.extend({ root: z.string().regex(/^[0-9a-f]{52}$/) })),
  }),
});

export type Manifest = z.infer<typeof schema>;

export const nothingArchived: Manifest["archived"] = { pieces: 0, archive: [], book: [], values: [], index: [] };

/** Three lines in every format: its number, the content, and the SHA-256 of those two lines. */
export function encodeManifest(manifest: Manifest): Buffer {
  const text = `docket ledger format ${manifest.removed === undefined ? 1 : format}\n${JSON.stringify(manifest)}\n`;
  return Buffer.from(`${text}${sha256Hex(text)}\n`);
}

export function decodeManifest(place: LedgerPath, bytes: Buffer): Manifest {
  const [, version, json, sum] =
    /^docket ledger format ([1-9]\d*)\n([^\n]*)\n([0-9a-f]{64})\n$/.exec(bytes.toString()) ?? [];
  if (json === undefined) throw damaged(place, `its ${bytes.length} bytes are not the three lines of a manifest`);
  if (sum !== sha256Hex(bytes.subarray(0, -65))) throw damaged(place, "its checksum does not match its content");
  if (Number(version) > format) {
    const found = `has format ${version}, and this release reads formats up to ${format}`;
    throw new Refusal("ledger_too_new", place, found, "Use the release of Docket that wrote it, or a later one.");
  }
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    throw damaged(place, `its content is not that of format ${version}`);
  }
}

/** The files that never change, by name. */
export function hashedFilesOf({ active, archived }: Manifest): Map<string, FileRef> {
  const folders: Record<HashedFolder, FileRef[]> = {
    book: [...active.map((pair) => pair.book), ...archived.book],
    partitions: active.map((pair) => pair.partition),
    archive: archived.archive,
    values: archived.values,
    index: archived.index,
  };
  return new Map(Object.entries(folders).flatMap(([name, refs]) => refs.map((ref) => [`${name}/${ref.hash}`, ref])));
}

export const namesOf = (manifest: Manifest): Set<string> =>
  new Set([...manifest.logs.map(logName), ...hashedFilesOf(manifest).keys()]);

/** Makes the files that the manifest lists durable, then the manifest itself. */
export async function swapManifest(folder: Folder, manifest: Manifest): Promise<void> {
  // An earlier process may have made a directory and died before it synced the name.
  await folder.syncDirectories(".");
  await folder.replace(manifestName, [encodeManifest(manifest)]);
  await folder.syncDirectories();
}
