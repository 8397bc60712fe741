import type { StreamHead } from "@docket-agent/core";
import { kindOf } from "../archive/keys.js";
import { endOf, type Heading, headAfter, headingOf, headOf, type Piece } from "../format/change.js";
import { recordsInFrame } from "../format/frame.js";
import { recordTypes, typeOf } from "../format/record.js";
import { valueHashOf } from "../format/value.js";
import { countWhile } from "../search.js";
import { Tail } from "./tail.js";

/** A stream that is unfinished, or that changed since the last checkpoint. */
export interface Row {
  readonly ordinal: number;
  head: StreamHead;
  /** How many of its first events are in the archive. */
  archived: number;
  /** The events after those, as far as checkpoints have saved them. */
  pieces: readonly Piece[];
}

/**
 * The streams in memory. It holds only what is durable, and its size depends on the unfinished work, not on history.
 */
export class Table {
  readonly rows = new Map<string, Row>();
  tail = new Tail();
  /** The tail that a checkpoint is saving. */
  frozen: Tail | undefined;
  /** The rows of each kind, oldest first unless `sorted` is false. */
  readonly #kinds = new Map<string, { rows: Row[]; sorted: boolean }>();

  /** `streams` counts those ever created. */
  constructor(public streams: number) {}

  #add(row: Row): void {
    const name = kindOf(row.head.stream);
    const kind = this.#kinds.get(name) ?? { rows: [], sorted: true };
    if ((kind.rows.at(-1)?.ordinal ?? 0) > row.ordinal) kind.sorted = false;
    kind.rows.push(row);
    this.#kinds.set(name, kind);
    this.rows.set(row.head.stream, row);
    this.streams = Math.max(this.streams, row.ordinal);
  }

  /** Adds a piece from a partition, in any order, with the stream's head after it. */
  load(piece: Piece, head: StreamHead): void {
    const row = this.rows.get(piece.stream);
    if (!row) {
      this.#add({ ordinal: piece.ordinal, head, archived: piece.from, pieces: [piece] });
      return;
    }
    // A repair may leave a piece with no events. It starts where the next does, and must come before it.
    const pieces = head.revision === piece.from ? [piece, ...row.pieces] : [...row.pieces, piece];
    row.pieces = pieces.sort((a, b) => a.from - b.from);
    row.archived = Math.min(row.archived, piece.from);
    if (head.revision > row.head.revision) row.head = head;
  }

  /** Applies a frame that is durable. Whoever has just written it passes its changes, which saves reading them back. */
  applyFrame(frame: Buffer, changes: readonly Heading[] = []): void {
    let index = 0;
    for (const record of recordsInFrame(frame)) {
      if (typeOf(record) === recordTypes.value) this.tail.values.set(valueHashOf(record), record);
      else this.#applyChange(record, changes[index++] ?? headingOf(record));
    }
    this.tail.bytes += frame.length;
  }

  /** The first change of a stream in each log has its state. */
  #applyChange(record: Buffer, change: Heading): void {
    const { stream, ordinal, from } = change;
    const row = this.rows.get(stream);
    const state = change.state ?? row?.head;
    if (!state || (row && row.head.revision !== from)) throw new Error(`The log skips events of ${stream}.`);
    const head = headOf(stream, endOf(change), state);
    if (row) row.head = head;
    else this.#add({ ordinal, head, archived: from, pieces: [] });
    this.tail.add(change, head, record);
  }

  freeze(): Tail {
    this.frozen = this.tail;
    this.tail = new Tail();
    return this.frozen;
  }

  /**
   * Call this once the frozen tail is saved. `kept` are its pieces in partitions, and its finished streams are in the
   * archive.
   */
  dropFrozen({ changes }: Tail, kept: readonly Piece[]): void {
    for (const piece of kept) {
      const row = this.rows.get(piece.stream);
      if (row) row.pieces = [...row.pieces, piece];
    }
    const gone = new Set<Row>();
    for (const { stream, state } of changes.values()) {
      const row = state.finished ? this.rows.get(stream) : undefined;
      if (!row) continue;
      row.archived = state.revision;
      row.pieces = [];
      if (this.tail.changes.has(stream)) continue;
      this.rows.delete(stream);
      gone.add(row);
    }
    if (gone.size > 0) for (const kind of this.#kinds.values()) kind.rows = kind.rows.filter((row) => !gone.has(row));
    this.frozen = undefined;
  }

  /** Drops streams that have no change in the tail, and adds the pieces that now stand for some of them. */
  replace(streams: ReadonlySet<string>, pieces: readonly Piece[]): void {
    for (const stream of streams) this.rows.delete(stream);
    for (const kind of this.#kinds.values()) kind.rows = kind.rows.filter(({ head }) => !streams.has(head.stream));
    for (const piece of pieces) this.load(piece, headAfter(headingOf(piece.execution)));
  }

  valueRecord(hash: string): Buffer | undefined {
    return this.tail.values.get(hash) ?? this.frozen?.values.get(hash);
  }

  /** The heads of the newest `limit` rows of a kind with an ordinal up to `newest`, by ordinal. */
  page(name: string, newest: number, limit: number, unfinished: boolean): Map<number, StreamHead> {
    const found = new Map<number, StreamHead>();
    const kind = this.#kinds.get(name);
    if (!kind) return found;
    if (!kind.sorted) kind.rows.sort((a, b) => a.ordinal - b.ordinal);
    kind.sorted = true;
    const older = countWhile(kind.rows, ({ ordinal }) => ordinal <= newest);
    for (let index = older - 1; index >= 0 && found.size < limit; index--) {
      const row = kind.rows[index];
      if (row && !(unfinished && row.head.finished)) found.set(row.ordinal, row.head);
    }
    return found;
  }
}
