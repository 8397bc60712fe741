import type { Paths, Writing, Written } from "@docket-agent/core";
import { firstFew } from "@docket-agent/kit/first-few";
import { checkOutput } from "./check-output.js";
import { branchTip, displayPath, isFile, isIn, isInGit, isObject, leadsTo, type Pair, parentOf } from "./entry.js";
import { changedDependencies, holdsPackages } from "./rebuilt.js";
import { restore } from "./restore.js";
import { Roots } from "./roots.js";
import type { Source } from "./source.js";
import type { Taken } from "./take.js";

const reversed = ({ path, before, after }: Pair): Pair => ({ path, before: after, after: before });

const noted = (what: string, paths: readonly string[]) => (paths.length > 0 ? [`${what}: ${firstFew(paths, 20)}`] : []);

/** Not so a folder that leads to a declared path, since it may hold a finished step's files too. */
const isInPart = (path: string, { paths = ["."], except = [] }: Paths) =>
  isIn(path, paths) && !isIn(path, except) && !leadsTo(path, except);

/** What a task has written. Git objects that it destroyed are put back, and files that changed after `diedAt` left out. */
export async function snapshotAfter(
  source: Source,
  { from, since, unfinished = [], checks }: Writing,
  snapshot: () => Promise<Taken>,
  diedAt = Number.POSITIVE_INFINITY,
): Promise<Written> {
  const { place, store, git } = source;
  const roots = new Roots(place);
  let taken = await snapshot();
  let pairs = await store.compare(from, taken.id);
  const lostHistory = lostObjects(pairs, roots);
  if (lostHistory.length > 0) {
    await restore(place, lostHistory.map(reversed), store, git);
    taken = await snapshot();
    pairs = await store.compare(from, taken.id);
  }

  const isSince = (path: string) => (roots.stats(path)?.ctimeMs ?? 0) > diedAt;
  // Reading a repository rewrites its index, so the index's time says nothing of who changed it. HEAD's log does.
  const isLater = ({ path, after }: Pair) =>
    isFile(after) && path !== branchTip && isSince(path.replace(/(?<=\/\.git\/(.+\/)?)index$/, "logs/HEAD"));
  const later = new Set(Number.isFinite(diedAt) ? pairs.filter(isLater) : []);
  const filesIn = (some: Iterable<Pair>) =>
    [...some].flatMap(({ path, before, after }) =>
      !isInGit(path) && (isFile(before) || isFile(after)) ? displayPath(path) : [],
    );
  const left = new Set(pairs.filter((pair) => later.has(pair) || unfinished.some((part) => isInPart(pair.path, part))));
  const own = pairs.filter((pair) => !left.has(pair));
  const id = await store.derive(taken.id, [...left].map(reversed));
  const rules = own.flatMap(({ path, before }) =>
    before && path.endsWith("/.git/info/exclude") ? displayPath(path) : [],
  );
  const output = await checkOutput([{ from, to: id, checks }], [own], source);
  return {
    ...taken,
    id,
    changed: filesIn(own.filter(({ path }) => !output.has(path))),
    dependencies: [
      ...own.flatMap(({ path, before, after }) =>
        before?.kind === "rebuilt" && !after && holdsPackages(path) ? `${displayPath(path)}/` : [],
      ),
      ...(await changedDependencies(taken.rebuilt, since, roots)),
    ],
    notes: [
      ...noted("Changed after the task's host died, so not counted as the task's", filesIn(later)),
      ...noted("Changed git's own ignore rules, which linters may follow too", rules),
    ],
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
