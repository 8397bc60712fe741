import { headingOf } from "../format/change.js";
import { rosterOf } from "../format/frame.js";
import { recordTypes, survivingRecords, typeOf } from "../format/record.js";

/** For a message: the streams whose records are broken in the frame at `at`, as far as its roster tells. */
export function ownersOfDamage(log: Buffer, at: number): string {
  const whole = new Set<string>();
  for (const { record } of survivingRecords(log.subarray(at))) {
    if (typeOf(record) === recordTypes.change) {
      const { stream, from, halves } = headingOf(record);
      whole.add(`${stream} ${from + halves.length}`);
    } else if (typeOf(record) === recordTypes.roster) {
      const [, ...listed] = rosterOf(record);
      return inRecordsOf(listed.filter(([stream, , revision]) => !whole.has(`${stream} ${revision}`)).map(([s]) => s));
    }
  }
  return "";
}

export function inRecordsOf(streams: readonly string[]): string {
  const names = [...new Set(streams)];
  if (names.length === 0) return "";
  return ` (in the record of ${names.slice(0, 3).join(", ")}${names.length > 3 ? ` and ${names.length - 3} more` : ""})`;
}
