import type { Change, UndoPlan } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import {
  adminRoot,
  branchTip,
  displayPath,
  type Entry,
  isInGit,
  isReachable,
  isSame,
  leadsTo,
  type Pair,
  parentOf,
} from "../entry.js";
import { conflict, revertEntry, revertValue } from "../merge.js";
import { elsewhereThan } from "../other-worktrees.js";
import { pairsIn } from "../pairs.js";
import { isCacheFolder } from "../rebuilt.js";
import { type Entries, gitFolderOf } from "../refs.js";
import { Roots } from "../roots.js";
import type { Source } from "../source.js";
import { databasesIn, revertDatabase, sqliteFilesOf, usedSince } from "./databases.js";
import { revertGit } from "./revert-git.js";

const named = (path: string) =>
  path === branchTip
    ? "the task's branch"
    : path.startsWith(adminRoot)
      ? `the worktree's ${displayPath(path)}`
      : displayPath(path);
const listed = (what: string, paths: ReadonlySet<string>) =>
  paths.size > 0 ? [`${what}: ${firstFew([...paths].map(displayPath), 20)}`] : [];

const isRebuilt = (entry: Entry | undefined) => entry?.kind === "rebuilt";
const isAnyFolder = (entry: Entry | undefined) => isRebuilt(entry) || entry?.kind === "folder";

/**
 * Works out what the snapshot `now` would be without these changes. With `resuming`, an undo was cut off, so a path may
 * have lost its old kind of entry and not yet have its new one, and a folder may not have its mode.
 */
export async function planUndo(
  now: string,
  changes: readonly Change[],
  { store, place }: Pick<Source, "store" | "place">,
  resuming = false,
): Promise<UndoPlan> {
  const present = await store.entries(now);
  const target = new Map(present);
  const [conflicts, lost, left] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const leftAlone = new Set<string>();
  const earlier: Entries[] = [];
  const missing = new Map<string, Entry>();
  /** For a folder that a later change made anew, the one that it replaced. */
  const replaced = new Map<string, Entry | undefined>();

  for (const change of changes.toReversed()) {
    const except = change.except?.flatMap(sqliteFilesOf) ?? [];
    // A folder that is not saved can only be removed whole, so it stays for a part that is to stay.
    const holdsExcepted = ({ path, after }: Pair) => isRebuilt(after) && leadsTo(path, except);
    const pairs = (await pairsIn({ ...change, except }, store)).filter((pair) => !holdsExcepted(pair));
    const before = await store.entries(change.from);
    earlier.push(before);
    const after = new Map(before);
    const byGitFolder = new Map<string, Pair[]>();
    for (const { path, after: entry } of pairs) entry ? after.set(path, entry) : after.delete(path);

    const databases = await databasesIn(pairs, { before, after, target }, store);
    for (const database of databases.filter(({ path }) => !leadsTo(path, except))) {
      const outcome = revertDatabase(database, { before, after, target }, resuming);
      if (outcome === "conflict") conflicts.add(database.path + usedSince);
      if (outcome === "unsaved") (before.has(database.path) ? lost : left).add(database.path);
    }
    const ofDatabases = new Set(databases.flatMap(({ parts }) => parts));

    for (const pair of pairs.filter(({ path }) => !ofDatabases.has(path))) {
      const { path } = pair;
      const entry = replaced.get(path) ?? target.get(path);
      if (path === branchTip) {
        const tip = revertValue(pair.before?.blob, pair.after?.blob, entry?.blob);
        if (tip === conflict) conflicts.add(path);
        else if (pair.before && tip === pair.before.blob) target.set(path, pair.before);
      } else if (isInGit(path)) {
        const folder = gitFolderOf(path, before, after);
        byGitFolder.get(folder)?.push(pair) ?? byGitFolder.set(folder, [pair]);
      } else if (pair.before?.kind === "unsaved") lost.add(path);
      else if (!pair.before && pair.after?.kind === "unsaved") left.add(path);
      else if (isRebuilt(pair.after) && isRebuilt(pair.before)) {
        if (isSame(entry, pair.after)) replaced.set(path, pair.before);
      }
      // One that has been made anew since stays as it is.
      else if (isRebuilt(pair.after) && isAnyFolder(entry) && !isSame(entry, pair.after)) continue;
      else if (pair.before?.kind !== "skipped" && pair.after?.kind !== "skipped") {
        const isBetweenKinds = !entry && pair.before?.kind !== pair.after?.kind;
        const isUnfinished =
          resuming && (isBetweenKinds || (entry?.kind === "folder" && pair.before?.kind === "folder"));
        const reverted = isUnfinished ? pair.before : await revertEntry(pair.before, pair.after, entry, store);
        replaced.delete(path);
        missing.delete(path);
        if (reverted === conflict) conflicts.add(path);
        else if (reverted?.kind === "rebuilt" && entry?.kind !== "rebuilt") missing.set(path, reverted);
        else if (reverted && reverted.kind !== "rebuilt") target.set(path, reverted);
        else if (!reverted) target.delete(path);
      }
    }
    for (const [folder, inside] of byGitFolder) {
      const elsewhere = elsewhereThan(folder, new Roots(place));
      const revert = { folder, pairs: inside, before, after, target, store, elsewhere, resuming, leftAlone };
      for (const path of await revertGit(revert)) conflicts.add(path);
    }
  }

  const moved = new Set<string>();
  const unwanted = [...present].filter(([path, entry]) => isRebuilt(entry) && !target.has(path));
  for (const [path, entry] of missing) {
    const at = unwanted.findIndex(([, other]) => other.blob === entry.blob);
    if (at === -1 || present.has(path) || !isReachable(path, present)) lost.add(path);
    else {
      target.set(path, unwanted.splice(at, 1)[0]?.[1] as Entry);
      moved.add(path);
    }
  }
  // What is lost may lie in one of these, as after a copy.
  const isAnyLost = [...missing.keys()].some((path) => !moved.has(path) && !isCacheFolder(path));
  for (const [path, entry] of isAnyLost ? unwanted : []) {
    left.add(path);
    target.set(path, entry);
  }

  for (const path of addParents(target, [present, ...earlier])) conflicts.add(path);
  const settings = [...present].flatMap(([path, entry]) =>
    path.endsWith("/.git/config") && target.has(path) && !isSame(entry, target.get(path)) ? path : [],
  );
  const notes = [
    ...listed("Not saved, so not brought back", lost),
    ...listed("Not saved, so left in place", left),
    ...listed("Moved in another worktree, so left as it is", leftAlone),
    ...listed("Git's settings go back too", new Set(settings)),
    ...listed("Moved back to its place", moved),
    ...listed("Made by the task, so removed", new Set(unwanted.flatMap(([path]) => (target.has(path) ? [] : path)))),
  ];
  if (conflicts.size > 0) return { from: now, to: now, conflicts: [...conflicts].sort().map(named), notes };
  const pairs = [...new Set([...present.keys(), ...target.keys()])]
    .map((path) => ({ path, before: present.get(path), after: target.get(path) }))
    .filter(({ before, after }) => !isSame(before, after));
  return { from: now, to: await store.derive(now, pairs), conflicts: [], notes };
}

/** A folder stays for what others have put in it, and comes back for what returns to it. Gives those that cannot. */
function addParents(target: Map<string, Entry>, known: readonly Entries[]): string[] {
  const clashes: string[] = [];
  // A map's iteration includes the parents that are added on the way.
  for (const path of target.keys()) {
    const parent = parentOf(path);
    if (!parent.includes("/") || target.get(parent)?.kind === "folder") continue;
    const folder = known.map((each) => each.get(parent)).find((entry) => entry?.kind === "folder");
    if (target.has(parent)) clashes.push(parent);
    else if (folder) target.set(parent, folder);
  }
  return clashes;
}
