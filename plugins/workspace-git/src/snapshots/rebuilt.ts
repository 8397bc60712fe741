import { readdirSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import type { Git } from "../git.js";
import { displayPath, fromBytePath, parentOf } from "./entry.js";
import type { Roots } from "./roots.js";

export const caches = new Set(["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"]);
const builds = new Set([".tox", ".gradle", ".next", ".nuxt", ".turbo", ".parcel-cache"]);
/** Tools write these inside their dependencies as they run. */
export const toolCaches = new Set([...caches, ".cache", ".vite", ".vite-temp", ".tmp"]);
/** pnpm also notes there when it last ran a script. */
const isLeftByRun = (name: string) => toolCaches.has(name) || /^\.pnpm-workspace-state(-v\d+)?\.json$/.test(name);
const maxListed = 100;

const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export const holdsPackages = (path: string): boolean => /\/(node_modules|site-packages)$/.test(path);

export const isCacheFolder = (path: string): boolean => caches.has(nameOf(path));

/** Of the folders that can be made again, one that holds neither packages nor a cache. */
export const holdsOutput = (path: string): boolean => !holdsPackages(path) && !isCacheFolder(path);

export const isBuildFolder = (name: string, siblings: () => readonly string[]): boolean =>
  caches.has(name) ||
  builds.has(name) ||
  (name === "target" && siblings().some((each) => each === "Cargo.toml" || each === "pom.xml"));

/** By its name and its place, a folder that a package manager or a build makes. */
export function looksRebuilt(path: string, siblings: () => readonly string[], roots: Roots): boolean {
  const name = nameOf(path);
  if (name === "node_modules" || isBuildFolder(name, siblings)) return true;
  // People also keep their own files in a virtual environment, so only its packages are left out.
  const environment = name === "site-packages" && /^(.*)\/lib(64)?\/[^/]+$/.exec(parentOf(path))?.[1];
  return environment ? roots.stats(`${environment}/pyvenv.cfg`) !== undefined : false;
}

/** A folder with committed files in it is the project's own, whatever its name. */
export async function isTracked(path: string, roots: Roots, git: Git): Promise<boolean> {
  if (isCacheFolder(path)) return false;
  const cwd = roots.onDisk(parentOf(path)).toString();
  const name = fromBytePath(nameOf(path));
  const { text } = await git
    .attempt(["ls-files", "--cached", "--", name], { cwd, maxBytes: 1 })
    .catch(() => ({ text: "" }));
  return text !== "";
}

export function entriesOf(path: string, roots: Roots) {
  try {
    return readdirSync(roots.onDisk(path), { withFileTypes: true, encoding: "latin1" });
  } catch {
    return [];
  }
}

/** The installed packages in which anything has changed since that time. No program can set a change time back. */
export async function changedDependencies(folders: readonly string[], since: number, roots: Roots): Promise<string[]> {
  const found = new Set<string>();
  let seen = 0;
  const hasChanged = (path: string) => (roots.stats(path)?.ctimeMs ?? 0) >= since;
  /** A folder also changes when a cache is made in it. */
  const hasNewCache = (folder: string) =>
    entriesOf(folder, roots).some(({ name }) => isLeftByRun(name) && hasChanged(`${folder}/${name}`));
  const visit = async (folder: string, owner: string | undefined): Promise<void> => {
    const listsPackages = /\/(node_modules(\/(@[^/]+|\.pnpm))?|site-packages)$/.test(folder);
    for (const entry of entriesOf(folder, roots)) {
      const path = `${folder}/${entry.name}`;
      const isPackage = listsPackages && entry.isDirectory() && !/^(@|\.pnpm$)/.test(entry.name);
      const named = owner ?? (isPackage ? `${path}/` : undefined);
      if (isLeftByRun(entry.name) || found.size >= maxListed || (named && found.has(named))) continue;
      if (++seen % 1000 === 0) await setImmediate();
      if (hasChanged(path) && !(entry.isDirectory() && hasNewCache(path))) found.add(named ?? path);
      if (entry.isDirectory()) await visit(path, named);
    }
  };
  for (const folder of folders) {
    if (!holdsPackages(folder)) continue;
    const before = found.size;
    await visit(folder, undefined);
    const lostSome = hasChanged(folder) && !hasNewCache(folder);
    if (found.size === before && lostSome) found.add(`${folder}/`);
  }
  return [...found].map(displayPath);
}

/** Whether a file in a build folder, or in a cache among the packages, last changed between these times. */
export async function wasBuilt(folders: readonly string[], from: number, to: number, roots: Roots): Promise<boolean> {
  const waiting = folders.map((path) => ({ path, isBuilt: !holdsPackages(path) }));
  for (let folder = waiting.pop(), seen = 0; folder; folder = waiting.pop()) {
    if (++seen % 100 === 0) await setImmediate();
    for (const entry of entriesOf(folder.path, roots)) {
      const path = `${folder.path}/${entry.name}`;
      if (entry.isDirectory()) waiting.push({ path, isBuilt: folder.isBuilt || toolCaches.has(entry.name) });
      else if (folder.isBuilt && isBetween(roots.stats(path)?.ctimeMs ?? 0, from, to)) return true;
    }
  }
  return false;
}

const isBetween = (time: number, from: number, to: number) => time >= from && time <= to;
