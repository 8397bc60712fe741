import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bytePathsIn } from "../../git.js";
import type { Entry, Pair } from "../entry.js";
import { conflict, type Reverted, revertValue } from "../merge.js";
import { type GitRevert, plainFile } from "./git-change.js";

/** Under `core.splitIndex`, the index holds only what differs from such a file. */
export const isSharedIndex = (name: string) => /^sharedindex\.\w+$/.test(name);

/** Path by path, since even `git status` writes the index anew. */
export function revertIndex(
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
