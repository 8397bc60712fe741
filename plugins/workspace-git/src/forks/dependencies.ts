import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Fork } from "@docket-agent/core";
import { isWithin } from "@docket-agent/kit/paths";
import { copyTree } from "../copies/tree.js";
import { asWriter } from "../forgetting/pause.js";
import { displayPath, type Entry, parentOf, workspaceRoot } from "../snapshots/entry.js";
import { caches, changedDependencies, holdsPackages, toolCaches } from "../snapshots/rebuilt.js";
import { Roots } from "../snapshots/roots.js";
import type { Source } from "../snapshots/source.js";
import { addition } from "../snapshots/store.js";
import { take } from "../snapshots/take.js";
import { originalPackages } from "./packages.js";
import { writeOut } from "./write-out.js";

export type Findings = Pick<Fork, "added" | "reverted" | "altered">;
/** The snapshot of each folder of packages or their programs, by its path in the workspace. */
export type Saved = ReadonlyMap<string, string>;

const listName = "dependencies";
const isCache = (path: string) =>
  caches.has(basename(path)) || (toolCaches.has(basename(path)) && basename(dirname(path)) === "node_modules");

/** The folders of packages, and each virtual environment's programs. */
export function dependencyFolders({ place }: Source, rebuilt: readonly string[]): string[] {
  const packages = rebuilt.filter(holdsPackages);
  const programs = packages
    .flatMap((path) => /^(.+)\/lib(64)?\/[^/]+\/site-packages$/.exec(path)?.[1] ?? [])
    // Where the environment is the workspace itself, `bin` also holds the project's own.
    .flatMap((root) => (root === workspaceRoot ? [] : `${root}/bin`))
    .filter((path) => new Roots(place).stats(path)?.isDirectory());
  return [...new Set([...packages, ...programs])];
}

async function snapshotOf(path: string, { place, store, git, signal }: Source): Promise<string> {
  const workspace = join(place.workspace, displayPath(path));
  const skip = [...caches, ...[...toolCaches].map((name) => `./${name}`)];
  const settings = { isWhole: true, skip, maxFileBytes: 2e9, maxBytes: 20e9 };
  return (await take({ workspace }, store, git, settings, signal)).id;
}

/** Each folder is a snapshot of its own, so one that has not changed costs a look at its files, and no space. */
export async function saveDependencies(source: Source, rebuilt: readonly string[]): Promise<string> {
  const saved: [string, string][] = [];
  for (const path of dependencyFolders(source, rebuilt)) saved.push([path, await snapshotOf(path, source)]);
  return asWriter(source.store, () =>
    source.store.write(undefined, addition(listName, Buffer.from(JSON.stringify(saved)))),
  );
}

export const readSaved = async (id: string, { store }: Source): Promise<Saved> =>
  new Map(JSON.parse((await store.git(["cat-file", "blob", "--end-of-options", `${id}:${listName}`])).text));

/** Gives a fork these folders as they were saved, with the packages that were added. */
export async function writeOriginals(
  folders: readonly string[],
  present: readonly string[],
  saved: Saved,
  folder: string,
  source: Source,
): Promise<Findings> {
  const { place, store } = source;
  const [added, reverted]: [string[], string[]] = [[], []];
  const atStart = new Map<string, Map<string, Entry>>();
  for (const [path, id] of saved) atStart.set(path, await store.entries(id));
  const foldersUpFrom = (above: string): string[] =>
    above === dirname(above) ? [] : [above, ...foldersUpFrom(dirname(above))];
  for (const path of folders) {
    const [before, shown] = [atStart.get(path), displayPath(path)];
    const id = present.includes(path) ? await snapshotOf(path, source) : undefined;
    const now = before && id === saved.get(path) ? before : id ? await store.entries(id) : new Map<string, Entry>();
    const outer = [...atStart].filter(([other]) => other !== path && isWithin(path, parentOf(other)));
    const wasAbove = (name: string) =>
      outer.some(([, entries]) => entries.has(`${workspaceRoot}/${name}`)) ||
      foldersUpFrom(dirname(place.workspace)).some((above) => existsSync(join(above, "node_modules", name)));
    const found = await originalPackages({ path, before, now, wasAbove, read: (entry) => store.read(entry) });
    await writeOut(found.entries, join(folder, shown), source);
    const named = (name: string) => displayPath(`${path}/${name}`);
    added.push(...found.added.map(named));
    reverted.push(...found.reverted.map(named));
  }
  return { added, reverted, altered: [] };
}

/** Gives a fork these folders as they are. With nothing saved, an added package cannot be told from an altered one. */
export async function copyPresent(
  folders: readonly string[],
  since: number | undefined,
  folder: string,
  { place, signal }: Source,
): Promise<Findings> {
  for (const path of folders.map(displayPath))
    await copyTree(join(place.workspace, path), join(folder, path), (each) => !isCache(each), signal);
  // After the copy, so that nothing can change unseen in between.
  const altered = since === undefined ? [] : await changedDependencies(folders, since, new Roots(place));
  return { added: [], reverted: [], altered };
}
