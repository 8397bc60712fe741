import type { StoredEvent } from "@docket-agent/core";
import { Archive } from "../archive/archive.js";
import { missing } from "../faults.js";
import type { Folder } from "../files/folder.js";
import { endOf, halvesOf, headingOf, linesOf, type Piece, pieceOf, placeEvents, type State } from "../format/change.js";
import { nothingArchived } from "../format/manifest.js";
import { recordTypes } from "../format/record.js";
import type { Limits } from "../settings.js";
import { type Filed, fileAway } from "../store/filing.js";
import { readEach } from "../store/pace.js";
import { totalSizeOf } from "../store/partitions.js";
import type { Kept } from "./assess.js";
import type { Salvage, Spot } from "./salvage.js";

const recordAt = ({ file, at, length }: Spot): Promise<Buffer> => file.read(at, length);

/** A stream's pieces as they are, if it lost nothing and its records are exactly their halves. */
async function piecesAsFound({ stream, finds, loss }: Kept, ordinal: number): Promise<Piece[] | undefined> {
  const halves = (type: number) => finds.filter((find) => find.type === type).sort((a, b) => a.from - b.from);
  const [executions, books] = [halves(recordTypes.execution), halves(recordTypes.book)];
  const isPaired = 2 * executions.length === finds.length;
  if (loss !== undefined || !isPaired || finds.some((find) => find.ordinal !== ordinal)) return undefined;
  const pieces: Piece[] = [];
  let from = 0;
  for (const [index, half] of executions.entries()) {
    const other = books[index];
    if (half.from !== from || other?.from !== from || other.halves !== half.halves) return undefined;
    const [execution, book] = await Promise.all([recordAt(half), recordAt(other)]);
    pieces.push({ stream, ordinal, from, finished: half.finished === true, execution, book });
    from = endOf(half);
  }
  return pieces;
}

/** The whole of what a stream keeps, as one piece. */
async function pieceFor({ stream, finds, revision, stateFrom, stateCurrent, loss }: Kept, ordinal: number) {
  const events: StoredEvent[] = [];
  let state: State | undefined;
  for (const find of finds) {
    const record = await recordAt(find);
    placeEvents(record, { from: 0, to: revision }, events);
    if (find === stateFrom) state = headingOf(record).state;
  }
  if (loss !== undefined) {
    const damage = state?.damage === undefined || state.damage.endsWith(loss) ? loss : `${state.damage} Later: ${loss}`;
    state = { summary: stateCurrent && state ? state.summary : "null", wakeAt: null, finished: false, damage };
  }
  const uses = new Map(
    finds.flatMap((find) => find.uses.filter(([at]) => at < revision).map((use) => [`${use}`, use])),
  );
  const heading = { stream, ordinal, from: 0, halves: halvesOf(events), uses: [...uses.values()], state };
  return pieceOf(heading, Buffer.from(linesOf(events)));
}

/** Writes everything that is kept into new files, a checkpoint's worth at a time. */
export async function rebuild(
  folder: Folder,
  found: Salvage,
  streams: readonly Kept[],
  limits: Limits,
): Promise<Filed> {
  const empty = Archive.of(nothingArchived, (name) => {
    throw missing(folder.place(name));
  });
  let filed: Filed = { pairs: [], archive: empty };
  const lot = { streams: [] as Piece[][], values: [] as Buffer[], piecesOf: () => [] };
  let lotBytes = 0;
  const flushAt = async (bytes: number) => {
    if (lotBytes < bytes) return;
    const before = filed.archive.files();
    filed = await fileAway(folder, filed, lot, limits);
    for (const file of before) if (!filed.archive.files().includes(file)) await folder.release(file);
    [lot.streams, lot.values, lotBytes] = [[], [], 0];
  };
  const piecesFor = async (kept: Kept, index: number) =>
    (await piecesAsFound(kept, index + 1)) ?? [await pieceFor(kept, index + 1)];
  for await (const some of readEach(streams, piecesFor)) {
    lot.streams.push(...some);
    lotBytes += totalSizeOf(some.flat());
    await flushAt(limits.checkpointBytes);
  }
  for (const spot of found.values.values()) {
    lot.values.push(await recordAt(spot));
    lotBytes += spot.length;
    await flushAt(limits.checkpointBytes);
  }
  await flushAt(0);
  return filed;
}
