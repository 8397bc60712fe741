import { mkdir } from "node:fs/promises";
import { join, relative } from "node:path";
import type { LastingFork, Place, Workspaces } from "@docket-agent/core";
import { isCargoTarget } from "../copies/cargo.js";
import { statsOf } from "../copies/mirror.js";
import { removeTree } from "../copies/tree.js";
import { displayPath } from "../snapshots/entry.js";
import { holdsPackages } from "../snapshots/rebuilt.js";
import type { Source } from "../snapshots/source.js";
import type { Copied, Taken } from "../snapshots/take.js";
import { fork, outputIn } from "./fork.js";
import type { Holders } from "./holders.js";
import { refresh } from "./refresh.js";

/** A project with fewer files, and no packages, is copied about as quickly as a spare is brought up to date. */
const leastForSpare = 2000;

export interface Opening extends Source {
  readonly home: string;
  readonly holders: Holders;
  readonly storeName: string;
  snapshot(place: Place, copied?: Copied): Promise<Taken>;
  /** Left until the adoption, what this does to the workspace's packages would clash with the attempt's. */
  snapshotBefore(): Promise<Taken>;
}

/** Cargo goes by the times of files, which only a new copy has right. A `.git` file leads to refs that no snapshot has. */
function suitsSpare({ workspace }: Place, { entryCount, rebuilt }: Taken): boolean {
  const isLarge = entryCount >= leastForSpare || rebuilt.some(holdsPackages);
  const hasCargo = rebuilt.some((path) => isCargoTarget(join(workspace, displayPath(path))));
  return isLarge && !hasCargo && !statsOf(join(workspace, ".git"))?.isFile();
}

/**
 * Gives an attempt its fork: the one that it had, or a spare that is brought up to date, or a new copy. An overlay would
 * not do, since the file tools run in the host and could not see it, and the operator's edits would show through.
 */
export async function openLasting(
  opening: Opening,
  name: string,
  { at, inPlace }: Parameters<Workspaces["openFork"]>[2],
): Promise<LastingFork> {
  const { place, holders, storeName, snapshot, home } = opening;
  const mayShare = at === undefined && inPlace === true && !place.worktree;
  const holder = await holders.take(storeName, name, mayShare);
  const had = holders.read(holder);
  const ownSnapshot = ({ folder }: { folder: string }) => snapshot({ workspace: folder });
  /** A fork has only the files of a nested repository. Its hooks are among those, and would be adopted. */
  const withNested = (own: Taken, folder: string, { repositories }: Taken): Taken => {
    const nested = repositories.map((path) => join(folder, relative(place.workspace, path)));
    return { ...own, repositories: [...new Set([...own.repositories, ...nested])] };
  };
  if (at !== undefined && had?.name === name) {
    const [own, workspace] = await Promise.all([ownSnapshot(had), snapshot(place)]);
    return { ...had, isNew: false, snapshot: withNested(own, had.folder, workspace) };
  }

  await holders.unready(holder);
  const [workspace, used] = await Promise.all([
    opening.snapshotBefore(),
    had && ownSnapshot(had).catch(() => undefined),
  ]);
  const copiedFrom = Date.now();
  const isShared = mayShare && suitsSpare(place, workspace);
  // Whatever an earlier worker has done to a spare, a new copy can take its place.
  const isRefreshed =
    isShared &&
    had?.isReusable &&
    used &&
    (await refresh(opening, had.folder, had.clean, [workspace, used]).catch(() => false));
  const copy = async () => {
    const files = join(holder, "files");
    await removeTree(files);
    await mkdir(files);
    const request = { at: at ?? workspace.id, inPlace, dependencies: { since: Date.now() } };
    return fork(opening, { ...request, output: outputIn(place, workspace) }, workspace.rebuilt, files, home);
  };
  const { folder, root, original, copied } = isRefreshed ? { ...had, copied: undefined } : await copy();
  const copiedBy = Date.now() + 1;
  const first = await snapshot({ workspace: folder }, copied);
  const clean = { own: first.id, base: workspace.id, copiedFrom, copiedBy };
  await holders.write(holder, name, { folder, root, original, clean, isReusable: isShared && folder === root });
  return { folder, root, original, isNew: true, snapshot: withNested(first, folder, workspace) };
}
