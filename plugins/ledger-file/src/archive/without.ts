import { setImmediate } from "node:timers/promises";
import type { Folder } from "../files/folder.js";
import { headingOf } from "../format/change.js";
import { readEach } from "../store/pace.js";
import { Archive } from "./archive.js";
import { Gaps } from "./gaps.js";
import * as keys from "./keys.js";
import { addressOf } from "./locator.js";
import { mergeSorted } from "./merge.js";
import { writeRun } from "./run.js";

async function* entriesIn({ runs }: Archive): AsyncGenerator<Buffer[]> {
  let batches = 0;
  for await (const entries of mergeSorted(runs.map((run) => run.leaves(Buffer.alloc(0))))) {
    yield entries;
    if (++batches % 16 === 0) await setImmediate();
  }
}

const valueKey = (hash: string) => keys.valuePrefix(hash).toString("latin1");

/** The locators of the values that neither `usedElsewhere` nor a piece that stays refers to. */
async function unusedValues(archive: Archive, bookGaps: Gaps, usedElsewhere: Iterable<string>): Promise<Buffer[]> {
  if (archive.sections.values.size === 0) return [];
  const used = new Set(Array.from(usedElsewhere, valueKey));
  // A piece's two records name the same values, and its book record is the shorter.
  for await (const records of archive.sections.book.records()) {
    for (const { address, record } of records) {
      if (!bookGaps.has(address)) for (const [, hash] of headingOf(record).uses) used.add(valueKey(hash));
    }
  }
  const unused: Buffer[] = [];
  for await (const entries of entriesIn(archive)) {
    for (const entry of entries) {
      const { values } = keys.recordsIn(entry);
      if (values && !used.has(entry.toString("latin1", 0, keys.prefixBytes))) unused.push(Buffer.from(values));
    }
  }
  return unused;
}

/** Writes the archive without these streams, and without the values that are no longer used. The old one stays as it was. */
export async function archiveWithout(
  folder: Folder,
  archive: Archive,
  streams: readonly string[],
  usedElsewhere: Iterable<string>,
): Promise<Archive> {
  const gone: Buffer[] = [];
  for await (const found of readEach(streams, (stream) => archive.entriesOf(stream))) {
    for (const entry of found.flat()) gone.push(Buffer.from(entry));
  }
  const book = new Gaps(gone.map(keys.bookLocatorIn));
  const unused = await unusedValues(archive, book, usedElsewhere);
  if (gone.length + unused.length === 0) return archive;
  const gaps = { archive: new Gaps(gone.map(keys.locatorIn)), book, values: new Gaps(unused) };

  const moved = (old: Buffer) => {
    const entry = Buffer.from(old);
    gaps[keys.sectionOf(entry)].move(keys.locatorIn(entry));
    if (keys.recordsIn(entry).book) book.move(keys.bookLocatorIn(entry));
    return entry;
  };
  async function* kept(): AsyncGenerator<Buffer[]> {
    for await (const entries of entriesIn(archive)) {
      yield entries.filter((entry) => !gaps[keys.sectionOf(entry)].has(addressOf(keys.locatorIn(entry)))).map(moved);
    }
  }
  const cut = (name: keyof typeof gaps) => archive.sections[name].without(folder, gaps[name]);
  const sections = { archive: await cut("archive"), book: await cut("book"), values: await cut("values") };
  const isEmpty = sections.book.size + sections.values.size === 0;
  return new Archive(sections, isEmpty ? [] : [await writeRun(folder, kept())], archive.pieces - gone.length);
}
