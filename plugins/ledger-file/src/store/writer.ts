import type { Append, AppendResult, LedgerStore } from "@docket-agent/core";
import { checkAppend, checkRewrites, sizeOf } from "@docket-agent/kit/append-rules";
import { stopped } from "../faults.js";
import type { Folder } from "../files/folder.js";
import { lockName } from "../files/layout.js";
import type { Manifest } from "../format/manifest.js";
import type { Settings } from "../settings.js";
import { Checkpointer } from "./checkpoint.js";
import { Claims } from "./claims.js";
import { CommitQueue } from "./commit-queue.js";
import { Contents } from "./contents.js";
import { decide } from "./group.js";
import { Guard } from "./guard.js";
import { Journal } from "./journal.js";
import { readsOf } from "./reader.js";
import { requireIntact, takeSnapshot } from "./snapshot.js";

export async function openWriter(folder: Folder, settings: Settings): Promise<LedgerStore> {
  const lockFile = await folder.open(lockName, "write").catch(async (thrown) => {
    // Any other fault of the ledger makes a more useful message than the missing lock file.
    requireIntact(folder, await takeSnapshot(folder, "read"));
    throw thrown;
  });
  await folder.checkLocksHold();
  const lock = await folder.lock(lockFile);
  const snapshot = requireIntact(folder, await takeSnapshot(folder, "write", [lock]));
  const contents = await Contents.load(snapshot);
  // Every check has passed, so from here on the ledger may be written to.
  const journal = await Journal.recover(folder, lock, snapshot, settings).catch((thrown) => {
    throw stopped(folder.root, thrown);
  });
  return writableStore(folder, snapshot.manifest, contents, journal, settings);
}

async function writableStore(
  folder: Folder,
  manifest: Manifest,
  contents: Contents,
  journal: Journal,
  { limits, warn }: Settings,
): Promise<LedgerStore> {
  const { table } = contents;
  const guard = new Guard(folder.root);
  const claims = new Claims();
  const queue = new CommitQueue(commit);
  const checkpointer = new Checkpointer({ folder, contents, journal, queue, guard, limits }, manifest);
  /** The checkpoint or other maintenance under way. It never rejects. */
  let maintenance: Promise<void> | undefined;
  let closing: Promise<void> | undefined;
  let wrote = false;
  /** Appends to the streams that are being rewritten wait, so that a busy stream does not undo the work. */
  let rewriting: ReadonlySet<string> | undefined;

  async function commit(appends: readonly Append[]): Promise<readonly AppendResult[]> {
    try {
      const group = await decide(contents, appends);
      guard.checkWritable();
      if (group.changes.length === 0) return group.results;
      table.applyFrame(await journal.append(group, maintenance !== undefined), group.changes);
      wrote = true;
      if (maintenance) queue.hold(table.tail.bytes >= limits.backlogBytes);
      else checkpointIfDue();
      return group.results;
    } catch (thrown) {
      throw guard.stop(thrown);
    }
  }

  function startMaintenance(work: () => Promise<void>, report = warn): Promise<void> {
    maintenance = work()
      .catch((thrown) => report(guard.stop(thrown).message))
      .then(() => {
        maintenance = undefined;
        queue.hold(false);
        checkpointIfDue();
      });
    return maintenance;
  }

  function checkpointIfDue(): void {
    if (!guard.failure && table.tail.bytes >= limits.checkpointBytes) startMaintenance(() => checkpointer.checkpoint());
  }

  /** Runs when no other maintenance does. A failure is thrown to the caller, so it is not logged too. */
  async function maintain(work: () => Promise<void>): Promise<void> {
    while (maintenance) await maintenance;
    guard.checkOpen();
    guard.checkWritable();
    await startMaintenance(work, () => {});
    guard.checkWritable();
  }

  async function close(): Promise<void> {
    guard.closed = true;
    while (queue.busy ?? maintenance) await (queue.busy ?? maintenance);
    // Every commit is already durable, so a failure from here on is logged and not thrown.
    if (wrote && !guard.failure) {
      const due = table.tail.bytes >= limits.closingBytes;
      await startMaintenance(() => (due ? checkpointer.checkpoint() : journal.log.flushSyncMarker()));
    }
    await guard.readsSoFar();
    await folder.close();
  }

  // A crash may have left files with what a rewrite removed.
  if (manifest.removed !== undefined) await checkpointer.removeUnused();
  await checkpointer.closeUnused();
  return {
    ...readsOf(contents, guard),
    async append(append) {
      checkAppend(append);
      while (rewriting?.has(append.stream)) await maintenance;
      guard.checkOpen();
      guard.checkWritable();
      if (append.claim && !claims.holds(append.claim, append.stream)) return "fenced";
      return queue.add(append, sizeOf(append));
    },
    async claim(stream) {
      guard.checkOpen();
      guard.checkWritable();
      return claims.take(stream);
    },
    release: async (claim) => claims.release(claim),
    async rewrite(rewrites, { scrub = false } = {}) {
      checkRewrites(rewrites);
      let result: "committed" | "conflict" = "committed";
      await maintain(async () => {
        rewriting = new Set(rewrites.map(({ head }) => head.stream));
        try {
          if (rewrites.length > 0) result = await checkpointer.rewrite(rewrites);
          if (result === "committed") await checkpointer.finishRemoving(scrub);
        } finally {
          rewriting = undefined;
        }
      });
      return result;
    },
    compact: () => maintain(() => checkpointer.checkpoint().then(() => checkpointer.resetMode())),
    close() {
      closing ??= close();
      return closing;
    },
  };
}
