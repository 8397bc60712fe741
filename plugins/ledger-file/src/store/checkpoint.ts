import type { Rewrite } from "@docket-agent/core";
import type { Folder } from "../files/folder.js";
import { asideFolder, dataFolders, logName, manifestName } from "../files/layout.js";
import type { OpenFile } from "../files/open-file.js";
import { hashedFilesOf, type Manifest, swapManifest } from "../format/manifest.js";
import { createLog, LogWriter } from "../log/log-writer.js";
import type { Limits } from "../settings.js";
import { manifestOf, removeUnusedFiles, writeCheckpointFiles } from "./checkpoint-files.js";
import type { CommitQueue } from "./commit-queue.js";
import type { Contents } from "./contents.js";
import type { Guard } from "./guard.js";
import type { Journal } from "./journal.js";

interface Parts {
  readonly folder: Folder;
  readonly contents: Contents;
  readonly journal: Journal;
  readonly queue: CommitQueue;
  readonly guard: Guard;
  readonly limits: Limits;
}

/** Moves what the log holds into files that never change, while commits go on. One method runs at a time. */
export class Checkpointer {
  #cleanedUp = false;

  constructor(
    readonly parts: Parts,
    private manifest: Manifest,
  ) {}

  async #checkWritable(): Promise<void> {
    await this.parts.journal.checkInPlace();
    this.parts.guard.checkWritable();
  }

  async #swap(manifest: Manifest): Promise<void> {
    await this.#checkWritable();
    await swapManifest(this.parts.folder, manifest);
    this.manifest = manifest;
  }

  async removeUnused(): Promise<void> {
    await this.#checkWritable();
    await removeUnusedFiles(this.parts.folder, this.manifest);
    this.#cleanedUp = true;
  }

  /** The manifest names the new log before any commit goes into it, so that its loss would be noticed. */
  async #addLog(): Promise<LogWriter> {
    const { folder, journal } = this.parts;
    const identity = { id: this.manifest.id, number: journal.log.identity.number + 1 };
    await this.#checkWritable();
    await createLog(folder, identity, journal.last);
    await this.#swap({ ...this.manifest, logs: [...this.manifest.logs, identity.number] });
    return new LogWriter(await folder.open(logName(identity.number), "write"), identity);
  }

  /** With `always`, it starts a new log even if the old one is empty. */
  async checkpoint(always = false): Promise<void> {
    const { folder, contents, journal, queue, guard, limits } = this.parts;
    const { table } = contents;
    // What a failed checkpoint left behind may be taking the space that this one needs.
    if (!this.#cleanedUp) await this.removeUnused();
    if (table.tail.changes.size === 0 && !always) return;

    const log = await this.#addLog();
    const { tail, ended, ...point } = await queue.between(() => {
      guard.checkWritable();
      const ended = journal.log;
      journal.log = log;
      queue.hold(false);
      return { tail: table.freeze(), ended, last: journal.last, streams: table.streams };
    });
    await ended.flushSyncMarker();
    const unsaved = {
      streams: tail.pieces(),
      values: tail.values.values(),
      piecesOf: (stream: string) => table.rows.get(stream)?.pieces ?? [],
    };
    const written = await writeCheckpointFiles(folder, contents, unsaved, limits);
    await this.#swap(
      manifestOf({ ...point, ...log.identity, removed: this.manifest.removed, log: log.identity.number }, written),
    );
    await queue.between(() => {
      table.dropFrozen(tail, written.added);
      contents.pairs = written.pairs;
      contents.archive = written.archive;
    });
    await this.#tidy();
  }

  async #tidy(): Promise<void> {
    await this.parts.guard.readsSoFar();
    await this.removeUnused();
    await this.closeUnused();
  }

  /** One manifest makes all of it happen. Commits wait only while the last files are written. */
  async rewrite(rewrites: readonly Rewrite[]): Promise<"committed" | "conflict"> {
    const { folder, contents, queue, limits } = this.parts;
    const { completeFiles, filesWithout, replacementsFor } = await import("./rewrite-files.js");
    // A restore takes a log that a backup also has for proof that the backup's files are still the ledger's.
    await this.checkpoint(true);
    const replacements = await replacementsFor(contents, rewrites);
    if (!replacements) return "conflict";
    const names = new Set(rewrites.map(({ head }) => head.stream));
    const smaller = await filesWithout(folder, contents, names, limits);

    await queue.between(() => queue.hold(true));
    const hasMoved = [...contents.table.tail.changes.keys()].some((stream) => names.has(stream));
    if (!hasMoved) {
      const { streams, removed: before = 0 } = this.manifest;
      const removed = before + rewrites.length - replacements.length;
      const { pairs, archive, added } = await completeFiles(
        folder,
        contents,
        smaller,
        { replacements, streams, removed },
        limits,
      );
      await this.#swap({
        ...this.manifest,
        removed,
        active: pairs.map(({ ref }) => ref),
        archived: archive.describe(),
      });
      contents.table.replace(names, added);
      contents.pairs = pairs;
      contents.archive = archive;
    }
    queue.hold(false);
    await this.#tidy();
    return hasMoved ? "conflict" : "committed";
  }

  /** Makes sure that no power cut brings back a file that the manifest does not name. */
  async finishRemoving(withAside: boolean): Promise<void> {
    const { folder } = this.parts;
    await this.removeUnused();
    if (withAside) for (const name of (await folder.list(asideFolder)) ?? []) await folder.remove(name);
    const present = (await folder.list(".")) ?? [];
    await folder.syncDirectories(...[...dataFolders, asideFolder].filter((name) => present.includes(name)));
  }

  closeUnused(): Promise<void> {
    const { folder, journal, contents } = this.parts;
    return folder.close([journal.lock, journal.log.file, ...contents.archive.files()]);
  }

  /** Verifies each file that a mount has given group bits, and resets its mode to 0600. */
  async resetMode(): Promise<void> {
    const { folder, journal } = this.parts;
    const reverify = async (file: OpenFile) => {
      if (file.handle.status().mode === 0o600) return;
      await file.verify();
      await file.resetMode();
    };
    for (const name of hashedFilesOf(this.manifest).keys()) await folder.with(name, reverify);
    await folder.with(manifestName, (file) => file.resetMode());
    for (const file of [journal.lock, journal.log.file]) await file.resetMode();
  }
}
