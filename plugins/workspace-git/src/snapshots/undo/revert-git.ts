import { isObject, isSame, movesRef, put } from "../entry.js";
import { conflict } from "../merge.js";
import { isRefFile } from "../refs.js";
import type { GitRevert } from "./git-change.js";
import { isSharedIndex, revertIndex } from "./revert-index.js";
import { revertRefs, strandedHead } from "./revert-refs.js";

/**
 * A later change to one of these is a conflict. The other files are logs and notes, of which the later version stays.
 */
const conflictFiles = /^(HEAD|config|shallow|reftable\/.*|hooks\/.*|info\/(exclude|attributes|sparse-checkout))$/;

/** Takes back what a change did in one git folder, and gives the paths that clash with later changes. */
export async function revertGit(revert: GitRevert): Promise<string[]> {
  const { folder, pairs, before, after, target, elsewhere } = revert;
  const nameOf = (path: string) => path.slice(folder.length + 1);
  const isChangedSince = (isWanted: (name: string) => boolean) =>
    [...target.keys(), ...after.keys()].some(
      (path) => path.startsWith(`${folder}/`) && isWanted(nameOf(path)) && !isSame(target.get(path), after.get(path)),
    );
  // A repository that the change made is removed entirely, or kept entirely if someone else has used it since.
  if (pairs.some((pair) => pair.path === folder && !before.has(folder))) {
    if (target.has(folder) && isChangedSince((name) => name !== "index")) return [folder];
    for (const { path } of pairs) target.delete(path);
    return [];
  }

  const isRef = (name: string) => isRefFile(name) || name === "logs/refs/stash";
  const hasRefs = pairs.some(({ path }) => isRef(nameOf(path)));
  const mayBeOthers = (name: string) =>
    elsewhere.hasRef(name) || (elsewhere.isAny && /^packed-refs$|refs\/stash$/.test(name));
  const byRef = hasRefs && (pairs.some(({ path }) => mayBeOthers(nameOf(path))) || isChangedSince(isRef));
  const conflicts = [
    ...(revert.resuming ? [] : await strandedHead(revert)),
    ...(byRef ? await revertRefs(revert) : []),
  ];
  // What the old refs and index lead to may have been pruned since, by a gc that no longer saw it in use.
  const [hasMoved, hasStaged] = [pairs.some(movesRef), pairs.some(({ path }) => nameOf(path) === "index")];
  for (const [path, entry] of target.has(`${folder}/HEAD`) && (hasMoved || hasStaged) ? before : []) {
    const mayBeNeeded =
      path.startsWith(`${folder}/objects/`) && isObject(path) && (hasMoved || !path.includes("/pack/"));
    if (mayBeNeeded && !target.has(path)) target.set(path, entry);
  }
  const isRestaged = !isSame(target.get(`${folder}/index`), after.get(`${folder}/index`));
  for (const pair of pairs) {
    const [name, now] = [nameOf(pair.path), target.get(pair.path)];
    // An object is never removed, since a later commit may need it. Nor is a folder that git expects.
    const mustStay = !pair.before && (/^(objects|lfs)(\/|$)/.test(name) || (isRestaged && isSharedIndex(name)));
    if (mustStay || (byRef && isRef(name)) || (pair.after && elsewhere.hasRef(name.replace(/^logs\//, "")))) continue;
    if (isSame(now, pair.after)) put(target, pair.path, pair.before);
    else if (name === "index") {
      const index = await revertIndex(pair, now, revert);
      if (index === conflict) conflicts.push(pair.path);
      else put(target, pair.path, index);
    } else if (conflictFiles.test(name) && !isSame(now, pair.before)) conflicts.push(pair.path);
  }
  return conflicts;
}
