import { hash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { rename, utimes } from "node:fs/promises";
import { join } from "node:path";
import type { SnapshotsInUse } from "@docket-agent/core";
import { entriesOf } from "@docket-agent/kit/paths";
import { removeTree } from "../copies/tree.js";
import { objectId } from "../git.js";
import { keptFile } from "../snapshots/read-entry.js";
import type { Store } from "../snapshots/store.js";
import { watchFileOf } from "../snapshots/take.js";
import { asCollector } from "./pause.js";

/** While a task is at work in the folder, a snapshot this young may be one that it has yet to record. */
const youngMs = 3_600_000;

const pathsIn = (folder: string, pattern: RegExp) =>
  entriesOf(folder).flatMap(({ name }) => (pattern.test(name) ? join(folder, name) : []));

/** The last snapshot of each place that has an index in this folder, by the index's file. */
export async function indexesIn(folder: string, { indexes }: Store): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const file of pathsIn(folder, /^index-\w+$/)) found.set(file, (await indexes.read(file)).id ?? "");
  return found;
}

/** Removes the links to git's large files that no snapshot names any more. */
async function dropUnusedKept(store: Store, idLength: number): Promise<void> {
  const names = entriesOf(keptFile(store, "")).map(({ name }) => name);
  if (names.length === 0) return;
  const blobOf = (name: string) => hash(idLength === 64 ? "sha256" : "sha1", `blob ${name.length}\0${name}`);
  const input = names.map((name) => `${blobOf(name)}\n`).join("");
  const lines = (await store.git(["cat-file", "--batch-check"], { input })).text.split("\n");
  for (const [at, name] of names.entries())
    if (lines[at]?.endsWith(" missing")) await removeTree(keptFile(store, name));
}

async function keepOnly(store: Store, { words, isBusy }: SnapshotsInUse): Promise<void> {
  const { text } = await store.git(["for-each-ref", "--format=%(refname) %(tree)", "refs/snapshots"]);
  const refs = Array.from(text.matchAll(/^(\S+) (\w+)$/gm), ([, ref = "", tree = ""]) => ({ ref, tree }));
  const indexes = await indexesIn(store.folder, store);
  const isYoung = (ref: string) =>
    Date.now() - (statSync(join(store.folder, ref), { throwIfNoEntry: false })?.mtimeMs ?? 0) < youngMs;
  const latest = new Set(indexes.values());
  const isUsed = ({ ref, tree }: (typeof refs)[number]) =>
    words.has(tree) || (isBusy && (latest.has(tree) || isYoung(ref)));
  const kept = new Set(refs.filter(isUsed).map(({ tree }) => tree));
  if (kept.size === 0 && !isBusy) {
    await rename(store.folder, `${store.folder}.leaving`);
    return removeTree(`${store.folder}.leaving`);
  }

  // Saved dependencies are a list of further snapshots.
  const input = [...kept].map((tree) => `${tree}:dependencies\n`).join("");
  const lists = await store.git(["cat-file", "--batch="], { input });
  for (const word of lists.text.split('"')) if (objectId.test(word)) kept.add(word);

  // A new time makes every process read an index again, and drop the later one that it may have in memory.
  for (const [file, id] of indexes) {
    if (kept.has(id)) await utimes(file, new Date(), new Date());
    else await removeTree(file).then(() => removeTree(watchFileOf(file)));
  }
  const deletions = refs.flatMap(({ ref, tree }) => (kept.has(tree) ? [] : `delete ${ref}\n`));
  await store.git(["update-ref", "--stdin"], { input: deletions.join("") });
  const expiry = isBusy ? `${youngMs / 1000}.seconds.ago` : "now";
  const repack = ["repack", "-a", "-d", "-q", "-n", "--window=0", "--no-write-bitmap-index"];
  await store.git([...repack, `--unpack-unreachable=${expiry}`], { config: { "core.fsync": "all" } });
  await store.git(["prune", `--expire=${expiry}`]);
  await dropUnusedKept(store, refs[0]?.tree.length ?? 0);
  if (isBusy) return;
  for (const path of pathsIn(store.folder, /^(scratch-|fast_import_crash_|index-\w+(\.git)?\.\w+-)/))
    await removeTree(path);
}

/** Removes the snapshots that nothing uses, or the whole store if that is all of them. */
export async function collect(store: Store, inUse: () => Promise<SnapshotsInUse>): Promise<void> {
  await removeTree(`${store.folder}.leaving`);
  if (existsSync(store.folder)) await asCollector(store, async () => keepOnly(store, await inUse()));
}
