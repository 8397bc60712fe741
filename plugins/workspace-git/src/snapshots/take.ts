import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Place, Snapshot } from "@docket-agent/core";
import { grouped } from "@docket-agent/kit/layout";
import { asWriter } from "../forgetting/pause.js";
import type { Git } from "../git.js";
import { tipOf } from "../worktrees/history.js";
import { branchTip, displayPath, type Entry, type Kind, parentOf, treeName } from "./entry.js";
import { type Listing, modeAt, sizeAt } from "./listing.js";
import { commandsFor } from "./read-entry.js";
import { isTracked } from "./rebuilt.js";
import { Roots } from "./roots.js";
import { type Limits, scan } from "./scan.js";
import { addition, type Command, deletion, type Store } from "./store.js";
import { changedPaths, renewWatch } from "./watch.js";

/** The sandbox needs a mount for each. */
const maxUnsaved = 200;
const batchBytes = 1_000_000;
/** What an entry costs beside its content. */
const entryBytes = 500;

export interface Taken extends Snapshot {
  /** The folders that it left out because they can be made again. */
  readonly rebuilt: readonly string[];
  /** The folders of conda's environments, which are saved like any other. */
  readonly environments: readonly string[];
  readonly entryCount: number;
}

/** The snapshot that a place has just been written from. Nobody else has had the place since. */
export interface Copied {
  readonly id: string;
  readonly entries: ReadonlyMap<string, Entry>;
  /** If there is a file at that path, it has the snapshot's bytes, and so need not be read. */
  isAsSaved(path: string): boolean;
}

export interface Settings extends Limits {
  readonly maxBytes: number;
  /** Also saves the folders that could be made again. */
  readonly isWhole?: boolean;
  readonly copied?: Copied | undefined;
}

const megabytes = (bytes: number) => `${grouped(Math.ceil(bytes / 1e6))} MB`;

/** The last snapshot's listing, with the files in it that git finds unchanged. */
async function lastListing(indexFile: string, limits: string, roots: Roots, store: Store, signal?: AbortSignal) {
  const watchFile = watchFileOf(indexFile);
  const [suspects, before] = await Promise.all([
    existsSync(watchFile) ? changedPaths(watchFile, roots, store, signal) : undefined,
    store.indexes.read(indexFile),
  ]);
  const { paths, marker, isWatched, folders } = before;
  const isUnchanged = new Uint8Array(paths.length);
  if (marker && isWatched && suspects?.has(marker)) {
    isUnchanged.set(isWatched);
    for (const folder of new Set([...suspects].map(parentOf))) {
      const [first, end] = folders.get(folder) ?? [0, 0];
      for (let at = first; at < end; at++) if (suspects.has(paths[at] as string)) isUnchanged[at] = 0;
    }
  }
  return { listing: before, isUnchanged, isCurrent: before.limits === limits };
}

/** What turns the snapshot that a place was copied from into the place's own. */
function sinceCopy({ id, entries, isAsSaved }: Copied, listing: Listing) {
  const [same, unread] = [new Set<Entry>(), [] as number[]];
  for (const [at, path] of listing.paths.entries()) {
    const entry = entries.get(path);
    const isLike = entry !== undefined && entry.kind === listing.kinds[at] && entry.mode === modeAt(listing, at);
    if (isLike && (entry.kind === "folder" || (entry.kind === "file" && isAsSaved(path)))) same.add(entry);
    else unread.push(at);
  }
  const goneNames = [...entries].flatMap(([path, entry]) =>
    same.has(entry) ? [] : treeName(path, entry.kind, entry.mode),
  );
  return { base: id, goneNames, unread };
}

export const watchFileOf = (indexFile: string) => `${indexFile}.git`;

export const indexFileOf = (workspace: string, store: Store): string =>
  join(store.holder ?? store.folder, `index-${hash("sha256", workspace).slice(0, 16)}`);

/** Saves what has changed since the place's last snapshot. */
export const take: typeof takeNow = (place, store, git, settings, signal) =>
  asWriter(store, () => takeNow(place, store, git, settings, signal), signal);

async function takeNow(place: Place, store: Store, git: Git, settings: Settings, signal?: AbortSignal): Promise<Taken> {
  const roots = new Roots(place);
  const indexFile = indexFileOf(place.workspace, store);
  const [limits, listedAt] = [JSON.stringify([settings.maxFileBytes, settings.skip]), Date.now()];
  const [known, tip] = await Promise.all([
    lastListing(indexFile, limits, roots, store, signal),
    place.worktree && tipOf(place.worktree, git),
  ]);
  const before = known.listing;
  // A folder keeps the kind that it first had, so a worker cannot hide one by adding a file such as `pyvenv.cfg`.
  const mayRebuild = async (path: string, was: Kind | undefined) =>
    !settings.isWhole && (was === "rebuilt" || (was !== "folder" && !(await isTracked(path, roots, git))));
  const { listing, isUnchanged, removed, changed } = await scan(roots, settings, known, mayRebuild, signal);

  let { id } = before;
  const isNew = removed.length + changed.length > 0 || tip !== before.tip;
  if (!id || isNew) {
    assertFits(listing, settings);
    const nameAt = (at: number) => treeName(before.paths[at] as string, before.kinds[at] ?? "file", modeAt(before, at));
    const { base, goneNames, unread } =
      !id && settings.copied
        ? sinceCopy(settings.copied, listing)
        : { base: id, goneNames: removed.map(nameAt), unread: changed };
    async function* commands(): AsyncGenerator<Command> {
      const gone = goneNames.map(deletion);
      const tipName = treeName(branchTip, "file", 0);
      let batch = [gone.join(""), ...(tip ? addition(tipName, Buffer.from(tip)) : [deletion(tipName)])];
      let bytes = 0;
      for (const at of unread) {
        const own = await commandsFor(listing, at, roots, store);
        batch.push(...own);
        bytes += entryBytes + sizeAt(listing, at);
        if (bytes < batchBytes) continue;
        yield Buffer.concat(batch.map((each) => Buffer.from(each)));
        await setImmediate();
        [batch, bytes] = [[], 0];
      }
      yield Buffer.concat(batch.map((each) => Buffer.from(each)));
    }
    id = await store.write(base, commands(), { signal });
  }
  const watch = await renewWatch(watchFileOf(indexFile), listing, isUnchanged, { roots, listedAt, snapshot: id });
  if (isNew || watch || !known.isCurrent) {
    const index = { ...listing, id, tip, limits, marker: before.marker, isWatched: isUnchanged, ...watch };
    const behindBytes = changed.reduce((sum, at) => sum + entryBytes + sizeAt(listing, at), before.behindBytes ?? 0);
    // A large index takes longer to write than a few files take to read again. A folder's kind must not be forgotten.
    const isSlight =
      before.marker &&
      known.isCurrent &&
      !watch &&
      behindBytes < batchBytes &&
      changed.every((at) => listing.kinds[at] === "file") &&
      removed.every((at) => before.kinds[at] === "file");
    if (isSlight) store.indexes.keep(indexFile, { ...index, behindBytes });
    else await store.indexes.write(indexFile, index);
  }

  const where = (isWanted: (path: string, at: number) => boolean) => listing.paths.filter(isWanted);
  const absolute = (path: string) => roots.onDisk(path).toString();
  // A link to a file is no copy of it, so what is linked must not be written in place either.
  const unsaved = where((_, at) => listing.kinds[at] === "unsaved" || listing.kinds[at] === "kept");
  return {
    id,
    unsaved: unsaved.slice(0, 4 * maxUnsaved).map(absolute),
    entryCount: listing.paths.length,
    unsavedAdvice: "The operator can raise maxFileBytes, or list it in skip (see docs/undo.md).",
    repositories: where((path) => path.endsWith("/.git")).map((path) => absolute(parentOf(path))),
    environments: where((path) => path.endsWith("/conda-meta/history")).map((path) => parentOf(parentOf(path))),
    rebuilt: where((_, at) => listing.kinds[at] === "rebuilt"),
  };
}

function assertFits(listing: Listing, { maxBytes, maxFileBytes }: Settings): void {
  const byFolder = new Map<string, number>();
  let [total, unsaved] = [0, 0];
  for (let at = 0; at < listing.paths.length; at++) {
    if (listing.kinds[at] === "unsaved") unsaved++;
    if (listing.kinds[at] === "file") total += sizeAt(listing, at);
  }
  const section = "under plugins.workspace-git in docket.yaml";
  if (unsaved > maxUnsaved) {
    const what = `${unsaved} files are unreadable or over ${megabytes(maxFileBytes)}, and only ${maxUnsaved} can be guarded`;
    throw new Error(`${what}. Raise maxFileBytes, or list their folder in skip, ${section}.`);
  }
  if (total <= maxBytes) return;
  for (const [at, path] of listing.paths.entries()) {
    const top = displayPath(path).split("/", 1)[0] as string;
    if (listing.kinds[at] === "file") byFolder.set(top, (byFolder.get(top) ?? 0) + sizeAt(listing, at));
  }
  const [[name, bytes] = ["", 0]] = [...byFolder].sort((a, b) => b[1] - a[1]);
  const what = `The workspace holds ${megabytes(total)}, past the limit of ${megabytes(maxBytes)}`;
  throw new Error(`${what}; ${name} has ${megabytes(bytes)} of it. Raise maxBytes, or list that in skip, ${section}.`);
}
