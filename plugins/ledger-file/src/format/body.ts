import { promisify } from "node:util";
import { deflateRaw, deflateRawSync, inflateRawSync } from "node:zlib";

/** A record's text starts with a letter that says how it is kept. */
export const plainMark = "t";
const deflatedMark = "z";

const deflateInPool = promisify(deflateRaw);
/** Below this, deflating saves less than it costs. */
const minDeflateBytes = 1024;
/** Above this, deflating would hold up the event loop. */
const maxInlineBytes = 128 * 1024;

export async function packBody(text: string): Promise<{ mark: string; body: Buffer }> {
  const plain = Buffer.from(text);
  if (plain.length < minDeflateBytes) return { mark: plainMark, body: plain };
  // Most of the time for a small text goes into clearing zlib's tables, so they are sized to the text.
  const windowBits = Math.min(15, Math.ceil(Math.log2(plain.length)));
  const options = { level: 1, windowBits, memLevel: windowBits - 7, chunkSize: Math.min(plain.length >> 1, 1 << 20) };
  const body = plain.length > maxInlineBytes ? await deflateInPool(plain, options) : deflateRawSync(plain, options);
  return { mark: deflatedMark, body };
}

/** The text whose mark is at `at`. */
export function unpackBody(record: Buffer, at: number): string {
  const deflated = record[at] === deflatedMark.charCodeAt(0);
  return deflated ? inflateRawSync(record.subarray(at + 1)).toString() : record.toString("utf8", at + 1);
}
