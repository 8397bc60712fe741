import { sha256 } from "./digest.js";
import type { ChainLink } from "./frame.js";

/** Ties a log to its ledger and its name, so that another log put in its place is noticed. */
export interface LogIdentity {
  readonly id: string;
  readonly number: number;
}

/**
 * Kept in a log's header. It says that the log was synced up to `offset`, where the frame of this sequence and
 * hash ends. That tells a torn write, which lies past it, from damage to an acknowledged commit, which lies before it.
 */
export interface SyncMarker extends ChainLink, LogIdentity {
  readonly offset: number;
}

/** Each of the two slots has a disk page to itself, so one torn write cannot reach both. */
export const slotBytes = 4096;
export const logHeaderBytes = 2 * slotBytes;

const field = { id: 0, number: 16, sequence: 22, offset: 28, hash: 34, check: 66, end: 98 };

export function encodeSyncMarker({ id, number, sequence, offset, hash }: SyncMarker): Buffer {
  const bytes = Buffer.allocUnsafe(field.end);
  bytes.write(id, field.id, "hex");
  bytes.writeUIntBE(number, field.number, 6);
  bytes.writeUIntBE(sequence, field.sequence, 6);
  bytes.writeUIntBE(offset, field.offset, 6);
  bytes.set(hash, field.hash);
  bytes.set(sha256(bytes.subarray(0, field.check)), field.check);
  return bytes;
}

/** A log's header with the sync marker in both slots. */
export function logHeader(syncMarker: SyncMarker): Buffer {
  const header = Buffer.alloc(logHeaderBytes);
  for (const at of [0, slotBytes]) header.set(encodeSyncMarker(syncMarker), at);
  return header;
}

/** The newest intact sync marker in a log's header, and the slot that it is in. */
export function syncMarkerOf(log: Buffer): (SyncMarker & { readonly slot: number }) | undefined {
  const intact = [0, 1].flatMap((slot) => {
    const bytes = log.subarray(slot * slotBytes, slot * slotBytes + field.end);
    if (!sha256(bytes.subarray(0, field.check)).equals(bytes.subarray(field.check))) return [];
    return {
      slot,
      id: bytes.toString("hex", field.id, field.number),
      number: bytes.readUIntBE(field.number, 6),
      sequence: bytes.readUIntBE(field.sequence, 6),
      offset: bytes.readUIntBE(field.offset, 6),
      hash: bytes.subarray(field.hash, field.check),
    };
  });
  return intact.sort((a, b) => b.offset - a.offset)[0];
}
