import { tolerate } from "../files/disk.js";
import type { Folder } from "../files/folder.js";
import { hashOf, lockName, logName, logNumberOf, manifestName } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import { headingOf, type ValueUse } from "../format/change.js";
import { frameHeaders, streamListOf } from "../format/frame.js";
import type { Manifest } from "../format/manifest.js";
import { payloadOf, recordTypes, survivingRecords, typeOf } from "../format/record.js";
import { syncMarkerOf } from "../format/sync-marker.js";
import { valueHashOf } from "../format/value.js";
import type { Snapshot } from "../store/snapshot.js";

/** Where an intact record is. */
export interface RecordLocation {
  readonly file: OpenFile;
  readonly at: number;
  readonly length: number;
}

/** An intact record of a stream. Its events stay on disk, so that a long history fits in memory. */
export interface FoundRecord extends RecordLocation {
  readonly type: number;
  readonly ordinal: number;
  readonly from: number;
  readonly halves: string;
  readonly uses: readonly ValueUse[];
  /** Undefined in a record without a state. */
  readonly finished: boolean | undefined;
}

export interface SalvagedStream {
  readonly ordinal: number;
  /** The highest that any record or stream list shows. */
  revision: number;
  readonly records: FoundRecord[];
}

/** All the intact records of a ledger, and what the gaps between them show. */
export class Salvage {
  readonly streams = new Map<string, SalvagedStream>();
  readonly values = new Map<string, RecordLocation>();
  /** Losses that cannot be traced to a stream. */
  readonly untraced: string[] = [];
  /** The frames whose streams are all known. */
  readonly #accounted = new Set<number>();
  lastSequence = 0;
  /** How many streams were ever created, as far as is known. */
  created: number;
  /** How many of them were removed on purpose. */
  removed: number;
  id: string | undefined;

  constructor(readonly manifest: Manifest | undefined) {
    this.created = manifest?.streams ?? 0;
    this.removed = manifest?.removed ?? 0;
    this.id = manifest?.id;
  }

  #noteStream(stream: string, ordinal: number, revision: number): SalvagedStream {
    const salvaged = this.streams.get(stream) ?? { ordinal, revision, records: [] };
    salvaged.revision = Math.max(salvaged.revision, revision);
    this.streams.set(stream, salvaged);
    this.created = Math.max(this.created, ordinal);
    return salvaged;
  }

  /** Takes every intact record, and adds a key for each piece to `pieces`. Returns where each record ends, by start. */
  scan(file: OpenFile, bytes: Buffer, pieces = new Set<string>()): Map<number, number> {
    const ends = new Map<number, number>();
    for (const { at, record } of survivingRecords(bytes)) {
      const type = typeOf(record);
      const { length } = record;
      ends.set(at, at + length);
      if (type === recordTypes.value) {
        this.values.set(valueHashOf(record), { file, at, length });
      } else if (type === recordTypes.removed) {
        const [created, removed] = JSON.parse(payloadOf(record).toString());
        [this.created, this.removed] = [Math.max(this.created, created), Math.max(this.removed, removed)];
      } else if (type === recordTypes.streamList) {
        const [sequence, ...listed] = streamListOf(record);
        this.#accounted.add(sequence);
        this.lastSequence = Math.max(this.lastSequence, sequence);
        for (const [stream, ordinal, revision] of listed) this.#noteStream(stream, ordinal, revision);
      } else {
        const { stream, ordinal, from, halves, uses, state } = headingOf(record);
        const found = { file, at, length, type, ordinal, from, halves, uses, finished: state?.finished };
        this.#noteStream(stream, ordinal, from + halves.length).records.push(found);
        pieces.add(`${ordinal} ${from} ${halves.length}`);
      }
    }
    return ends;
  }

  /** Returns the sequence that the log's frames follow, if it can tell. */
  scanLog(name: string, file: OpenFile | undefined, bytes: Buffer | undefined): number | undefined {
    const syncMarker = bytes && syncMarkerOf(bytes);
    this.id ??= syncMarker?.id;
    const foreign = syncMarker && (syncMarker.id !== this.id || syncMarker.number !== logNumberOf(name));
    if (!syncMarker || foreign) this.untraced.push(`${name} is lost, or the header that says where it ends`);
    if (!file || !bytes || foreign) return undefined;

    this.lastSequence = Math.max(this.lastSequence, syncMarker?.sequence ?? 0);
    const ends = this.scan(file, bytes);
    let first: number | undefined;
    // A frame that has lost only its stream list has lost nothing.
    for (const { sequence, recordsAt, streamListAt } of frameHeaders(bytes, 0)) {
      let at: number | undefined = recordsAt;
      while (at !== undefined && at < streamListAt) at = ends.get(at);
      if (at === streamListAt && at > recordsAt) this.#accounted.add(sequence);
      first ??= sequence - 1;
    }
    return first;
  }

  checkFrames(after: number): void {
    const found = [...this.#accounted].filter((sequence) => sequence > after && sequence <= this.lastSequence).length;
    const lost = this.lastSequence - after - found;
    if (lost > 0) this.untraced.push(`frames of the log that are lost with their stream lists (${lost})`);
  }
}

/** The files whose records are the halves of the same pieces, and how many pieces that is. */
function groupsOf(manifest: Manifest): { names: string[]; pieces: number }[] {
  const { active, archived } = manifest;
  const archivedNames = (["archive", "book", "values"] as const).flatMap((section) =>
    archived[section].map(({ hash }) => `${section}/${hash}`),
  );
  return [
    { names: archivedNames, pieces: archived.pieces },
    ...active.map(({ partition, book, pieces }) => ({
      names: [`partitions/${partition.hash}`, `book/${book.hash}`],
      pieces,
    })),
  ];
}

/** Reads what the manifest names or, when that cannot be trusted, every file that is there. Changes nothing. */
export async function salvage(folder: Folder, snapshot: Snapshot): Promise<Salvage> {
  const { present, faults } = snapshot;
  const manifest = faults.some(({ file }) => file === manifestName) ? undefined : snapshot.manifest;
  const found = new Salvage(manifest);
  const open = async (name: string) =>
    snapshot.files.get(name) ?? (await folder.open(name).catch(tolerate("ledger_missing", "ledger_damaged")));

  const logs = manifest?.logs.map(logName) ?? present.filter((name) => logNumberOf(name) !== undefined).sort();
  const logsIntact = !faults.some(({ file }) => logs.includes(file));
  const groups = manifest ? groupsOf(manifest) : [];
  // What a lost log held may be in the files of a checkpoint that this manifest does not know of.
  if (!manifest || !logsIntact) {
    const named = new Set(groups.flatMap(({ names }) => names));
    const names = present.filter((name) => hashOf(name) && !name.startsWith("index/") && !named.has(name));
    groups.push({ names, pieces: 0 });
  }
  for (const { names, pieces } of groups) {
    const seen = new Set<string>();
    for (const name of names) {
      const file = await open(name);
      if (file) found.scan(file, await file.readSurviving(), seen);
    }
    if (seen.size < pieces) found.untraced.push(`records that are lost in both halves (${pieces - seen.size})`);
  }

  let after = manifest?.checkpoint.sequence;
  for (const name of logs) {
    const file = await open(name);
    // In a healthy log, what follows the last good frame was never acknowledged.
    const end = logsIntact ? snapshot.logs.find((log) => log.file.name === name)?.end : undefined;
    const follows = found.scanLog(name, file, (await file?.readSurviving())?.subarray(0, end));
    after ??= follows;
  }
  found.checkFrames(after ?? found.lastSequence);

  if (logs.length === 0) found.untraced.push("the log is lost");
  const others = faults.filter(({ file }) => file !== manifestName && file !== lockName && !file.startsWith("index/"));
  if (!manifest && others.some(({ code }) => code === "ledger_damaged")) {
    found.untraced.push("files are damaged, and the manifest that counts their records is lost");
  }
  return found;
}
