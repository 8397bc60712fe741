import { hash } from "node:crypto";
import { join } from "node:path";
import type { Change, Diff, Host, Place, Workspaces, Writing, Written } from "@docket-agent/core";
import { adopt } from "../adoption/adopt.js";
import { saveDependencies } from "../forks/dependencies.js";
import { fork } from "../forks/fork.js";
import { Forks } from "../forks/forks.js";
import { Holders } from "../forks/holders.js";
import { openLasting } from "../forks/lasting.js";
import type { Git } from "../git.js";
import type { Merging } from "../worktrees/merging.js";
import { diff, isFile } from "./diff.js";
import { branchTip, displayPath, isInGit, isObject, type Pair, parentOf } from "./entry.js";
import { Heartbeats } from "./heartbeat.js";
import { Indexes } from "./listing.js";
import { planUndo } from "./plan-undo.js";
import { listFiles, readFiles } from "./read-files.js";
import { changedDependencies, holdsPackages, wasBuilt } from "./rebuilt.js";
import { removeTemporaryFiles, restore } from "./restore.js";
import { Roots } from "./roots.js";
import { Store } from "./store.js";
import { type Settings, take } from "./take.js";

const reversed = ({ path, before, after }: Pair): Pair => ({ path, before: after, after: before });

export function gitSnapshots({ home, error }: Host, git: Git, settings: Settings): Omit<Workspaces, keyof Merging> {
  const [heartbeats, indexes] = [new Heartbeats(), new Indexes()];
  const holders = new Holders(home);
  const storeNameOf = ({ workspace, worktree }: Place) => hash("sha256", worktree?.source ?? workspace).slice(0, 24);
  function storeOf(place: Place): Store {
    const { store = storeNameOf(place), holder } = holders.around(place.workspace) ?? {};
    // Beside the worktrees, which several nodes share.
    return new Store(join(home, "worktrees/snapshots", store), git, indexes, holder);
  }
  const forks = new Forks(join(home, "worktrees/forks"));
  const snapshot = (place: Place, signal?: AbortSignal) => take(place, storeOf(place), git, settings, signal);

  async function snapshotAfter(place: Place, { taskId, from, since }: Writing): Promise<Written> {
    const [store, roots] = [storeOf(place), new Roots(place)];
    const diedAt = heartbeats.diedAt(store, taskId) ?? Number.POSITIVE_INFINITY;
    let taken = await snapshot(place);
    let pairs = await store.compare(from, taken.id);
    const lostHistory = lostObjects(pairs, roots);
    if (lostHistory.length > 0) {
      await restore(place, lostHistory.map(reversed), store, git);
      taken = await snapshot(place);
      pairs = await store.compare(from, taken.id);
    }

    // Reading a repository rewrites its index, so the index's time says nothing of who changed it.
    const isLater = ({ path, after }: Pair) =>
      isFile(after) &&
      path !== branchTip &&
      !/\/\.git\/(.+\/)?index$/.test(path) &&
      (roots.stats(path)?.ctimeMs ?? 0) > diedAt;
    const later = new Set(Number.isFinite(diedAt) ? pairs.filter(isLater) : []);
    const filesIn = (some: Iterable<Pair>) =>
      [...some].flatMap(({ path, before, after }) =>
        !isInGit(path) && (isFile(before) || isFile(after)) ? displayPath(path) : [],
      );
    const laterFiles = filesIn(later);
    return {
      ...taken,
      id: await store.derive(taken.id, [...later].map(reversed)),
      changed: filesIn(pairs.filter((pair) => !later.has(pair))),
      dependencies: [
        ...pairs.flatMap(({ path, before, after }) =>
          before?.kind === "rebuilt" && !after && holdsPackages(path) ? `${displayPath(path)}/` : [],
        ),
        ...(await changedDependencies(taken.rebuilt, since, roots)),
      ],
      notes:
        laterFiles.length > 0
          ? [`Changed after the task's host died, so not counted as the task's: ${laterFiles.slice(0, 20).join(", ")}`]
          : [],
    };
  }

  /** A run ends with a summary of the diff that its judges have just read, and snapshots never change. */
  let latest: { readonly key: string; readonly summary: Diff } | undefined;
  async function diffOrSummary(place: Place, changes: readonly Change[], maxPatchBytes?: number): Promise<Diff> {
    const store = storeOf(place);
    const key = JSON.stringify([store.folder, place.worktree?.branch, changes]);
    if (!maxPatchBytes && latest?.key === key) return latest.summary;
    const made = await diff(place, changes, store, maxPatchBytes);
    latest = { key, summary: { ...made, patch: "", notes: [] } };
    return made;
  }

  return {
    id: "git",
    snapshot,
    snapshotAfter,
    listFiles: (place, id) => listFiles(id, storeOf(place)),
    readFiles: (place, id, paths) => readFiles(id, paths, storeOf(place)),
    wasBuilt: async (place, from, to) => wasBuilt((await snapshot(place)).rebuilt, from, to, new Roots(place)),
    async saveDependencies(place, signal) {
      const { rebuilt } = await snapshot(place, signal);
      return saveDependencies({ place, store: storeOf(place), git, signal }, rebuilt);
    },
    async fork(place, request, signal) {
      const { rebuilt } = await snapshot(place, signal);
      return forks.make((holder) =>
        fork({ place, store: storeOf(place), git, signal }, request, rebuilt, holder, home),
      );
    },
    openFork(place, name, request, signal) {
      const source = { place, store: storeOf(place), git, signal };
      const opening = { home, holders, storeName: storeNameOf(place), snapshot: (of: Place) => snapshot(of, signal) };
      return openLasting({ ...source, ...opening }, name, request);
    },
    dropForks: (place, isDropped) => holders.drop(storeNameOf(place), isDropped),
    async adopt(place, adoption) {
      const ready = holders.read(holders.around(adoption.folder)?.holder ?? adoption.folder);
      if (!ready) throw new Error(`The fork in ${adoption.folder} is no longer whole.`);
      return adopt({ place, store: storeOf(place), git, signal: undefined }, adoption, ready, snapshot);
    },
    holdsWork: async (worktree) => (await import("../forgetting/worktrees.js")).holdsWork(worktree, git),
    async forget(tasks, inUse) {
      const [place] = tasks;
      if (!place) return;
      const parts = { home, git, store: storeOf(place), storeName: storeNameOf(place), holders, forks };
      await (await import("../forgetting/forget.js")).forget(parts, tasks, inUse);
    },
    keepAlive: (place, taskId) => heartbeats.start(storeOf(place), taskId),
    diff: diffOrSummary,
    planUndo: async (place, changes) => planUndo((await snapshot(place)).id, changes, storeOf(place)),
    async restore(place, plan, again) {
      const store = storeOf(place);
      if (!again) return restore(place, await store.compare(plan.from, plan.to), store, git);
      await removeTemporaryFiles(place, await store.compare(plan.from, plan.to));
      const rest = await planUndo((await snapshot(place)).id, [{ from: plan.to, to: plan.from }], store, true);
      if (rest.conflicts.length > 0) {
        const what = `An undo in ${place.workspace} was cut off, and these have changed since: ${rest.conflicts.join(", ")}`;
        throw error("undo_conflict", `${what}\nMove those changes out of the way, and undo the task again.`);
      }
      await restore(place, await store.compare(rest.from, rest.to), store, git);
    },
  };
}

/**
 * For each repository that has lost or changed an object: everything lost from its object folder, and the parent
 * folders.
 */
function lostObjects(pairs: readonly Pair[], roots: Roots): Pair[] {
  const isLost = ({ before, after }: Pair) =>
    (before?.kind === "file" || before?.kind === "kept") && before.blob !== after?.blob;
  const isInRepository = (path: string) => roots.stats(path.slice(0, path.lastIndexOf("/.git/") + 5))?.isDirectory();
  const objectFolder = (path: string) => path.slice(0, path.lastIndexOf("/objects/"));
  const damaged = new Set(
    pairs.flatMap((pair) =>
      isLost(pair) && isObject(pair.path) && isInRepository(pair.path) ? objectFolder(pair.path) : [],
    ),
  );
  const lost = new Set(pairs.filter((pair) => isLost(pair) && damaged.has(objectFolder(pair.path))));
  const folders = new Set<string>();
  for (const { path } of lost) for (let folder = parentOf(path); folder; folder = parentOf(folder)) folders.add(folder);
  return pairs.filter((pair) => lost.has(pair) || (folders.has(pair.path) && pair.before?.kind === "folder"));
}
