import { setImmediate } from "node:timers/promises";
import type { Folder } from "../files/folder.js";
import type { Piece } from "../format/change.js";
import { valueHashOf } from "../format/value.js";
import { Archive } from "./archive.js";
import {
  compareKeys,
  entryBytes,
  entryOf,
  kindOf,
  kindPrefix,
  orderPrefix,
  streamPrefix,
  valuePrefix,
} from "./keys.js";
import { locatorOf } from "./locator.js";
import { mergeSorted, mergeStart } from "./merge.js";
import { type Run, writeRun } from "./run.js";
import type { SectionName } from "./segmented-file.js";

/** Entries are sorted in batches of this many, so that no one sort holds up the event loop. */
const entriesPerSort = 1024;

/** What one checkpoint adds to the archive. */
export class Additions {
  readonly #records: Record<SectionName, Buffer[]> = { archive: [], book: [], values: [] };
  readonly #addedBytes: Record<SectionName, number> = { archive: 0, book: 0, values: 0 };
  readonly #entries: Buffer[] = [];
  #pieces = 0;

  constructor(readonly base: Archive) {}

  /** Returns the locator that the record will have. */
  #addRecord(name: SectionName, record: Buffer): Buffer {
    const locator = locatorOf(this.base.sections[name].size + this.#addedBytes[name], record);
    this.#records[name].push(record);
    this.#addedBytes[name] += record.length;
    return locator;
  }

  /** The pieces of one finished stream that the archive does not have yet, in order. */
  addStream(pieces: readonly Piece[]): void {
    for (const [index, piece] of pieces.entries()) {
      const { stream, ordinal, from } = piece;
      // A repair may leave a piece with no events, and its key would be that of the next.
      if (pieces[index + 1]?.from === from) continue;
      this.#pieces++;
      const execution = this.#addRecord("archive", piece.execution);
      this.#entries.push(entryOf(streamPrefix(stream), from, execution, this.#addRecord("book", piece.book)));
      if (piece === pieces.at(-1))
        this.#entries.push(entryOf(orderPrefix(kindPrefix(kindOf(stream)), ordinal), from, execution));
    }
  }

  /** A record that no index entry names, and that only a repair reads. */
  addNote(record: Buffer): void {
    this.#addRecord("archive", record);
  }

  addValue(record: Buffer): void {
    this.#entries.push(entryOf(valuePrefix(valueHashOf(record)), 0, this.#addRecord("values", record)));
  }

  /** Writes the files. The archive that it started from stays as it was. */
  async write(folder: Folder, maxFileBytes: number): Promise<Archive> {
    const add = (name: SectionName) =>
      this.base.sections[name].add(folder, Buffer.concat(this.#records[name]), maxFileBytes);
    const sections = { archive: await add("archive"), book: await add("book"), values: await add("values") };
    const runs = await this.#writeIndex(folder, maxFileBytes);
    return new Archive(sections, runs, this.base.pieces + this.#pieces);
  }

  async #writeIndex(folder: Folder, maxFileBytes: number): Promise<readonly Run[]> {
    const { runs } = this.base;
    if (this.#entries.length === 0) return runs;
    const start = mergeStart([...runs.map(({ ref }) => ref.size), this.#entries.length * entryBytes], maxFileBytes);
    const sources = runs.slice(start).map((run) => run.leaves(Buffer.alloc(0)));
    for (let at = 0; at < this.#entries.length; at += entriesPerSort) {
      sources.push(inBatches(this.#entries.slice(at, at + entriesPerSort).sort(compareKeys)));
      await setImmediate();
    }
    return [...runs.slice(0, start), await writeRun(folder, mergeSorted(sources))];
  }
}

async function* inBatches(entries: Buffer[]): AsyncGenerator<Buffer[]> {
  for (let at = 0; at < entries.length; at += 64) yield entries.slice(at, at + 64);
}
