import type { Change, FileChange, Workspaces } from "../contract/workspace.js";
import { some } from "../task/clip.js";
import type { Task } from "../task/state.js";

/** The files that were there by name, and the new ones of each top folder by the deepest folder that holds them all. */
function placesOf(files: readonly FileChange[]): string[] {
  const places = new Map<string, string>();
  for (const { path, status } of files) {
    const key = status === "added" ? path.replace(/\/.*/s, "/") : path;
    let place = places.get(key) ?? path;
    while (place !== path && !(place.endsWith("/") && path.startsWith(place))) place = place.replace(/[^/]+\/?$/, "");
    places.set(key, place);
  }
  return [...places.values()];
}

/**
 * A new virtual environment, say, would bury the work, so what the first setup wrote is only named. A later setup runs
 * the worker's code, so its changes stay, but for those in the folders that the first one made.
 */
export async function withoutSetup(
  { entry: { authority }, writes }: Task,
  first: Change,
  changes: readonly Change[],
  workspaces: Workspaces,
): Promise<{ changes: readonly Change[]; ofFirst: string[]; ofLater: string[] }> {
  const written = async (each: readonly Change[]) => (await workspaces.diff(authority, each)).files;
  const noteOf = (what: string, places: readonly string[]) =>
    places.length > 0 ? [`The diff leaves out what ${what}: ${some(places, 20)}`] : [];
  const places = placesOf(await written([first]));
  const ofFirst = noteOf("the first setup wrote", places);
  const isRerun = ({ from, to }: Change) =>
    writes.stretches.some((each) => each.isSetup && each.from === from && each.to === to);
  if (!changes.some(isRerun)) return { changes, ofFirst, ofLater: [] };

  const before = await workspaces.listFiles(authority, first.from);
  const rewritten = await written(changes.filter(isRerun));
  const folders = places.filter(
    (place) =>
      place.endsWith("/") &&
      rewritten.some(({ path }) => path.startsWith(place)) &&
      !before.some((path) => path.startsWith(place)),
  );
  const except = folders.map((folder) => folder.slice(0, -1));
  return {
    changes: changes.map((each) => (isRerun(each) ? { ...each, except: [...(each.except ?? []), ...except] } : each)),
    ofFirst,
    ofLater: noteOf("a later setup wrote in", folders),
  };
}
