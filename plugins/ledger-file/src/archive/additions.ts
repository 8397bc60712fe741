import type { Folder } from "../files/folder.js";
import { Arena } from "../format/arena.js";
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
import { type Run, rowsOf, writeRun } from "./run.js";
import type { ShelfName } from "./shelf.js";

/** Entries are sorted in lots of this many, so that no one sort holds up the event loop. */
const lotEntries = 1024;

/** What one checkpoint adds to the archive. */
export class Additions {
  readonly #records: Record<ShelfName, Arena> = { archive: new Arena(), book: new Arena(), values: new Arena() };
  #pieces = 0;
  /** Each holds sorted entries, end to end. */
  readonly #lots: Buffer[] = [];
  readonly #entries = new Arena();

  constructor(readonly base: Archive) {}

  #shelve(shelf: ShelfName, record: Buffer): Buffer {
    const locator = locatorOf(this.base.shelves[shelf].size + this.#records[shelf].length, record);
    this.#records[shelf].add(record);
    return locator;
  }

  #index(entry: Buffer): void {
    this.#entries.add(entry);
    if (this.#entries.length === lotEntries * entryBytes) this.#closeLot();
  }

  #closeLot(): void {
    if (this.#entries.length === 0) return;
    this.#lots.push(Buffer.concat(rowsOf(this.#entries.view(), entryBytes).sort(compareKeys)));
    this.#entries.length = 0;
  }

  /** The pieces of one finished stream that the archive does not have yet, in order. */
  addStream(pieces: readonly Piece[]): void {
    for (const [index, piece] of pieces.entries()) {
      const { stream, ordinal, from } = piece;
      // A repair may leave a piece with no events, and its key would be that of the next.
      if (pieces[index + 1]?.from === from) continue;
      this.#pieces++;
      const execution = this.#shelve("archive", piece.execution);
      this.#index(entryOf(streamPrefix(stream), from, execution, this.#shelve("book", piece.book)));
      if (piece === pieces.at(-1))
        this.#index(entryOf(orderPrefix(kindPrefix(kindOf(stream)), ordinal), from, execution));
    }
  }

  addValue(record: Buffer): void {
    this.#index(entryOf(valuePrefix(valueHashOf(record)), 0, this.#shelve("values", record)));
  }

  /** Writes the files. The archive that it started from stays as it was. */
  async write(folder: Folder, maxFileBytes: number): Promise<Archive> {
    const add = (name: ShelfName) => this.base.shelves[name].add(folder, this.#records[name].view(), maxFileBytes);
    const shelves = { archive: await add("archive"), book: await add("book"), values: await add("values") };
    const runs = await this.#writeIndex(folder, maxFileBytes);
    return new Archive(shelves, runs, this.base.pieces + this.#pieces);
  }

  async #writeIndex(folder: Folder, maxFileBytes: number): Promise<readonly Run[]> {
    const { runs } = this.base;
    this.#closeLot();
    if (this.#lots.length === 0) return runs;
    const added = this.#lots.reduce((sum, lot) => sum + lot.length, 0);
    const start = mergeStart([...runs.map(({ ref }) => ref.size), added], maxFileBytes);
    const sources = [...runs.slice(start).map((run) => run.leaves(Buffer.alloc(0))), ...this.#lots.map(inBatches)];
    return [...runs.slice(0, start), await writeRun(folder, mergeSorted(sources))];
  }
}

async function* inBatches(lot: Buffer): AsyncGenerator<Buffer[]> {
  const batchBytes = 64 * entryBytes;
  for (let at = 0; at < lot.length; at += batchBytes) yield rowsOf(lot.subarray(at, at + batchBytes), entryBytes);
}
