import { join } from "node:path";
import type { Adopted, Adoption, Place } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { isWithin } from "@docket-agent/kit/paths";
import { removeTree } from "../copies/tree.js";
import type { Ready } from "../forks/holders.js";
import { displayPath, type Entry, isOwn, isSame, movesRef, type Pair } from "../snapshots/entry.js";
import { changedDependencies, holdsOutput, holdsPackages } from "../snapshots/rebuilt.js";
import type { Entries } from "../snapshots/refs.js";
import { removeTemporaryFiles, restore } from "../snapshots/restore.js";
import { Roots } from "../snapshots/roots.js";
import type { Source } from "../snapshots/source.js";
import type { Taken } from "../snapshots/take.js";
import { unlessInUse } from "../snapshots/undo/in-use.js";
import { planUndo } from "../snapshots/undo/plan-undo.js";
import { changesGit, haveSameFiles } from "./as-judged.js";
import { carry, hasChanged, isCarried, planCarrying, type Sides } from "./carry.js";
import { pairBack } from "./rewritten.js";

/** Every install writes these anew, so any two clash in them. */
const installersRecord =
  /(^|\/)node_modules\/(\.[^/]+|\.pnpm\/lock\.yaml)$|\/site-packages\/([^/]+\.dist-info\/|_+editable)/;

const isUnsaved = (entry: Entry | undefined) => entry?.kind === "unsaved" || entry?.kind === "skipped";
const savedPart = (entry: Entry | undefined) => (isUnsaved(entry) || entry?.kind === "rebuilt" ? undefined : entry);

/** The workspace's folders of packages, output or caches that the fork has removed, or whose folder it has. */
function goneWith(changes: readonly Pair[], rebuilt: readonly string[], present: Entries): Pair[] {
  const isFolder = (entry: Entry | undefined) => entry?.kind === "folder" || entry?.kind === "rebuilt";
  const removed = changes.filter(({ before, after }) => isFolder(before) && !isFolder(after));
  return rebuilt
    .filter((path) => removed.some((each) => isWithin(path, each.path)))
    .map((path) => ({ path, before: present.get(path), after: undefined }));
}

/** New work that no snapshot holds goes where the workspace has nothing. Nothing that could not be brought back is replaced. */
async function planUnsaved(changes: readonly Pair[], present: Entries, sides: Sides) {
  const made = changes.filter(({ after }) => isUnsaved(after));
  // The merge clears a saved entry out of the way, or has a conflict of its own.
  const replacing = made.filter(({ before }) => savedPart(before));
  const others = made.filter((pair) => !replacing.includes(pair));
  const { copies, clashes } = await planCarrying(
    others.map(({ path }) => displayPath(path)),
    sides,
  );
  const dropped = changes.filter(({ path, before, after }) => isUnsaved(before) && !after && present.has(path));
  const kept = "is not saved, so it is never replaced or removed";
  return {
    copies: [...copies, ...replacing.map(({ path }) => displayPath(path))],
    conflicts: [
      ...clashes.map((path) => `${path} (it ${kept}; the attempt's is ${join(sides.fork, path)})`),
      ...dropped.map(({ path }) => `${displayPath(path)} (it ${kept})`),
    ],
  };
}

/**
 * Merges a fork's change into the workspace. That is an undo of the way back, so it keeps others' changes as one does.
 * Every conflict is found before anything is written.
 */
export async function adopt(
  { place, store, git }: Source,
  { folder, from, to, hasNewPackages, again }: Adoption,
  { root, original, clean }: Ready,
  snapshot: (place: Place) => Promise<Taken>,
): Promise<Adopted> {
  const sides = { fork: folder, workspace: place.workspace, back: { from: root, to: original } };
  const all = await store.compare(from, to);
  if (again) await removeTemporaryFiles(place, all.filter(isOwn));
  const [workspace, own] = await Promise.all([snapshot(place), snapshot({ workspace: folder })]);
  const present = await store.entries(workspace.id);
  const changes = all.filter(
    (pair) => isOwn(pair) && !(isUnsaved(pair.after) && isCarried(displayPath(pair.path), sides)),
  );
  const gone = goneWith(changes, workspace.rebuilt, present);
  const byPath = new Map(gone.map((pair) => [pair.path, pair]));
  for (const { path, before, after } of changes) {
    const pair = { path, before: byPath.get(path)?.before ?? savedPart(before), after: savedPart(after) };
    if (!isSame(pair.before, pair.after)) byPath.set(path, await pairBack(pair, present.get(path), sides, store));
  }
  const merged = [...byPath.values()];
  const atStart = await store.entries(from);
  const base = await store.derive(
    from,
    merged.map(({ path, before }) => ({ path, before: atStart.get(path), after: before })),
  );
  const back = { from: await store.derive(base, merged), to: base };
  const plan = await unlessInUse(await planUndo(workspace.id, [back], { place, store }, again), { place, store });

  const foldersOf = (holds: (path: string) => boolean) => own.rebuilt.filter(holds).map(displayPath);
  const unsaved = await planUnsaved(changes, present, sides);
  const packages = await planCarrying(hasNewPackages ? foldersOf(holdsPackages) : [], sides, clean);
  const inPackages = packages.clashes.filter((path) => !installersRecord.test(path));
  const output = await planCarrying(foldersOf(holdsOutput), sides, clean);
  const inUse = gone
    .flatMap(({ path }) => (holdsPackages(path) ? displayPath(path) : []))
    .filter((path) => hasChanged(join(place.workspace, path), clean.copiedFrom));
  const conflicts = [...plan.conflicts, ...unsaved.conflicts, ...inPackages, ...inUse];
  if (conflicts.length > 0) return { conflicts, notes: [], isSame: false };

  await restore(place, await store.compare(plan.from, plan.to), store, git);
  for (const path of packages.removals) await removeTree(join(place.workspace, path));
  const homeless = await carry(unsaved.copies, sides, "files");
  if (homeless.length > 0) throw new Error(`The workspace no longer has a folder for ${homeless.join(", ")}.`);
  const left = [
    ...(await carry(packages.copies, sides, "packages")),
    ...(await carry(output.copies, sides, "output")),
    ...output.clashes,
  ];

  // What lies beside a workspace in its checkout is in no snapshot.
  const isAsJudged =
    folder === root &&
    [unsaved.copies, gone, ...Object.values(packages), ...Object.values(output)].flat().length === 0 &&
    (await haveSameFiles(await store.compare(plan.to, to), sides, store)) &&
    !(await changesGit([...all, ...(await store.compare(clean.base, workspace.id))], store)) &&
    (await changedDependencies(workspace.rebuilt, clean.copiedFrom, new Roots(place))).length === 0;
  return {
    conflicts: [],
    notes: [
      ...(all.some(movesRef) ? ["The attempt's files were merged, and not its commits, branches or stashes."] : []),
      ...(packages.clashes.length > 0
        ? ["Packages were installed in the workspace during the attempt too. Install again, to put the records right."]
        : []),
      ...(left.length > 0 ? [`Installed or built by the attempt, and not merged: ${firstFew(left, 20)}`] : []),
    ],
    isSame: isAsJudged,
  };
}
