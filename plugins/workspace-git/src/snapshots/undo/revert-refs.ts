import { isSame, movesRef, put } from "../entry.js";
import { conflict, revertValue } from "../merge.js";
import { type Entries, refsIn, stashesIn, stashId } from "../refs.js";
import type { Store } from "../store.js";
import { type GitRevert, plainFile } from "./git-change.js";

/** HEAD, its branch and the files belong together, so neither of the two goes back once the other has moved on. */
export async function strandedHead({ folder, pairs, before, after, target, store }: GitRevert): Promise<string[]> {
  const states = [before, after, target];
  const heads = states.map((entries) => entries.get(`${folder}/HEAD`));
  const [wasSwitched, isSwitched] = [!isSame(heads[0], heads[1]), !isSame(heads[1], heads[2])];
  if (wasSwitched === isSwitched || heads[2]?.kind !== "file" || !pairs.some(movesRef)) return [];
  const branch = /^ref: (.+)/.exec((await store.read(heads[2])).toString("latin1"))?.[1] ?? "";
  const [old, moved, now] = await Promise.all(
    states.map(async (each) => (await refsIn(folder, each, store)).get(branch)),
  );
  const isStranded = isSwitched ? old !== moved && now !== old : now !== moved;
  return isStranded ? [`${folder}/${branch} (it is checked out)`] : [];
}

/** Ref by ref, since git moves them between their own files and `packed-refs` as it pleases. */
export async function revertRefs({
  folder,
  before,
  after,
  target,
  store,
  elsewhere,
  leftAlone,
}: GitRevert): Promise<string[]> {
  const read = <T>(reader: (folder: string, entries: Entries, store: Store) => Promise<T>) =>
    Promise.all([reader(folder, before, store), reader(folder, after, store), reader(folder, target, store)]);
  const [[old, moved, now], [oldStashes, movedStashes, stashes]] = await Promise.all([read(refsIn), read(stashesIn)]);
  const wanted = new Map<string, string | undefined>();
  const conflicts: string[] = [];
  for (const ref of new Set([...old.keys(), ...moved.keys()])) {
    const isOthers = now.has(ref) && elsewhere.hasMoved(ref, old.get(ref), moved.get(ref));
    if (isOthers) leftAlone.add(`${folder}/${ref}`);
    const value =
      isOthers || ref === "refs/stash" ? now.get(ref) : revertValue(old.get(ref), moved.get(ref), now.get(ref));
    if (value === conflict) conflicts.push(`${folder}/${ref}`);
    else if (value !== now.get(ref)) wanted.set(ref, value);
  }

  if (oldStashes.join() !== movedStashes.join()) {
    const kept = oldStashes.filter((line) => stashes.includes(line) || !movedStashes.includes(line));
    const isOthers = (line: string) => !movedStashes.includes(line) || elsewhere.hasStash(line);
    const list = [...kept, ...stashes.filter((line) => !oldStashes.includes(line) && isOthers(line))];
    const log = list.map(
      (line, at) => `${at > 0 ? stashId(list[at - 1] as string) : stashId(line).replace(/./g, "0")} ${line}\n`,
    );
    put(
      target,
      `${folder}/logs/refs/stash`,
      list.length > 0 ? await store.save(Buffer.from(log.join(""), "latin1"), plainFile) : undefined,
    );
    wanted.set("refs/stash", list.length > 0 ? stashId(list.at(-1) as string) : undefined);
  }

  for (const [ref, value] of wanted)
    put(target, `${folder}/${ref}`, value ? await store.save(`${value}\n`, plainFile) : undefined);
  const packed = target.get(`${folder}/packed-refs`);
  if (packed && wanted.size > 0) {
    const text = (await store.read(packed)).toString("latin1");
    const rest = text.replace(/^\w+ (.+)\n(\^\w+\n)?/gm, (lines, ref) => (wanted.has(ref) ? "" : lines));
    target.set(`${folder}/packed-refs`, await store.save(Buffer.from(rest, "latin1"), packed));
  }
  return conflicts;
}
