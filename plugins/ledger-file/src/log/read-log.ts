import { damaged, type Place } from "../faults.js";
import type { OpenFile } from "../files/open-file.js";
import { type FrameHeader, frameHeaderAt, frameHeaders, isWhole, type Link } from "../format/frame.js";
import { type LogIdentity, logHeaderBytes, witnessOf } from "../format/witness.js";
import { ownersOfDamage } from "./damage.js";

export interface LogContent {
  readonly identity: LogIdentity;
  readonly bytes: Buffer;
  readonly frames: readonly FrameHeader[];
  readonly last: Link;
  /** Where the last good frame ends. */
  readonly end: number;
  readonly witness: { readonly offset: number; readonly slot: number };
  /** Bad bytes from `end` on, which no commit was acknowledged for. */
  readonly torn: Buffer;
}

/** Reads the header first, so that beside a writer the witness is never ahead of the frames. */
export async function logBytes(file: OpenFile): Promise<Buffer> {
  const header = await file.read(0, logHeaderBytes);
  const bytes = await file.read(0, file.handle.status().size);
  header.copy(bytes);
  return bytes;
}

function withoutPadding(bytes: Buffer): Buffer {
  const zeros = Buffer.alloc(4096);
  let end = bytes.length;
  while (end >= zeros.length && zeros.compare(bytes, end - zeros.length, end) === 0) end -= zeros.length;
  while (end > 0 && bytes[end - 1] === 0) end--;
  return bytes.subarray(0, end);
}

/**
 * Follows the chain from `previous`, or from the log's own first frame when the link before it is not known.
 *
 * | Found                                   | Meaning                          | Result  |
 * |-----------------------------------------|----------------------------------|---------|
 * | no whole witness, or another log's      | damage: only one slot can tear   | refused |
 * | the chain ends before the witness       | an acknowledged commit is gone   | refused |
 * | a bad frame, then a good one            | damage: frames are synced singly | refused |
 * | good frames past the witness            | perhaps acknowledged             | kept    |
 * | bad bytes past the witness              | a write that was cut off         | `torn`  |
 */
export function parseLog(place: Place, bytes: Buffer, identity: LogIdentity, previous?: Link): LogContent {
  const witness = witnessOf(bytes);
  if (bytes.length < logHeaderBytes) throw damaged(place, `its size is ${bytes.length} bytes, less than its header`);
  if (!witness) throw damaged(place, "neither witness in its header is whole");
  if (witness.id !== identity.id || witness.number !== identity.number) {
    throw damaged(place, `it is log ${witness.number} of ledger ${witness.id}, and this is ledger ${identity.id}`);
  }

  const frames: FrameHeader[] = [];
  let last = previous;
  let end = logHeaderBytes;
  for (let frame = frameHeaderAt(bytes, end); frame && isWhole(bytes, frame); frame = frameHeaderAt(bytes, end)) {
    if (last && (frame.sequence !== last.sequence + 1 || !frame.previous.equals(last.hash))) {
      throw damaged(place, `frame ${frame.sequence} at byte ${end} does not follow from frame ${last.sequence}`);
    }
    frames.push(frame);
    last = frame;
    end = frame.end;
  }
  last ??= witness;

  const broken = (sign: string) =>
    damaged(place, `its chain of frames breaks at byte ${end}${ownersOfDamage(bytes, end)}, ${sign}`);
  if (end < witness.offset) throw broken(`and commits were acknowledged up to byte ${witness.offset}`);
  const witnessed = frames.findLast((frame) => frame.end === witness.offset);
  if (witness.offset > logHeaderBytes && !witnessed?.hash.equals(witness.hash)) {
    throw damaged(place, `its frames are not those that its witness saw up to byte ${witness.offset}`);
  }
  const torn = withoutPadding(bytes.subarray(end));
  for (const frame of torn.length > 0 ? frameHeaders(bytes, end) : []) {
    if (frame.sequence > last.sequence && isWhole(bytes, frame)) throw broken("and a good frame follows");
  }
  // A copy, or the link would keep the whole log in memory.
  return {
    identity,
    bytes,
    frames,
    last: { sequence: last.sequence, hash: Buffer.from(last.hash) },
    end,
    witness,
    torn,
  };
}
