import type { Folder } from "../files/folder.js";
import type { FileRef } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import { recordsOfFile } from "../format/record.js";
import type { Gaps } from "./gaps.js";
import { addressOf, readLocated } from "./locator.js";
import { mergeStart } from "./merge.js";

export type SectionName = "archive" | "book" | "values";

interface Segment {
  readonly ref: FileRef;
  readonly file: OpenFile;
}

/**
 * Several files of records, the segments, that read as one long file. Records are only ever added at the end, and
 * merging neighbours just joins their bytes, so a record keeps its address until an earlier one is removed.
 */
export class SegmentedFile {
  readonly size: number;

  constructor(
    readonly name: SectionName,
    readonly segments: readonly Segment[],
  ) {
    this.size = segments.reduce((sum, { ref }) => sum + ref.size, 0);
  }

  read(locator: Buffer, what: string): Promise<Buffer> {
    let start = 0;
    for (const { ref, file } of this.segments) {
      if (addressOf(locator) < start + ref.size) return readLocated(file, start, locator, what);
      start += ref.size;
    }
    return Promise.reject(new Error(`${what} is past the end of ${this.name}.`));
  }

  /** Every record with its address, some at a time. */
  async *records(): AsyncGenerator<{ address: number; record: Buffer }[]> {
    let end = 0;
    for (const { file } of this.segments) {
      await file.verify();
      for await (const records of recordsOfFile(file.chunks())) {
        yield records.map((record) => {
          end += record.length;
          return { address: end - record.length, record };
        });
      }
    }
  }

  /** Only the segments that have a gap are written again. */
  async without(folder: Folder, gaps: Gaps): Promise<SegmentedFile> {
    const segments: Segment[] = [];
    let start = 0;
    for (const segment of this.segments) {
      const { size } = segment.ref;
      const goneBytes = gaps.within(start, start + size).reduce((sum, gap) => sum + gap.end - gap.start, 0);
      if (goneBytes === 0) segments.push(segment);
      else if (goneBytes < size) {
        const ref = await folder.publish(this.name, bytesOutside(gaps, segment.file, start));
        segments.push({ ref, file: await folder.open(`${this.name}/${ref.hash}`) });
      }
      start += size;
    }
    return new SegmentedFile(this.name, segments);
  }

  /** The first of the records gets the address `size`. */
  async add(folder: Folder, records: Buffer, maxFileBytes: number): Promise<SegmentedFile> {
    if (records.length === 0) return this;
    const start = mergeStart([...this.segments.map(({ ref }) => ref.size), records.length], maxFileBytes);
    const merged = this.segments.slice(start);
    async function* chunks(): AsyncGenerator<Buffer> {
      for (const { file } of merged) yield* file.chunks();
      yield records;
    }
    const ref = await folder.publish(this.name, chunks());
    const file = await folder.open(`${this.name}/${ref.hash}`);
    return new SegmentedFile(this.name, [...this.segments.slice(0, start), { ref, file }]);
  }
}

async function* bytesOutside(gaps: Gaps, file: OpenFile, fileStart: number): AsyncGenerator<Buffer> {
  let start = fileStart;
  for await (const chunk of file.chunks()) {
    let kept = 0;
    for (const gap of gaps.within(start, start + chunk.length)) {
      yield chunk.subarray(kept, Math.max(0, gap.start - start));
      kept = gap.end - start;
    }
    yield chunk.subarray(kept);
    start += chunk.length;
  }
}
