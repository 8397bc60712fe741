import { sha256 } from "../format/digest.js";
import { locatorBytes } from "./locator.js";

/**
 * An index entry is a key and two locators. A key is a prefix, which says what is looked for, and the revision
 * that a piece starts at, inverted so that the newest piece comes first. No key is ever written twice.
 */
export const prefixBytes = 20;
export const keyBytes = 24;
export const entryBytes = keyBytes + 2 * locatorBytes;

const tags = { stream: 0x73, order: 0x6f, value: 0x76 };
const kindBytes = 14;
export const maxOrdinal = 2 ** 48 - 1;

function tagged(tag: number, hash: Buffer): Buffer {
  hash[0] = tag;
  return hash.subarray(0, prefixBytes);
}

export const kindOf = (stream: string): string => stream.slice(0, stream.indexOf("/"));

export const streamPrefix = (stream: string): Buffer => tagged(tags.stream, sha256(stream));
export const valuePrefix = (hash: string): Buffer => tagged(tags.value, Buffer.from(hash, "hex"));
export const kindPrefix = (kind: string): Buffer => tagged(tags.order, sha256(kind)).subarray(0, kindBytes);

/** Sorts the streams of one kind newest first. */
export function orderPrefix(kind: Buffer, ordinal: number): Buffer {
  const prefix = Buffer.concat([kind], prefixBytes);
  prefix.writeUIntBE(maxOrdinal - ordinal, kindBytes, 6);
  return prefix;
}

export function entryOf(prefix: Buffer, from: number, record: Buffer, book?: Buffer): Buffer {
  const entry = Buffer.concat([prefix], entryBytes);
  entry.writeUInt32BE(0xffffffff - from, prefixBytes);
  entry.set(record, keyBytes);
  if (book) entry.set(book, keyBytes + locatorBytes);
  return entry;
}

export const compareKeys = (a: Buffer, b: Buffer): number => a.compare(b, 0, keyBytes, 0, keyBytes);

export const startsWith = (entry: Buffer, prefix: Buffer): boolean => prefix.compare(entry, 0, prefix.length) === 0;
export const ordinalIn = (entry: Buffer): number => maxOrdinal - entry.readUIntBE(kindBytes, 6);
export const fromIn = (entry: Buffer): number => 0xffffffff - entry.readUInt32BE(prefixBytes);
/** Of a piece's execution record, a value's record, or the page below in a run. */
export const locatorIn = (entry: Buffer): Buffer => entry.subarray(keyBytes, keyBytes + locatorBytes);
export const bookLocatorIn = (entry: Buffer): Buffer => entry.subarray(keyBytes + locatorBytes, entryBytes);

/**
 * The records that an entry points to. An `order` entry counts for none, since it repeats a `stream` entry's record.
 */
export function recordsIn(entry: Buffer): { archive?: Buffer; book?: Buffer; values?: Buffer } {
  if (entry[0] === tags.value) return { values: locatorIn(entry) };
  return entry[0] === tags.stream ? { archive: locatorIn(entry), book: bookLocatorIn(entry) } : {};
}

/** The section that an entry's first locator points into. */
export const sectionOf = (entry: Buffer): "values" | "archive" => (entry[0] === tags.value ? "values" : "archive");
