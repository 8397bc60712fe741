import type { Rewrite } from "@docket-agent/core";
import { archiveWithout } from "../archive/without.js";
import type { Folder } from "../files/folder.js";
import { halvesOf, headingOf, linesOf, type Piece, pieceOf } from "../format/change.js";
import { recordOf, recordTypes } from "../format/record.js";
import type { Limits } from "../settings.js";
import { type CheckpointFiles, writeCheckpointFiles } from "./checkpoint-files.js";
import type { Contents } from "./contents.js";
import { readEach } from "./pace.js";
import { type Pair, updatePairs } from "./partitions.js";

/** The new content of each stream that has any, or undefined if some stream is not as it was seen. */
export async function replacementsFor(contents: Contents, rewrites: readonly Rewrite[]): Promise<Piece[] | undefined> {
  const pieces: Piece[] = [];
  const find = async (rewrite: Rewrite) => {
    const { stream } = rewrite.head;
    return { ...rewrite, found: contents.table.rows.get(stream) ?? (await contents.archive.head(stream)) };
  };
  for await (const batch of readEach(rewrites, find)) {
    for (const { head, content, found } of batch) {
      if (found?.head.revision !== head.revision || found.head.summary !== head.summary) return undefined;
      if (!content) continue;
      const { events, state } = content;
      const heading = { stream: head.stream, ordinal: found.ordinal, from: 0, halves: halvesOf(events), uses: [] };
      const { summary, wakeAt, finished } = state;
      pieces.push(await pieceOf({ ...heading, state: { summary, wakeAt, finished } }, Buffer.from(linesOf(events))));
    }
  }
  return pieces;
}

/** Writes the files without these streams, and without the values that only they refer to. */
export async function filesWithout(
  folder: Folder,
  { pairs, archive }: CheckpointFiles,
  streams: ReadonlySet<string>,
  limits: Limits,
): Promise<CheckpointFiles> {
  const stays = (piece: Piece | undefined): piece is Piece => piece !== undefined && !streams.has(piece.stream);
  // A piece that has moved to the archive leaves its bytes in its pair, and may be one of theirs.
  const isClean = ({ pieces }: Pair) => pieces.every(stays);
  const added = pairs.filter((pair) => !isClean(pair)).flatMap(({ pieces }) => pieces.filter(stays));
  const uses = pairs.flatMap(({ pieces }) => pieces.filter(stays)).flatMap(({ book }) => headingOf(book).uses);
  return {
    archive: await archiveWithout(
      folder,
      archive,
      [...streams],
      uses.map(([, hash]) => hash),
    ),
    pairs: await updatePairs(folder, pairs.filter(isClean), { added, moved: new Set() }, limits.maxPairBytes),
  };
}

/**
 * Adds the replacements, and the values that the log has come to refer to while they were being removed. It also
 * records the counts, so that a repair without a manifest does not take the removed streams for lost ones.
 */
export async function completeFiles(
  folder: Folder,
  { table, archive }: Contents,
  files: CheckpointFiles,
  { replacements, streams, removed }: { replacements: readonly Piece[]; streams: number; removed: number },
  limits: Limits,
): ReturnType<typeof writeCheckpointFiles> {
  const values: Buffer[] = [];
  for (const hash of new Set([...table.tail.changes.values()].flatMap(({ uses }) => uses.map(([, each]) => each)))) {
    if (table.valueRecord(hash) || (await files.archive.valueRecord(hash))) continue;
    const record = await archive.valueRecord(hash);
    if (record) values.push(record);
  }
  const note = recordOf(recordTypes.removed, JSON.stringify([streams, removed]));
  const unsaved = { streams: replacements.map((piece) => [piece]), values, note, piecesOf: () => [] };
  return writeCheckpointFiles(folder, files, unsaved, limits);
}
