import { Additions } from "../archive/additions.js";
import type { Archive } from "../archive/archive.js";
import type { Folder } from "../files/folder.js";
import { dataFolders, isLedgerFile } from "../files/layout.js";
import type { Piece } from "../format/change.js";
import type { ChainLink } from "../format/frame.js";
import { type Manifest, namesOf } from "../format/manifest.js";
import { compressedValue } from "../format/value.js";
import type { Limits } from "../settings.js";
import { pacer } from "./pace.js";
import { type Pair, totalSizeOf, updatePairs } from "./partitions.js";

/** About how many bytes went into each byte of a piece. */
const compressionRatio = 5;

/** What a checkpoint's files hold. */
export interface CheckpointFiles {
  readonly pairs: readonly Pair[];
  readonly archive: Archive;
}

/** What a checkpoint has to save. */
export interface Unsaved {
  /** The new pieces of each stream, in order. */
  readonly streams: Iterable<readonly Piece[]> | AsyncIterable<readonly Piece[]>;
  /** Their records. */
  readonly values: Iterable<Buffer>;
  /** See `Additions.addNote`. */
  readonly note?: Buffer;
  /** The pieces that a stream already has in partitions. */
  piecesOf(stream: string): readonly Piece[];
}

/** Writes pieces and values into new files. They are not part of the ledger until a manifest lists them. */
export async function writeCheckpointFiles(
  folder: Folder,
  before: CheckpointFiles,
  { streams, values, note, piecesOf }: Unsaved,
  limits: Limits,
): Promise<CheckpointFiles & { readonly added: readonly Piece[] }> {
  const pace = pacer();
  const additions = new Additions(before.archive);
  const added: Piece[] = [];
  const moved = new Set<Piece>();
  for await (const pieces of streams) {
    const last = pieces.at(-1);
    const earlier = last?.finished ? piecesOf(last.stream) : undefined;
    if (earlier) additions.addStream([...earlier, ...pieces]);
    else added.push(...pieces);
    for (const each of earlier ?? []) moved.add(each);
    await pace(compressionRatio * totalSizeOf(pieces));
  }
  for (const value of values) {
    additions.addValue(await compressedValue(value));
    await pace(value.length);
  }
  if (note) additions.addNote(note);
  const archive = await additions.write(folder, limits.maxFileBytes);
  const pairs = await updatePairs(folder, before.pairs, { added, moved }, limits.maxPairBytes);
  return { archive, pairs, added };
}

export function manifestOf(
  { id, last, streams, removed, log }: Pick<Manifest, "id" | "streams" | "removed"> & { last: ChainLink; log: number },
  { pairs, archive }: CheckpointFiles,
): Manifest {
  const checkpoint = { sequence: last.sequence, hash: last.hash.toString("hex") };
  return {
    id,
    checkpoint,
    streams,
    removed,
    logs: [log],
    active: pairs.map(({ ref }) => ref),
    archived: archive.describe(),
  };
}

/** Removes the store's own files that the manifest, which must be durable, does not name. */
export async function removeUnusedFiles(folder: Folder, manifest: Manifest): Promise<void> {
  const named = namesOf(manifest);
  for (const directory of dataFolders) {
    for (const name of (await folder.list(directory)) ?? []) {
      if (isLedgerFile(name) && !named.has(name)) await folder.remove(name);
    }
  }
}
