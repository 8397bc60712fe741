import type { Writing, Written } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { isFile } from "./diff.js";
import { branchTip, displayPath, isInGit, isObject, type Pair, parentOf } from "./entry.js";
import { changedDependencies, holdsPackages } from "./rebuilt.js";
import { restore } from "./restore.js";
import { Roots } from "./roots.js";
import type { Source } from "./source.js";
import type { Taken } from "./take.js";

const reversed = ({ path, before, after }: Pair): Pair => ({ path, before: after, after: before });

/** What a task has written. Git objects that it destroyed are put back, and files that changed after `diedAt` left out. */
export async function snapshotAfter(
  { place, store, git }: Source,
  { from, since }: Writing,
  snapshot: () => Promise<Taken>,
  diedAt = Number.POSITIVE_INFINITY,
): Promise<Written> {
  const roots = new Roots(place);
  let taken = await snapshot();
  let pairs = await store.compare(from, taken.id);
  const lostHistory = lostObjects(pairs, roots);
  if (lostHistory.length > 0) {
    await restore(place, lostHistory.map(reversed), store, git);
    taken = await snapshot();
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
        ? [`Changed after the task's host died, so not counted as the task's: ${firstFew(laterFiles, 20)}`]
        : [],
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
