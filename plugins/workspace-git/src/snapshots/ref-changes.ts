import type { Change, Place, RefChange } from "@docket-agent/core";
import { branchTip, displayPath, type Entry, fromBytePath, movesRef, type Pair } from "./entry.js";
import { elsewhereThan } from "./other-worktrees.js";
import { gitFolderOf, refsIn, stashesIn, stashId } from "./refs.js";
import { Roots } from "./roots.js";
import type { Store } from "./store.js";

/** The branches, tags and stashes that these changes moved. `all` has the pairs of each change. */
export async function refChanges(
  place: Place,
  changes: readonly Change[],
  all: readonly Pair[][],
  store: Store,
): Promise<RefChange[]> {
  const { worktree } = place;
  const moves = new Map<string, RefChange>();
  const note = (repository: string, name: string, from: string | undefined, to: string | undefined) => {
    const key = `${repository}\0${name}`;
    if (from !== to)
      moves.set(key, {
        repository,
        name,
        from: moves.has(key) ? (moves.get(key)?.from ?? null) : (from ?? null),
        to: to ?? null,
      });
  };
  const textOf = async (entry: Entry | undefined) =>
    entry?.kind === "file" ? `${await store.read(entry)}`.trim() : undefined;
  for (const [at, pairs] of all.entries()) {
    const tip = pairs.find(({ path }) => path === branchTip);
    if (tip && worktree) note(".", `refs/heads/${worktree.branch}`, await textOf(tip.before), await textOf(tip.after));
    const moved = pairs.filter(movesRef);
    if (moved.length === 0) continue;
    const { from, to } = changes[at] as Change;
    const [before, after] = await Promise.all([store.entries(from), store.entries(to)]);
    for (const folder of new Set(moved.map(({ path }) => gitFolderOf(path, before, after)))) {
      const repository = displayPath(folder).replace(/(^|\/)\.git$/, "") || ".";
      const elsewhere = elsewhereThan(folder, new Roots(place));
      const [old, now] = await Promise.all([refsIn(folder, before, store), refsIn(folder, after, store)]);
      for (const ref of new Set([...old.keys(), ...now.keys()])) {
        if (ref !== "refs/stash" && !elsewhere.hasMoved(ref, old.get(ref), now.get(ref)))
          note(repository, fromBytePath(ref), old.get(ref), now.get(ref));
      }
      note(repository, "HEAD", await textOf(before.get(`${folder}/HEAD`)), await textOf(after.get(`${folder}/HEAD`)));
      const [had, has] = await Promise.all([stashesIn(folder, before, store), stashesIn(folder, after, store)]);
      for (const line of new Set([...had, ...has.filter((each) => !elsewhere.hasStash(each))])) {
        const idIn = (list: string[]) => (list.includes(line) ? stashId(line) : undefined);
        note(repository, `stash ${stashId(line).slice(0, 7)}`, idIn(had), idIn(has));
      }
    }
  }
  return [...moves.values()].filter(({ from, to }) => from !== to);
}
