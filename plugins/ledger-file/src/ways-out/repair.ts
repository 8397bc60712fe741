import { randomBytes } from "node:crypto";
import type { LedgerRepair, StoredEvent } from "@docket-agent/core";
import { Archive } from "../archive/archive.js";
import { missing } from "../faults.js";
import { tolerate } from "../files/disk.js";
import type { Folder } from "../files/folder.js";
import { lockName, logNumberOf } from "../files/layout.js";
import { halvesOf, headingOf, linesOf, type Piece, pieceOf, placeEvents, type State } from "../format/change.js";
import { nothingArchived, swapManifest } from "../format/manifest.js";
import { createLog } from "../log/log-writer.js";
import type { Limits } from "../settings.js";
import { collect, type Filed, fileAway, manifestOf } from "../store/filing.js";
import { readEach } from "../store/pace.js";
import { sizeOf } from "../store/partitions.js";
import { holdsLedger, type Snapshot } from "../store/snapshot.js";
import { assess, type Kept } from "./assess.js";
import { barrierIn, examineAlone } from "./audit.js";
import { createLock } from "./create.js";
import { type Salvage, type Spot, salvage } from "./salvage.js";

const recordAt = ({ file, at, length }: Spot): Promise<Buffer> => file.read(at, length);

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
async function rebuild(folder: Folder, found: Salvage, streams: readonly Kept[], limits: Limits): Promise<Filed> {
  const empty = Archive.of(nothingArchived, (name) => {
    throw missing(folder.place(name));
  });
  let filed: Filed = { pairs: [], archive: empty };
  const lot = { pieces: [] as Piece[], values: [] as Buffer[], piecesOf: () => [] };
  let lotBytes = 0;
  const flushAt = async (bytes: number) => {
    if (lotBytes < bytes) return;
    const before = filed.archive.files();
    filed = await fileAway(folder, filed, lot, limits);
    for (const file of before) if (!filed.archive.files().includes(file)) await folder.release(file);
    [lot.pieces, lot.values, lotBytes] = [[], [], 0];
  };
  for await (const pieces of readEach(streams, (kept, index) => pieceFor(kept, index + 1))) {
    lot.pieces.push(...pieces);
    for (const piece of pieces) lotBytes += sizeOf(piece);
    await flushAt(4 * limits.checkpointBytes);
  }
  for (const spot of found.values.values()) {
    lot.values.push(await recordAt(spot));
    lotBytes += spot.length;
    await flushAt(4 * limits.checkpointBytes);
  }
  await flushAt(0);
  return filed;
}

/** Copies, and does not move, so that a repair that is cut off finds the same ledger next time. */
async function setAside(folder: Folder, { faults, logs }: Snapshot): Promise<string[]> {
  const paths: string[] = [];
  for (const name of new Set(faults.map(({ file }) => file))) {
    const reading = folder.with(name, (file) => file.remains());
    const bytes = await reading.catch(tolerate("ledger_missing", "ledger_damaged"));
    if (bytes?.length) paths.push(await folder.setAside(name, bytes));
  }
  for (const { file, torn } of logs) if (torn.length > 0) paths.push(await folder.setAside(file.name, torn));
  return paths;
}

/** Writes the ledger anew from its whole records. The old files stay until the new manifest is durable. */
export async function repair(folder: Folder, limits: Limits): Promise<LedgerRepair> {
  const { snapshot, held } = await examineAlone(folder);
  const { present, faults } = snapshot;
  const barrier = holdsLedger(present) ? barrierIn(snapshot) : faults[0];
  if (barrier) throw barrier;
  const told = held.length === 0 ? [`${(await createLock(folder)).name} was missing, and has been made again.`] : [];
  if (faults.every(({ file }) => file === lockName)) {
    await folder.settle(".");
    return { setAside: [], affected: [], notes: [...told, "Nothing in the ledger is damaged."] };
  }

  const found = await salvage(folder, snapshot);
  const { streams, notes } = assess(found);
  const aside = await setAside(folder, snapshot);
  const filed = await rebuild(folder, found, streams, limits);
  const id = found.id ?? randomBytes(16).toString("hex");
  const log = 1 + Math.max(0, ...present.map((name) => logNumberOf(name) ?? 0), ...(snapshot.manifest?.logs ?? []));
  // A new chain, which no frame of the old one can join.
  const last = {
    sequence: Math.max(found.lastSequence, found.manifest?.checkpoint.sequence ?? 0),
    hash: randomBytes(32),
  };
  await createLog(folder, { id, number: log }, last);
  const manifest = manifestOf({ id, last, streams: streams.length, log }, filed);
  await swapManifest(folder, manifest);
  await collect(folder, manifest);

  const affected = streams.flatMap(({ stream, loss }) => (loss === undefined ? [] : { stream, damage: loss }));
  return { setAside: aside, affected, notes: [...told, ...notes] };
}
