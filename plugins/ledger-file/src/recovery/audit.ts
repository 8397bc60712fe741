import type { LedgerAudit } from "@docket-agent/core";
import { missing, type Refusal } from "../faults.js";
import { tolerate } from "../files/disk.js";
import type { Folder } from "../files/folder.js";
import { asideFolder, hashOf, isLedgerFile, lockName, logNumberOf, manifestName } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import { streamListOf } from "../format/frame.js";
import { encodeManifest, namesOf } from "../format/manifest.js";
import { syncMarkerOf } from "../format/sync-marker.js";
import { logBytes, parseLog } from "../log/read-log.js";
import { addTo, holdsLedger, type Snapshot, takeSnapshot } from "../store/snapshot.js";

/** Without a manifest, a file can still be checked against the hash in its name, and a log against its own header. */
async function verifyAlone(file: OpenFile): Promise<void> {
  const number = logNumberOf(file.name);
  if (hashOf(file.name)) await file.verify();
  if (number === undefined) return;
  const bytes = await logBytes(file);
  parseLog(file, bytes, { id: syncMarkerOf(bytes)?.id ?? "", number });
}

/** Takes a snapshot and checks every byte of every file, so that it lists every fault. */
export async function examine(folder: Folder, held: OpenFile[] = []): Promise<Snapshot> {
  const snapshot = await takeSnapshot(folder, "read", held);
  const faults = [...snapshot.faults];
  const files = new Map(snapshot.files);
  for (const file of files.values()) if (hashOf(file.name)) await file.verify().catch(addTo(faults));
  if (!snapshot.manifest && holdsLedger(snapshot.present)) {
    if (!snapshot.present.includes(lockName)) faults.push(missing(folder.place(lockName)));
    // Files of a later format may follow other rules.
    const known = faults.some(({ code }) => code === "ledger_too_new") ? [] : snapshot.present;
    for (const name of known.filter((each) => isLedgerFile(each) || each === lockName)) {
      const file = await folder.open(name).catch(addTo(faults));
      if (!file) continue;
      files.set(name, file);
      await verifyAlone(file).catch(addTo(faults));
    }
  }
  return { ...snapshot, files, faults };
}

/** The first line of a refusal, less its opening words. */
export const findingOf = ({ message }: Refusal): string => message.replace(/^Ledger refused: (.*)[\s\S]*$/, "$1");

function streamsIn({ manifest, logs }: Snapshot): number {
  let streams = manifest?.streams ?? 0;
  for (const { bytes, frames } of logs) {
    for (const { streamListAt, end } of frames) {
      const [, ...listed] = streamListOf(bytes.subarray(streamListAt, end));
      for (const [, ordinal] of listed) streams = Math.max(streams, ordinal);
    }
  }
  return streams - (manifest?.removed ?? 0);
}

async function notesOn(folder: Folder, { manifest, present, logs }: Snapshot): Promise<string[]> {
  const notes = logs
    .filter(({ torn }) => torn.length > 0)
    .map(
      ({ file, torn }) =>
        `${file.name} ends in ${torn.length} bytes that no acknowledged commit is in: a write that is under way or ` +
        "was cut off. The next writer sets them aside.",
    );
  if (!manifest) return notes;
  const named = namesOf(manifest).add(manifestName).add(lockName);
  for (const name of present.filter((each) => !named.has(each))) {
    const faults: Refusal[] = [];
    const opened = folder.with(name, async () => true).catch(tolerate("ledger_missing"));
    if (!(await opened.catch(addTo(faults))) && faults.length === 0) continue;
    if (name.startsWith(`${asideFolder}/`)) notes.push(`${name} holds bytes that were set aside. It may be deleted.`);
    else if (isLedgerFile(name)) notes.push(`${name} is not in use. The next checkpoint or \`compact\` deletes it.`);
    else notes.push(`${name} is no part of the ledger, and is left alone.`);
    notes.push(...faults.map(findingOf));
  }
  return notes;
}

export async function auditOf(folder: Folder, snapshot: Snapshot): Promise<LedgerAudit> {
  const { manifest, files, present, faults } = snapshot;
  const counted = manifest ? namesOf(manifest).add(manifestName).add(lockName) : new Set(present);
  const absent = faults.filter(({ code, file }) => code === "ledger_missing" && counted.has(file));
  return {
    files: counted.size - absent.length,
    bytes: [...files.values()].reduce((sum, { size }) => sum + size, manifest ? encodeManifest(manifest).length : 0),
    streams: streamsIn(snapshot),
    faults: faults.map(({ code, file, message }) => ({ code, file, message })),
    notes: await notesOn(folder, snapshot),
  };
}

/** A fault that neither a restore nor a repair may work around, since no data is at fault. */
export const blockingFaultIn = ({ faults }: Snapshot): Refusal | undefined =>
  faults.find(({ code }) => code === "ledger_unsafe" || code === "ledger_too_new");

/** Examines the ledger with the writer's lock held, if the lock file is there. */
export async function examineLocked(folder: Folder): Promise<{ snapshot: Snapshot; held: OpenFile[] }> {
  const lock = await folder.open(lockName, "write").catch(tolerate("ledger_missing"));
  if (lock) await folder.checkLocksHold();
  const held = lock ? [await folder.lock(lock)] : [];
  return { snapshot: await examine(folder, held), held };
}
