import { firstFew } from "@docket-agent/kit/first-few";
import { headingOf } from "../format/change.js";
import { streamListOf } from "../format/frame.js";
import { recordTypes, survivingRecords, typeOf } from "../format/record.js";

/** For a message: the streams whose records are broken in the frame at `at`, as far as its stream list shows. */
export function ownersOfDamage(log: Buffer, at: number): string {
  const intact = new Set<string>();
  for (const { record } of survivingRecords(log.subarray(at))) {
    if (typeOf(record) === recordTypes.change) {
      const { stream, from, halves } = headingOf(record);
      intact.add(`${stream} ${from + halves.length}`);
    } else if (typeOf(record) === recordTypes.streamList) {
      const [, ...listed] = streamListOf(record);
      return inRecordsOf(listed.filter(([stream, , revision]) => !intact.has(`${stream} ${revision}`)).map(([s]) => s));
    }
  }
  return "";
}

export function inRecordsOf(streams: readonly string[]): string {
  const names = [...new Set(streams)];
  if (names.length === 0) return "";
  return ` (in the record of ${firstFew(names, 3)})`;
}
