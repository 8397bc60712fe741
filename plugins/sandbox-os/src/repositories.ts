import { join, relative } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Confinement } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { entryAt, inRealFolder, isWithinAny, parentsOf } from "./paths.js";

interface Listing {
  /** The folder's change time when it was read. Undefined if that was too recent to reveal a later change. */
  readonly ctimeMs: number | undefined;
  readonly folders: readonly string[];
  /** The paths here that decide what git runs. */
  readonly guarded: readonly string[];
  readonly isCheckout: boolean;
}

const maxCachedRoots = 32;
const foldersPerTurn = 1000;
const gitFolder = /\/\.git(\/modules\/.+)?$/;
/** All of `worktrees`, since one may be made there while a command runs, and git prunes those that it cannot see. */
const guardedInGit = ["hooks", "config", "commondir", "config.worktree", "worktrees"];

/** Finds the git repositories in writable folders. Only folders that changed since the last command are read again. */
export class Repositories {
  readonly #listings = new Map<string, Map<string, Listing>>();

  /**
   * Each repository's hooks, config and worktrees, and in each nested one the names that are read-only in the
   * workspace.
   */
  async readOnlyPaths({ workspace, writable, readOnly, hidden, repositories }: Confinement): Promise<string[]> {
    const names = readOnly
      .map(inRealFolder)
      .filter((path) => path !== workspace && isWithin(path, workspace))
      .map((path) => relative(workspace, path));
    // A writable path may itself be one of these, in a repository that starts above it.
    const above = new Set(writable.flatMap(parentsOf).filter((folder) => isWithin(folder, workspace)));
    const listings = [...above].map((folder): [string, Listing] => [folder, list(folder)]);
    const known = repositories?.filter((folder) => isWithinAny(folder, writable));
    for (const folder of known ?? []) listings.push([folder, { ...list(folder), isCheckout: true }]);
    // A writable path beside the workspace is not among the host's, and a git folder may hold those of submodules.
    const roots = known
      ? [
          ...writable.filter((path) => !isWithin(path, workspace) || path.includes("/.git")),
          ...known.map((folder) => join(folder, ".git")),
        ]
      : writable;
    for (const root of roots) {
      for (const [folder, listing] of await this.#walk(root, new Set(hidden))) {
        if (listing.isCheckout || listing.guarded.length > 0) listings.push([folder, listing]);
      }
    }
    return listings.flatMap(([folder, { guarded, isCheckout }]) => [
      ...guarded,
      ...(isCheckout ? names.map((name) => join(folder, name)) : []),
    ]);
  }

  async #walk(root: string, hidden: ReadonlySet<string>): Promise<Map<string, Listing>> {
    const before = this.#listings.get(root);
    const now = new Map<string, Listing>();
    const pending = [root];
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      const found = hidden.has(folder) ? undefined : entryAt(folder);
      if (!found?.isDirectory()) continue;
      const known = before?.get(folder);
      const listing = known?.ctimeMs === found.ctimeMs ? known : list(folder, found.ctimeMs);
      now.set(folder, listing);
      for (const child of listing.folders) pending.push(child);
      if (now.size % foldersPerTurn === 0) await setImmediate();
    }
    this.#listings.delete(root);
    if (now.size > 0) this.#listings.set(root, now);
    for (const old of [...this.#listings.keys()].slice(0, -maxCachedRoots)) this.#listings.delete(old);
    return now;
  }
}

function list(folder: string, changedMs = Date.now()): Listing {
  // Some filesystems keep times to two seconds, so a second change within those may leave the time as it is.
  const ctimeMs = Date.now() - changedMs > 2000 ? changedMs : undefined;
  const entries = entriesOf(folder);
  const has = (name: string) => entries.some((entry) => entry.name === name);
  const inside = (names: string[]) => names.map((name) => join(folder, name));
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);

  if (gitFolder.test(folder) && (folder.endsWith("/.git") ? entries.length > 0 : has("config"))) {
    return {
      ctimeMs,
      folders: inside(folders.filter((name) => name === "modules")),
      guarded: inside(guardedInGit),
      isCheckout: false,
    };
  }
  return {
    ctimeMs,
    folders: inside(folders.filter((name) => name !== "node_modules")),
    guarded: has(".git") && !folders.includes(".git") ? inside([".git"]) : [],
    isCheckout: has(".git"),
  };
}
