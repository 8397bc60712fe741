import { damaged } from "../faults.js";
import type { OpenFile } from "../files/open-file.js";
import { sha256 } from "../format/digest.js";

/** Where some bytes are and what they must be: an address, a length and the first half of their SHA-256. */
export const locatorBytes = 26;

export function locatorOf(address: number, bytes: Buffer): Buffer {
  const locator = Buffer.allocUnsafe(locatorBytes);
  locator.writeUIntBE(address, 0, 6);
  locator.writeUInt32BE(bytes.length, 6);
  sha256(bytes).copy(locator, 10);
  return locator;
}

export const addressOf = (locator: Buffer): number => locator.readUIntBE(0, 6);
export const lengthOf = (locator: Buffer): number => locator.readUInt32BE(6);
export const matches = (locator: Buffer, bytes: Buffer): boolean =>
  sha256(bytes).compare(locator, 10, locatorBytes, 0, 16) === 0;

/** `start` is the address of the file's first byte, and `what` names the bytes in a refusal. */
export async function readLocated(file: OpenFile, start: number, locator: Buffer, what: string): Promise<Buffer> {
  const offset = addressOf(locator) - start;
  const bytes = await file.read(offset, lengthOf(locator));
  if (!matches(locator, bytes)) throw damaged(file, `${what} at byte ${offset} does not have the hash that was saved`);
  return bytes;
}
