import type { Folder } from "../files/folder.js";
import { logName } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import type { Link } from "../format/frame.js";
import { encodeWitness, type LogIdentity, logHeader, logHeaderBytes, slotBytes } from "../format/witness.js";
import type { LogContent } from "./read-log.js";

const minGrowthBytes = 32 * 1024;
const zeros = Buffer.alloc(1024 * 1024);

/** The name of the new log is durable once the folder is settled. */
export function createLog(folder: Folder, identity: LogIdentity, last: Link): Promise<void> {
  return folder.replace(logName(identity.number), [logHeader({ ...identity, ...last, offset: logHeaderBytes })]);
}

/** Appends to one log. After any failure it must not be used again. */
export class LogWriter {
  #size: number;
  #end: number;
  /** The slot of the newest witness. The next goes into the other. */
  #slot: number;
  #witnessSynced = true;

  constructor(
    readonly file: OpenFile,
    readonly identity: LogIdentity,
    content?: LogContent,
  ) {
    this.#size = file.size;
    this.#end = content?.end ?? logHeaderBytes;
    this.#slot = content?.witness.slot ?? 0;
  }

  /** Finishes what a crash left. Returns where the torn bytes now are, if there were any. */
  async recover(folder: Folder, { bytes, witness, end, torn, last }: LogContent): Promise<string | undefined> {
    if (end === witness.offset && torn.length === 0) return undefined;
    const aside = torn.length > 0 ? await folder.setAside(this.file.name, torn) : undefined;
    // After a failed sync the kernel may show frames that it will never write out, so they are written again.
    const rest = Buffer.concat([bytes.subarray(witness.offset, end), Buffer.alloc(torn.length)]);
    await this.file.handle.write(rest, witness.offset);
    await this.file.handle.syncData();
    this.witness(last);
    await this.syncWitness();
    return aside;
  }

  /** The caller syncs the file next, and only then calls `witness`. */
  write(frame: Buffer): void {
    this.file.handle.writeNow(frame, this.#end);
    this.#end += frame.length;
    if (this.#end <= this.#size) return;
    // A sync into space that is already written has no metadata to save.
    const padding = zeros.subarray(0, Math.max(minGrowthBytes, this.#end >> 1));
    this.file.handle.writeNow(padding, this.#end);
    this.#size = this.#end + padding.length;
  }

  /** Not synced here: the next frame's sync carries it. */
  witness({ sequence, hash }: Link): void {
    const { id, number } = this.identity;
    this.#slot = 1 - this.#slot;
    this.file.handle.writeNow(encodeWitness({ id, number, sequence, hash, offset: this.#end }), this.#slot * slotBytes);
    this.#witnessSynced = false;
  }

  async syncWitness(): Promise<void> {
    if (!this.#witnessSynced) await this.file.handle.syncData();
    this.#witnessSynced = true;
  }
}
