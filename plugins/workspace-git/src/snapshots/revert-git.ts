import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bytePathsIn } from "../git.js";
import { type Entry, isObject, isSame, movesRef, type Pair } from "./entry.js";
import { conflict, type Reverted, revertValue } from "./merge.js";
import type { Elsewhere } from "./other-worktrees.js";
import { type Entries, isRefFile, refsIn, stashesIn, stashId } from "./refs.js";
import type { Store } from "./store.js";

export interface GitRevert {
  readonly folder: string;
  /** What the change did in the folder. */
  readonly pairs: readonly Pair[];
  readonly before: Entries;
  readonly after: Entries;
  /** The workspace as it is, which this turns into what it should be. */
  readonly target: Map<string, Entry>;
  readonly store: Store;
  readonly elsewhere: Elsewhere;
  /** An undo was cut off, so HEAD and its branch may be half-way. */
  readonly resuming: boolean;
  /** Gathers the refs that it leaves to another worktree. */
  readonly leftAlone: Set<string>;
}

const plainFile = { kind: "file", mode: 0o644 } as const;
/**
 * A later change to one of these is a conflict. The other files are logs and notes, of which the later version stays.
 */
const conflictFiles = /^(HEAD|config|shallow|reftable\/.*|hooks\/.*|info\/(exclude|attributes|sparse-checkout))$/;

/** Under `core.splitIndex`, the index holds only what differs from such a file. */
const isSharedIndex = (name: string) => /^sharedindex\.\w+$/.test(name);

const put = (target: Map<string, Entry>, path: string, entry: Entry | undefined) =>
  entry ? target.set(path, entry) : target.delete(path);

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
  const byRef = hasRefs && (elsewhere.isAny || isChangedSince(isRef));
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

/** HEAD, its branch and the files belong together, so neither of the two goes back once the other has moved on. */
async function strandedHead({ folder, pairs, before, after, target, store }: GitRevert): Promise<string[]> {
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
async function revertRefs({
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

/** Path by path, since even `git status` writes the index anew. */
function revertIndex(
  { before, after }: Pair,
  now: Entry | undefined,
  { folder, target, store, ...states }: GitRevert,
): Promise<Reverted> {
  const nameOf = (path: string) => path.slice(folder.length + 1);
  const shared = new Map(
    [states.before, states.after, target].flatMap((entries) =>
      [...entries].filter(([path]) => path.startsWith(`${folder}/`) && isSharedIndex(nameOf(path))),
    ),
  );
  const given = [before, after, now, ...shared.values()].filter((each) => each?.kind === "file") as Entry[];
  return store.withFiles(given, async (cwd) => {
    for (const [path, { blob }] of shared) await symlink(blob, join(cwd, nameOf(path)));
    // An index says nothing of the length of its ids, and git takes that from the folder that it runs in.
    const config = target.get(`${folder}/config`);
    const isLong = config?.kind === "file" && /objectformat\s*=\s*sha256/i.test(`${await store.read(config)}`);
    for (const name of ["objects", "refs"]) await mkdir(join(cwd, name));
    await writeFile(join(cwd, "HEAD"), "ref: refs/heads/none\n");
    await writeFile(
      join(cwd, "config"),
      isLong ? "[core] repositoryFormatVersion = 1\n[extensions] objectFormat = sha256\n" : "",
    );
    const on = (entry: Entry | undefined) => ({
      cwd,
      env: { GIT_DIR: cwd, GIT_INDEX_FILE: join(cwd, entry?.blob ?? "none") },
    });
    const staged = async (entry: Entry | undefined) => {
      const listed = await store.attempt(["ls-files", "--stage", "-z"], on(entry));
      const lines = new Map<string, string>();
      for (const line of bytePathsIn(listed)) {
        const path = line.slice(line.indexOf("\t") + 1);
        lines.set(path, `${lines.get(path) ?? ""}${line}\0`);
      }
      return listed.failure ? undefined : lines;
    };
    const [old, moved, present] = await Promise.all([staged(before), staged(after), staged(now)]);
    if (!old || !moved || !present) return conflict;
    const isEqual = (a: Map<string, string>, b: Map<string, string>) =>
      a.size === b.size && [...a].every(([path, line]) => b.get(path) === line);
    if (isEqual(old, moved)) return now;
    if (isEqual(moved, present)) return before;

    let input = "";
    for (const path of new Set([...old.keys(), ...moved.keys()])) {
      const lines = revertValue(old.get(path), moved.get(path), present.get(path));
      if (lines === conflict) return conflict;
      if (lines !== present.get(path)) input += `0 ${"0".repeat(isLong ? 64 : 40)}\t${path}\0${lines ?? ""}`;
    }
    if (input === "") return now;
    await store.git(["update-index", "--no-split-index", "-z", "--index-info"], {
      ...on(now),
      input: [Buffer.from(input, "latin1")],
    });
    return store.save(await readFile(on(now).env.GIT_INDEX_FILE), now ?? plainFile);
  });
}
