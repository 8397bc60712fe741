import { hash } from "node:crypto";
import { join } from "node:path";
import type { Change, Diff, Host, Place, Workspaces } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { adopt } from "../adoption/adopt.js";
import { saveDependencies } from "../forks/dependencies.js";
import { fork } from "../forks/fork.js";
import { Forks } from "../forks/forks.js";
import { Holders } from "../forks/holders.js";
import { openLasting } from "../forks/lasting.js";
import type { Git } from "../git.js";
import type { Merging, Outputs } from "../worktrees/merging.js";
import { snapshotAfter } from "./after-writing.js";
import { writtenByChecks } from "./check-output.js";
import { diff } from "./diff.js";
import { displayPath } from "./entry.js";
import { unshare } from "./hard-links.js";
import { Heartbeats } from "./heartbeat.js";
import { Indexes } from "./indexes.js";
import { listFiles, readFiles } from "./read-files.js";
import { wasBuilt } from "./rebuilt.js";
import { removeTemporaryFiles, restore } from "./restore.js";
import { Roots } from "./roots.js";
import { Store } from "./store.js";
import { type Copied, type Settings, take } from "./take.js";
import { planAroundOutput } from "./undo/around-output.js";
import { unlessInUse } from "./undo/in-use.js";
import { planUndo } from "./undo/plan-undo.js";

export function gitSnapshots(host: Host, git: Git, settings: Settings): Omit<Workspaces, keyof Merging> & Outputs {
  const { home, error, isEnvFile } = host;
  const [heartbeats, indexes] = [new Heartbeats(), new Indexes()];
  const holders = new Holders(home);
  const storeNameOf = ({ workspace, worktree }: Place) => hash("sha256", worktree?.source ?? workspace).slice(0, 24);
  function storeOf(place: Place): Store {
    const { store = storeNameOf(place), holder } = holders.around(place.workspace) ?? {};
    // Beside the worktrees, which several nodes share.
    return new Store(join(home, "worktrees/snapshots", store), git, indexes, holder);
  }
  const sourceOf = (place: Place, signal?: AbortSignal) => ({ place, store: storeOf(place), git, signal, isEnvFile });
  const forks = new Forks(join(home, "worktrees/forks"));
  const snapshot = (place: Place, signal?: AbortSignal, copied?: Copied) =>
    take(place, storeOf(place), git, { ...settings, copied }, signal);
  const unsharing = new KeyedQueue();
  async function snapshotBefore(place: Place, signal?: AbortSignal) {
    const taken = await snapshot(place, signal);
    await unsharing.run(place.workspace, () => unshare(place, taken, settings.skip, signal));
    return taken;
  }

  /** A run ends with a summary of the diff that its judges have just read, and snapshots never change. */
  let latest: { readonly key: string; readonly summary: Diff } | undefined;
  async function diffOrSummary(place: Place, changes: readonly Change[], maxPatchBytes?: number): Promise<Diff> {
    const store = storeOf(place);
    const key = JSON.stringify([store.folder, place.worktree?.branch, changes]);
    if (!maxPatchBytes && latest?.key === key) return latest.summary;
    const made = await diff(sourceOf(place), changes, maxPatchBytes);
    latest = { key, summary: { ...made, patch: "", notes: [] } };
    return made;
  }

  return {
    id: "git",
    snapshot,
    snapshotBefore,
    async snapshotAfter(place, writing) {
      const source = sourceOf(place);
      return snapshotAfter(source, writing, () => snapshot(place), heartbeats.diedAt(source.store, writing.taskId));
    },
    listFiles: (place, id) => listFiles(id, storeOf(place)),
    readFiles: (place, id, paths) => readFiles(id, paths, storeOf(place)),
    wasBuilt: async (place, from, to) => wasBuilt((await snapshot(place)).rebuilt, from, to, new Roots(place)),
    async saveDependencies(place, signal) {
      const { rebuilt } = await snapshot(place, signal);
      return saveDependencies(sourceOf(place, signal), rebuilt);
    },
    async fork(place, request, signal) {
      const { rebuilt } = await snapshot(place, signal);
      return forks.make(async (holder) => {
        const { copied: _, ...made } = await fork(sourceOf(place, signal), request, rebuilt, holder, home);
        return made;
      });
    },
    openFork(place, name, request, signal) {
      const opening = {
        home,
        holders,
        storeName: storeNameOf(place),
        snapshot: (of: Place, copied?: Copied) => snapshot(of, signal, copied),
        snapshotBefore: () => snapshotBefore(place, signal),
      };
      return openLasting({ ...sourceOf(place, signal), ...opening }, name, request);
    },
    dropForks: (place, isDropped) => holders.drop(storeNameOf(place), isDropped),
    async adopt(place, adoption) {
      const ready = holders.read(holders.around(adoption.folder)?.holder ?? adoption.folder);
      if (!ready) throw new Error(`The fork in ${adoption.folder} is no longer whole.`);
      return adopt(sourceOf(place), adoption, ready, snapshot);
    },
    workHeld: async (worktree, id) => (await import("../forgetting/worktrees.js")).workHeld(worktree, id, git),
    async forget(tasks, inUse) {
      const [place] = tasks;
      if (!place) return;
      const parts = { home, git, store: storeOf(place), storeName: storeNameOf(place), holders, forks };
      await (await import("../forgetting/forget.js")).forget(parts, tasks, inUse);
    },
    keepAlive: (place, taskId) => heartbeats.start(storeOf(place), taskId),
    diff: diffOrSummary,
    outputOf: async (place, work) => [...(await writtenByChecks(work, sourceOf(place))).keys()].map(displayPath),
    async planUndo(place, changes, work = [], isForNow = false) {
      const plan = await planAroundOutput((await snapshot(place)).id, changes, work, sourceOf(place));
      return isForNow ? unlessInUse(plan, sourceOf(place)) : plan;
    },
    async restore(place, plan, again) {
      const store = storeOf(place);
      if (!again) return restore(place, await store.compare(plan.from, plan.to), store, git);
      await removeTemporaryFiles(place, await store.compare(plan.from, plan.to));
      const left = await planUndo(
        (await snapshot(place)).id,
        [{ from: plan.to, to: plan.from }],
        { place, store },
        true,
      );
      const rest = await unlessInUse(left, { place, store });
      if (rest.conflicts.length > 0) {
        const what = `An undo in ${place.workspace} was cut off, and these have changed since: ${rest.conflicts.join(", ")}`;
        throw error("undo_conflict", `${what}\nMove those changes out of the way, and undo the task again.`);
      }
      await restore(place, await store.compare(rest.from, rest.to), store, git);
    },
  };
}
