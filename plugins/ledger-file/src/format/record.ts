import { crc32 } from "node:zlib";

/**
 * Logs, partitions, pages, archives and value files all hold records: magic bytes, a type, a length, a CRC-32 and
 * the payload. Hashes decide whether data is trusted. The magic bytes and the CRC let a repair find the intact records
 * in a file whose hash is wrong.
 */
export const recordTypes = {
  change: 0x43,
  value: 0x56,
  streamList: 0x52,
  execution: 0x45,
  book: 0x42,
  removed: 0x58,
} as const;
export type RecordType = (typeof recordTypes)[keyof typeof recordTypes];

export const recordHeaderBytes = 12;
/** 0xff is in no UTF-8 text, so no event can be mistaken for a record. */
const magic = Buffer.from([0xff, 0x44, 0x4b]);

export const typeOf = (record: Buffer): number => record.readUInt8(3);
export const payloadOf = (record: Buffer): Buffer => record.subarray(recordHeaderBytes);

const endOfRecord = (bytes: Buffer, at: number): number => at + recordHeaderBytes + bytes.readUInt32BE(at + 4);

/** A record whose payload is `text` and then `body`. */
export function recordOf(type: RecordType, text: string, body?: Buffer): Buffer {
  const textBytes = Buffer.byteLength(text);
  const payloadBytes = textBytes + (body?.length ?? 0);
  const record = Buffer.allocUnsafe(recordHeaderBytes + payloadBytes);
  record.write(text, recordHeaderBytes);
  body?.copy(record, recordHeaderBytes + textBytes);
  record.set(magic);
  record.writeUInt8(type, 3);
  record.writeUInt32BE(payloadBytes, 4);
  record.writeUInt32BE(crc32(payloadOf(record), type), 8);
  return record;
}

/** Splits bytes whose hash has been verified. */
export function splitRecords(bytes: Buffer): Buffer[] {
  const records: Buffer[] = [];
  for (let at = 0; at < bytes.length; at = endOfRecord(bytes, at))
    records.push(bytes.subarray(at, endOfRecord(bytes, at)));
  return records;
}

/** The same for a file that may not fit in memory: the records that end in each chunk. */
export async function* recordsOfFile(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer[]> {
  let rest = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([rest, chunk]);
    let end = 0;
    while (end + recordHeaderBytes <= bytes.length && endOfRecord(bytes, end) <= bytes.length)
      end = endOfRecord(bytes, end);
    yield splitRecords(bytes.subarray(0, end));
    rest = bytes.subarray(end);
  }
}

/** The intact records among bytes that may be damaged anywhere. */
export function* survivingRecords(bytes: Buffer): Generator<{ at: number; record: Buffer }> {
  let at = bytes.indexOf(magic);
  while (at >= 0 && at + recordHeaderBytes <= bytes.length) {
    const end = endOfRecord(bytes, at);
    const record = bytes.subarray(at, end);
    const isIntact =
      end <= bytes.length &&
      record.length > recordHeaderBytes &&
      crc32(payloadOf(record), typeOf(record)) === record.readUInt32BE(8);
    if (isIntact) yield { at, record };
    at = bytes.indexOf(magic, isIntact ? end : at + 1);
  }
}
