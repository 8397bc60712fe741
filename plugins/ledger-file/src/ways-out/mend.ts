import { Archive } from "../archive/archive.js";
import { recordsIn } from "../archive/keys.js";
import { addressOf, lengthOf, matches } from "../archive/locator.js";
import { Run } from "../archive/run.js";
import { tolerate } from "../files/disk.js";
import type { Folder } from "../files/folder.js";
import { frameHeaders, isWhole } from "../format/frame.js";
import type { Manifest } from "../format/manifest.js";
import { logHeaderBytes, witnessOf } from "../format/witness.js";
import type { LogContent } from "../log/read-log.js";
import type { WholeSnapshot } from "../store/snapshot.js";
import { sealedLog } from "./backup.js";

/**
 * Lays the backup's frames over what is left of a log. The log's own witness and its later frames stay, so a newer
 * commit is either kept or still known to be lost. Undefined when the two logs hold different histories.
 */
export function mendLog(remains: Buffer, saved: LogContent): { bytes: Buffer; witnessed: boolean } | undefined {
  const witness = witnessOf(remains);
  if (witness && (witness.id !== saved.identity.id || witness.number !== saved.identity.number)) {
    return { bytes: sealedLog(saved), witnessed: false };
  }
  const hashes = new Map(saved.frames.map(({ sequence, hash }) => [sequence, hash]));
  for (const frame of frameHeaders(remains, logHeaderBytes)) {
    if (hashes.get(frame.sequence)?.equals(frame.hash) === false && isWhole(remains, frame)) return undefined;
  }
  const bytes = Buffer.concat([remains], Math.max(remains.length, saved.end));
  const start = witness ? logHeaderBytes : 0;
  sealedLog(saved).copy(bytes, start, start);
  return { bytes, witnessed: witness !== undefined };
}

/**
 * A file that was merged after the backup is not in it by name, though its older records are, at the same addresses.
 * This takes each from the backup where the ledger's own index vouches for it. Undefined for a file of another kind.
 */
export async function mendShelfFile(
  folder: Folder,
  { archived }: Manifest,
  name: string,
  remains: Buffer,
  backup: WholeSnapshot,
): Promise<Buffer | undefined> {
  const shelf = (["archive", "book", "values"] as const).find((each) => name.startsWith(`${each}/`));
  const refs = shelf ? archived[shelf] : [];
  const position = refs.findIndex(({ hash }) => name.endsWith(hash));
  const ref = refs[position];
  if (!shelf || !ref) return undefined;

  const start = refs.slice(0, position).reduce((sum, { size }) => sum + size, 0);
  const saved = Archive.of(backup.manifest.archived, backup.fileOf).shelves[shelf];
  const bytes = Buffer.concat([remains], ref.size);
  let mended = false;
  const mend = async (locator: Buffer | undefined) => {
    if (!locator || addressOf(locator) < start || addressOf(locator) >= Math.min(start + ref.size, saved.size)) return;
    const offset = addressOf(locator) - start;
    if (matches(locator, bytes.subarray(offset, offset + lengthOf(locator)))) return;
    const record = await saved.read(locator, "a record").catch(tolerate("ledger_damaged"));
    if (record?.copy(bytes, offset)) mended = true;
  };
  for (const run of archived.index) {
    const walk = folder.with(`index/${run.hash}`, async (file) => {
      for await (const entries of new Run(run, file).leaves(Buffer.alloc(0))) {
        for (const entry of entries) await mend(recordsIn(entry)[shelf]);
      }
    });
    await walk.catch(tolerate("ledger_missing", "ledger_damaged"));
  }
  return mended || remains.length > ref.size ? bytes : undefined;
}
