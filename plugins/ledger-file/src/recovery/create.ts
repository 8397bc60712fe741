import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { failure } from "../faults.js";
import { type Disk, errnoOf, tolerate } from "../files/disk.js";
import type { Folder } from "../files/folder.js";
import { lockName } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import { sha256 } from "../format/digest.js";
import { nothingArchived, swapManifest } from "../format/manifest.js";
import { createLog } from "../log/log-writer.js";

/** Makes a directory and any missing parents, durably. Those that exist are neither checked nor changed. */
export async function makeDirectories(disk: Disk, path: string): Promise<void> {
  if (await disk.status(path).catch(tolerate("ENOENT"))) return;
  await makeDirectories(disk, dirname(path));
  await disk.makeDirectory(path).catch(tolerate("EEXIST"));
  // A parent that we may write to and not read cannot be synced.
  const parent = await disk.open(await disk.realPath(dirname(path)), "read").catch(tolerate("EACCES"));
  await parent?.sync().finally(() => parent.close());
}

/** Makes the lock file, which only one of several processes can. */
export async function createLock(folder: Folder): Promise<OpenFile> {
  const lock = await folder.lock(await folder.open(lockName, "create"));
  await lock.handle.sync();
  return lock;
}

/** Takes an absent or empty folder for a new ledger. `advice` goes into the error for one that is not empty. */
export async function claimEmptyFolder(folder: Folder, advice: string, isForWriting = false): Promise<void> {
  const { disk, root } = folder;
  const exists = (name: string) =>
    failure("ledger_exists", `${root} is not empty: it holds ${name}. Nothing was changed.\n${advice}`);
  await makeDirectories(disk, root);
  const [first] = (await disk.list(root).catch(() => [])).sort();
  if (first !== undefined) throw exists(first);
  await folder.list(".");
  if (isForWriting) await folder.checkLocksHold();
  await createLock(folder).catch((thrown) => {
    throw errnoOf(thrown) === "EEXIST" ? exists(lockName) : thrown;
  });
}

export async function create(folder: Folder): Promise<void> {
  await claimEmptyFolder(
    folder,
    "If it is a ledger, use it as it is. Otherwise set `ledger.path` to a folder of its own.",
    true,
  );
  const id = randomBytes(16).toString("hex");
  const hash = sha256(id);
  await createLog(folder, { id, number: 1 }, { sequence: 0, hash });
  const checkpoint = { sequence: 0, hash: hash.toString("hex") };
  await swapManifest(folder, { id, checkpoint, streams: 0, logs: [1], active: [], archived: nothingArchived });
}
