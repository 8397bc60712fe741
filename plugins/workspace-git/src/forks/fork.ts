import { chmodSync, lutimesSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Fork, ForkRequest, Place } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { copyCargoTarget, isCargoTarget, maxBytes, measure } from "../copies/cargo.js";
import { namesPaths, relocate } from "../copies/relocate.js";
import { copyTree } from "../copies/tree.js";
import {
  displayPath,
  type Entry,
  hasContent,
  isInGit,
  isReachable,
  toBytePath,
  workspaceRoot,
} from "../snapshots/entry.js";
import { holdsOutput, holdsPackages, isBuildFolder } from "../snapshots/rebuilt.js";
import { Roots } from "../snapshots/roots.js";
import type { Source } from "../snapshots/source.js";
import type { Copied, Taken } from "../snapshots/take.js";
import { copyPresent, dependencyFolders, readSaved, writeOriginals } from "./dependencies.js";
import { ignoredFilesOf, type Repository, repositoryOf, writeRepository } from "./repository.js";
import { writeOut } from "./write-out.js";

/** What builds usually make, for where git does not say. */
export const buildOutput = /\/(build|dist|out|obj|target)\/|\.(o|a|so|dylib|class|jar|pyc)$/;
/** The earliest that every archive format can hold. */
export const longAgo = new Date("1980-01-02");

/** The build folders that an attempt starts with, since a setup may have put there what its checks need. */
export const outputIn = ({ workspace }: Place, { rebuilt }: Taken): string[] =>
  rebuilt.filter((path) => holdsOutput(path) && measure(join(workspace, displayPath(path))).bytes <= maxBytes);

/** Both have ended before a failure is thrown, so that the caller can clear up. */
const both = <One, Other>(one: One, other: Other) =>
  Promise.allSettled([one, other]).then(() => Promise.all([one, other]));

/** The workspace's entries at the snapshot, with the named paths from the other one. */
async function entriesFor(all: ReadonlyMap<string, Entry>, { withPathsFrom }: ForkRequest, { store }: Source) {
  const named = new Set(withPathsFrom?.paths.map((path) => join(workspaceRoot, toBytePath(path), ".")));
  const isNamed = (path: string): boolean => named.has(path) || (path.includes("/") && isNamed(dirname(path)));
  const entries = new Map([...all].filter(([path]) => !isInGit(path) && !isNamed(path)));
  const others = [...(withPathsFrom ? await store.entries(withPathsFrom.snapshot) : [])];
  const taken = others.filter(([path]) => !isInGit(path) && isNamed(path));
  for (const [path, entry] of taken) {
    entries.set(path, entry);
    // A file or a link that has taken a folder's place gives way.
    for (let folder = dirname(path); folder !== workspaceRoot; folder = dirname(folder))
      if (entries.get(folder)?.kind !== "folder") entries.delete(folder);
  }
  return { entries, taken: taken.filter(([, entry]) => hasContent(entry)).map(([path]) => path) };
}

/** Copies what no snapshot holds and is still as it was. Gives the rest. */
async function copyUnsaved(entries: ReadonlyMap<string, Entry>, folder: string, { place, store, signal }: Source) {
  const missing: string[] = [];
  for (const [path, entry] of entries) {
    if ((entry.kind !== "unsaved" && entry.kind !== "skipped") || !isReachable(path, entries)) continue;
    const [stats, shown] = [new Roots(place).stats(path), displayPath(path)];
    const isAsItWas = entry.kind === "unsaved" && `${await store.read(entry)}` === `${stats?.size} ${stats?.mtimeMs}`;
    if (isAsItWas) await copyTree(join(place.workspace, shown), join(folder, shown), undefined, signal);
    if (!new Roots({ workspace: folder }).stats(path)) missing.push(shown);
  }
  return missing;
}

/** Only a plain file that plain folders lead to is written, so that no link leads out of the fork. */
function rewrite({ rewritten }: ForkRequest, entries: ReadonlyMap<string, Entry>, inFork: Roots): void {
  for (const [name, text] of rewritten ?? []) {
    const path = join(workspaceRoot, toBytePath(name));
    const entry = entries.get(path);
    if (entry?.kind !== "file" || !isReachable(path, entries)) continue;
    chmodSync(inFork.onDisk(path), (entry.mode & 0o777) | 0o200);
    writeFileSync(inFork.onDisk(path), text);
  }
}

/** Writes all but the folders that no snapshot holds. `taken` are from the other snapshot. Gives what it had to leave out. */
async function writeProject(
  entries: ReadonlyMap<string, Entry>,
  taken: readonly string[],
  request: ForkRequest,
  { repository, root, folder }: { repository: Repository | undefined; root: string; folder: string },
  source: Source,
): Promise<string[]> {
  await both(writeOut(entries, folder, source), repository && writeRepository(repository, root, source));
  const missing = await copyUnsaved(entries, folder, source);

  // A build tool takes output that is newer than its sources for current, whoever wrote it.
  const ignored = repository ? await ignoredFilesOf(root, source) : [];
  const inFork = new Roots({ workspace: folder });
  const written = (paths: Iterable<string>) =>
    [...paths].filter((path) => hasContent(entries.get(path)) && isReachable(path, entries));
  const ignoredHere = ignored.map((path) => join(workspaceRoot, toBytePath(relative(folder, join(root, path)))));
  for (const path of written([...ignoredHere, ...[...entries.keys()].filter((each) => buildOutput.test(each))]))
    lutimesSync(inFork.onDisk(path), longAgo, longAgo);
  const now = new Date();
  for (const path of written(taken)) if (!buildOutput.test(path)) lutimesSync(inFork.onDisk(path), now, now);
  rewrite(request, entries, inFork);
  return missing;
}

/**
 * Makes a fork in the empty folder `holder`. `rebuilt` has the workspace's folders that no snapshot holds. With `output`,
 * it is an attempt's, which starts with those build folders, and in which no package counts as altered.
 */
export async function fork(
  source: Source,
  request: ForkRequest & { readonly output?: readonly string[] },
  rebuilt: readonly string[],
  holder: string,
  home: string,
): Promise<Omit<Fork, "dispose"> & { readonly copied: Copied }> {
  const { place, store, signal } = source;
  const { since, saved: savedId } = request.dependencies ?? {};
  const all = await store.entries(request.at);
  const repository = await repositoryOf(all, source);
  const original = repository?.root ?? place.workspace;
  const root = join(holder, basename(original));
  const folder = join(root, relative(original, place.workspace));

  if (original !== place.workspace) {
    const left = [place.workspace, realpathSync.native(home)];
    const isBuilt = (path: string) =>
      !path.includes("/node_modules/") &&
      isBuildFolder(basename(path), () => entriesOf(dirname(path)).map(({ name }) => name));
    const isWanted = (path: string) => basename(path) !== ".git" && !left.includes(path) && !isBuilt(path);
    await copyTree(original, root, isWanted, signal);
  }

  const { entries, taken } = await entriesFor(all, request, source);
  const saved = savedId === undefined ? undefined : await readSaved(savedId, source);
  const present = saved ? dependencyFolders(source, rebuilt) : rebuilt.filter(holdsPackages);
  const installed = [...new Set([...present, ...(saved?.keys() ?? [])])].filter((path) => isReachable(path, entries));
  for (const path of entries.keys()) if (installed.some((each) => isWithin(path, each))) entries.delete(path);
  const writing = writeProject(entries, taken, request, { repository, root, folder }, source);
  const installing = saved
    ? writeOriginals(installed, present, saved, folder, source)
    : copyPresent(installed, request.output ? undefined : since, folder, source);
  const [missing, findings] = await both(writing, installing);

  const inFork = new Roots({ workspace: folder });
  // A folder of packages that was there at the start, and to which a link or a file now bars the way.
  const barred = [...(saved?.keys() ?? [])].filter((path) => !installed.includes(path)).map(displayPath);
  for (const path of since === undefined ? [] : rebuilt.filter((each) => isReachable(each, entries))) {
    const [from, to] = [join(place.workspace, displayPath(path)), join(folder, displayPath(path))];
    if (inFork.stats(path)) continue;
    if (request.output?.includes(path)) await copyTree(from, to, undefined, signal);
    else if (isCargoTarget(from)) await copyCargoTarget(from, to, since ?? 0, signal);
  }
  await relocate(root, { from: original, to: root }, request.inPlace);
  const isAsSaved = (path: string) =>
    !request.rewritten &&
    entries.has(path) &&
    entries.get(path) === all.get(path) &&
    !namesPaths.test(`${folder}${path.slice(workspaceRoot.length)}`);
  const copied = { id: request.at, entries: all, isAsSaved };
  return { folder, root, original, ...findings, altered: [...findings.altered, ...barred], missing, copied };
}
