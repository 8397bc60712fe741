import type { LargeValue } from "@docket-agent/core";
import type { Arena } from "./arena.js";
import { type Change, changeText, endOf } from "./change.js";
import { sha256 } from "./digest.js";
import { endOfRecord, payloadOf, type RecordType, recordHeaderBytes, recordTypes, sealRecord } from "./record.js";
import { valueText } from "./value.js";

/** A point in the chain: a frame's number, from 1, and its hash. */
export interface Link {
  readonly sequence: number;
  readonly hash: Buffer;
}

/** What a frame's header claims. */
export interface FrameHeader extends Link {
  readonly previous: Buffer;
  readonly recordsAt: number;
  readonly rosterAt: number;
  readonly end: number;
}

/** A frame's last record names its streams again, so that a repair knows whose record it cannot read. */
export type Roster = [sequence: number, ...[stream: string, ordinal: number, revision: number][]];

/** The hash covers all that follows it. */
const field = { hash: 4, length: 36, rosterAt: 40, sequence: 44, previous: 50, records: 82 };
const marker = Buffer.from([0xff, 0x44, 0x4c, 0x46]);

/** Writes a frame past the end of the arena, and leaves its length as it is. */
export function encodeFrame(
  arena: Arena,
  last: Link,
  changes: readonly Change[],
  values: Iterable<LargeValue>,
): { bytes: Buffer; link: Link } {
  const sequence = last.sequence + 1;
  const payloads: [RecordType, string][] = [];
  for (const value of values) payloads.push([recordTypes.value, valueText(value)]);
  let roster = `[${sequence}`;
  for (const change of changes) {
    payloads.push([recordTypes.change, changeText(change)]);
    roster += `,["${change.stream}",${change.ordinal},${endOf(change)}]`;
  }
  payloads.push([recordTypes.roster, `${roster}]`]);

  // A UTF-16 unit takes at most three bytes.
  const room = payloads.reduce((sum, [, text]) => sum + recordHeaderBytes + 3 * text.length, field.records);
  const bytes = arena.reserve(room).subarray(arena.length);
  let at = field.records;
  for (const [type, text] of payloads) {
    if (type === recordTypes.roster) bytes.writeUInt32BE(at, field.rosterAt);
    at = sealRecord(bytes, at, type, bytes.write(text, at + recordHeaderBytes));
  }
  bytes.set(marker);
  bytes.writeUInt32BE(at, field.length);
  bytes.writeUIntBE(sequence, field.sequence, 6);
  bytes.set(last.hash, field.previous);
  const hash = sha256(bytes.subarray(field.length, at));
  bytes.set(hash, field.hash);
  return { bytes: bytes.subarray(0, at), link: { sequence, hash } };
}

export function frameHeaderAt(log: Buffer, at: number): FrameHeader | undefined {
  if (at + field.records > log.length || log.readUInt32BE(at) !== marker.readUInt32BE(0)) return undefined;
  return {
    hash: log.subarray(at + field.hash, at + field.length),
    sequence: log.readUIntBE(at + field.sequence, 6),
    previous: log.subarray(at + field.previous, at + field.records),
    recordsAt: at + field.records,
    rosterAt: at + log.readUInt32BE(at + field.rosterAt),
    end: at + log.readUInt32BE(at + field.length),
  };
}

export function isWhole(log: Buffer, { recordsAt, end, hash }: FrameHeader): boolean {
  const covered = log.subarray(recordsAt - field.records + field.length, end);
  return end > recordsAt && end <= log.length && sha256(covered).equals(hash);
}

/** Everything from `from` on that looks like a frame's header. */
export function* frameHeaders(log: Buffer, from: number): Generator<FrameHeader> {
  for (let at = log.indexOf(marker, from); at >= 0; at = log.indexOf(marker, at + 1)) {
    const header = frameHeaderAt(log, at);
    if (header) yield header;
  }
}

/** Where each record of the frame at `at` starts, but for the roster. */
export function recordOffsets(log: Buffer, at: number): number[] {
  const offsets: number[] = [];
  const end = at + log.readUInt32BE(at + field.rosterAt);
  for (let offset = at + field.records; offset < end; offset = endOfRecord(log, offset)) offsets.push(offset);
  return offsets;
}

export const rosterOf = (record: Buffer): Roster => JSON.parse(payloadOf(record).toString());
