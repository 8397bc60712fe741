import type { StreamHead } from "@docket-agent/core";
import type { Arena } from "../format/arena.js";
import { bodyOffset, type Heading, type Piece, pieceOf, type ValueUse } from "../format/change.js";
import { endOfRecord, recordAt } from "../format/record.js";

/** All of one stream's changes in a tail, as if they were one. */
interface Growing extends Heading {
  halves: string;
  readonly uses: ValueUse[];
  state: StreamHead;
  /** Where each change's record starts. */
  readonly offsets: number[];
}

/** What the log holds and the checkpoint's files do not. It stays as the bytes of the frames, off the heap. */
export class Tail {
  readonly changes = new Map<string, Growing>();
  /** Where each value's record starts, by hash. */
  readonly values = new Map<string, number>();

  constructor(readonly frames: Arena) {}

  /** `state` is the head that the change leaves. */
  add({ stream, ordinal, from, halves, uses }: Heading, state: StreamHead, offset: number): void {
    let growing = this.changes.get(stream);
    if (!growing) {
      growing = { stream, ordinal, from, halves: "", uses: [], state, offsets: [] };
      this.changes.set(stream, growing);
    }
    growing.halves += halves;
    for (const use of uses) growing.uses.push(use);
    growing.state = state;
    growing.offsets.push(offset);
  }

  /** Like all records from here, they must be used before the next `await`: the bytes are reused after a checkpoint. */
  recordsOf(stream: string): Buffer[] {
    return this.changes.get(stream)?.offsets.map((offset) => recordAt(this.frames.bytes, offset)) ?? [];
  }

  valueRecord(hash: string): Buffer | undefined {
    const offset = this.values.get(hash);
    return offset === undefined ? undefined : recordAt(this.frames.bytes, offset);
  }

  *valueRecords(): Generator<Buffer> {
    for (const offset of this.values.values()) yield recordAt(this.frames.bytes, offset);
  }

  /** One for each stream. */
  async *pieces(): AsyncGenerator<[Piece]> {
    const { bytes } = this.frames;
    const linesAt = (offset: number) => bytes.subarray(bodyOffset(bytes, offset) + 1, endOfRecord(bytes, offset));
    for (const growing of this.changes.values()) {
      yield [await pieceOf(growing, Buffer.concat(growing.offsets.map(linesAt)))];
    }
  }
}
