import { lutimesSync, type Stats } from "node:fs";
import { join } from "node:path";
import { mirrorPackages } from "../copies/mirror.js";
import { relocate } from "../copies/relocate.js";
import { removeTree } from "../copies/tree.js";
import { pathsIn } from "../git.js";
import { changesSetting, displayPath, hasContent, isOwn, isSaved, movesRef, type Pair } from "../snapshots/entry.js";
import { holdsOutput, holdsPackages } from "../snapshots/rebuilt.js";
import { restore } from "../snapshots/restore.js";
import type { Source } from "../snapshots/source.js";
import type { Taken } from "../snapshots/take.js";
import { buildOutput, longAgo, outputIn } from "./fork.js";
import { repositoryOf, writeRepository } from "./repository.js";

/** How a fork stood before any attempt worked in it. */
export interface Clean {
  /** Its own snapshot, and the workspace's that it was made from. */
  readonly own: string;
  readonly base: string;
  /** When its packages began to be copied, and when that had ended. */
  readonly copiedFrom: number;
  readonly copiedBy: number;
}

/** Past this, a new copy is quicker, since each restored file is synced. */
const maxRestored = 2000;

/** A folder that a build made can simply go. */
const mayRestore = (pair: Pair) =>
  isSaved(pair) || !pair.after || (pair.after.kind === "kept" && pair.before?.kind !== "folder");
/** A link is rewritten for the fork. */
const mayCarryOver = (pair: Pair) =>
  (isSaved(pair) && pair.after?.kind !== "link") ||
  [pair.before, pair.after].every((each) => !each || each.kind === "rebuilt");

/**
 * Makes a used fork of a whole project what a new one would be, by writing only what differs. False if it cannot, and
 * the fork is then of no use.
 */
export async function refresh(
  source: Source,
  folder: string,
  clean: Clean,
  [workspace, used]: readonly [Taken, Taken],
): Promise<boolean> {
  const { place, store, git } = source;
  const since = await store.compare(clean.base, workspace.id);
  const packages = workspace.rebuilt.filter(holdsPackages);
  const edits = since.filter(isOwn);
  if (!edits.every(mayCarryOver) || edits.some(({ path }) => holdsPackages(path))) return false;
  const pairs = await store.compare(used.id, await store.derive(clean.own, edits.filter(isSaved)));
  if (pairs.length > maxRestored || !pairs.every(mayRestore)) return false;
  await restore({ workspace: folder }, pairs, store, git);

  const isOutOfDate = (original: Stats, copy: Stats | undefined) =>
    !copy ||
    copy.ctimeMs > clean.copiedBy ||
    original.ctimeMs >= clean.copiedFrom ||
    // Its folder may have been moved, which changes no time of its own.
    (original.isFile() && (copy.size !== original.size || Math.abs(copy.mtimeMs - original.mtimeMs) > 1));
  let hasCopied = false;
  const output = outputIn(place, workspace);
  const unwanted = used.rebuilt.filter((path) => holdsOutput(path) && !output.includes(path));
  // Where it differed from the clean fork, it has gone already, and a link may now be on the way.
  for (const path of unwanted)
    if (!pairs.some((pair) => pair.path === path)) await removeTree(join(folder, displayPath(path)));
  for (const path of [...packages, ...output].map(displayPath)) {
    const [from, to] = [join(place.workspace, path), join(folder, path)];
    hasCopied = (await mirrorPackages(from, to, { isOutOfDate, isRemoved: () => true })) || hasCopied;
  }
  if (hasCopied) await relocate(folder, { from: place.workspace, to: folder }, true);

  if (since.some((pair) => movesRef(pair) || changesSetting(pair))) {
    await removeTree(join(folder, ".git"));
    const repository = await repositoryOf(await store.entries(workspace.id), source);
    if (repository) await writeRepository(repository, folder, source);
  }
  const written = pairs.flatMap((pair) => (isOwn(pair) && hasContent(pair.after) ? displayPath(pair.path) : []));
  const asking = {
    cwd: folder,
    env: { GIT_DIR: join(folder, ".git"), GIT_LITERAL_PATHSPECS: "0" },
    input: written.join("\0"),
  };
  const ignored = written.length > 0 ? pathsIn(await git.attempt(["check-ignore", "-z", "--stdin"], asking)) : [];
  for (const path of [...ignored, ...written.filter((each) => buildOutput.test(`/${each}`))])
    lutimesSync(join(folder, path), longAgo, longAgo);
  return true;
}
