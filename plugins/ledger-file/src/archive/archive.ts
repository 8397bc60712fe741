import type { StoredEvent, StreamHead } from "@docket-agent/core";
import type { OpenFile } from "../files/open-file.js";
import { headAfter, headingOf, placeEvents, type Range, within } from "../format/change.js";
import type { Manifest } from "../format/manifest.js";
import { readEach } from "../store/pace.js";
import * as keys from "./keys.js";
import { mergeSorted } from "./merge.js";
import { Run } from "./run.js";
import { type SectionName, SegmentedFile } from "./segmented-file.js";

export interface Located {
  readonly ordinal: number;
  readonly head: StreamHead;
}

/** Finished streams and large values, as one checkpoint left them. Whatever it reads, it verifies. */
export class Archive {
  constructor(
    readonly sections: Readonly<Record<SectionName, SegmentedFile>>,
    readonly runs: readonly Run[],
    readonly pieces: number,
  ) {}

  static of(archived: Manifest["archived"], fileOf: (name: string) => OpenFile): Archive {
    const section = (name: SectionName) => {
      const segments = archived[name].map((ref) => ({ ref, file: fileOf(`${name}/${ref.hash}`) }));
      return new SegmentedFile(name, segments);
    };
    const runs = archived.index.map((ref) => new Run(ref, fileOf(`index/${ref.hash}`)));
    return new Archive(
      { archive: section("archive"), book: section("book"), values: section("values") },
      runs,
      archived.pieces,
    );
  }

  describe(): Manifest["archived"] {
    const refs = (name: SectionName) => this.sections[name].segments.map(({ ref }) => ref);
    const index = this.runs.map(({ ref }) => ref);
    return { pieces: this.pieces, archive: refs("archive"), book: refs("book"), values: refs("values"), index };
  }

  files(): OpenFile[] {
    return [...Object.values(this.sections).flatMap(({ segments }) => segments), ...this.runs].map(({ file }) => file);
  }

  /** True only when it is certain, without a read, that the stream is not here. */
  rulesOut(stream: string): boolean {
    const prefix = keys.streamPrefix(stream);
    return this.runs.every((run) => run.rulesOut(prefix));
  }

  /** The newest piece first. */
  async #find(prefix: Buffer): Promise<Buffer[]> {
    const search = async (run: Run) => {
      const found: Buffer[] = [];
      for await (const entries of run.leaves(prefix, true)) {
        const wanted = entries.filter((entry) => keys.startsWith(entry, prefix));
        found.push(...wanted);
        if (wanted.length < entries.length) break;
      }
      return found;
    };
    return (await Promise.all(this.runs.filter((run) => !run.rulesOut(prefix)).map(search)))
      .flat()
      .sort(Buffer.compare);
  }

  /** An entry for each of the stream's pieces. */
  entriesOf(stream: string): Promise<Buffer[]> {
    return this.#find(keys.streamPrefix(stream));
  }

  /** `entry` is that of a stream's newest piece. */
  async headAt(entry: Buffer, stream = "a finished stream"): Promise<Located> {
    const heading = headingOf(await this.sections.archive.read(keys.locatorIn(entry), `the record of ${stream}`));
    return { ordinal: heading.ordinal, head: headAfter(heading) };
  }

  async head(stream: string): Promise<Located | undefined> {
    const [newest] = await this.#find(keys.streamPrefix(stream));
    return newest && this.headAt(newest, stream);
  }

  /** Puts the stream's events that are in the range into `events`, and returns its head. */
  async read(stream: string, range: Range, events: StoredEvent[]): Promise<StreamHead | undefined> {
    const entries = (await this.#find(keys.streamPrefix(stream))).reverse();
    const newest = entries.at(-1);
    if (!newest) return undefined;
    const what = `the record of ${stream}`;
    let head: StreamHead | undefined;
    const read = async (entry: Buffer) => {
      const records = await Promise.all([
        this.sections.archive.read(keys.locatorIn(entry), what),
        this.sections.book.read(keys.bookLocatorIn(entry), what),
      ]);
      if (entry === newest) head = headAfter(headingOf(records[0]));
      return records;
    };
    for await (const batch of readEach(within(entries, keys.fromIn, range), read)) {
      for (const record of batch.flat()) placeEvents(record, range, events);
    }
    return head ?? (await this.headAt(newest, stream)).head;
  }

  /** An entry for each of the newest `limit` streams of a kind with an ordinal up to `newest`, by ordinal. */
  async page(kind: string, newest: number, limit: number): Promise<Map<number, Buffer>> {
    const prefix = keys.kindPrefix(kind);
    const start = keys.orderPrefix(prefix, newest);
    const found = new Map<number, Buffer>();
    for await (const entries of mergeSorted(this.runs.map((run) => run.leaves(start)))) {
      for (const entry of entries) {
        if (found.size === limit || !keys.startsWith(entry, prefix)) return found;
        if (!found.has(keys.ordinalIn(entry))) found.set(keys.ordinalIn(entry), entry);
      }
    }
    return found;
  }

  async valueRecord(hash: string): Promise<Buffer | undefined> {
    const [entry] = await this.#find(keys.valuePrefix(hash));
    return entry && this.sections.values.read(keys.locatorIn(entry), `the value ${hash}`);
  }
}
