import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { Change } from "@docket-agent/core";
import { bytePathsIn } from "../git.js";
import { adminRoot, displayPath, isFile, isIn, isOwn, isSaved, type Pair, parentOf, workspaceRoot } from "./entry.js";
import { pairsIn } from "./pairs.js";
import type { Source } from "./source.js";

/** The folders that lead to a path, outermost first. */
const foldersTo = (path: string): string[] =>
  parentOf(path).includes("/") ? [...foldersTo(parentOf(path)), parentOf(path)] : [];

/** Where the workspace lies in the user's repository, and that one's index. Nothing for a folder in none. */
async function repositoryAround({ place, git }: Source) {
  const cwd = place.worktree?.source ?? place.workspace;
  const found = await git.attempt(["rev-parse", "--show-prefix", "--git-path", "index"], { cwd }).catch(() => {});
  const [prefix = "", index] = !found || found.failure ? [] : found.text.split("\n");
  return index === undefined ? undefined : { cwd, prefix, index: resolve(cwd, index) };
}

/** Which of these files and folders git ignores by that snapshot's rules and index. Where git cannot tell, none. */
async function ignoredIn(snapshot: string, paths: readonly string[], source: Source): Promise<Set<string>> {
  const { store } = source;
  const entries = await store.entries(snapshot);
  const ownIndex = entries.get(`${workspaceRoot}/.git/index`);
  const around = ownIndex ? undefined : await repositoryAround(source);
  const index = ownIndex ?? entries.get(`${adminRoot}/index`);
  const rules = [workspaceRoot, ...new Set(paths.flatMap(foldersTo))].flatMap((folder) => {
    const entry = entries.get(`${folder}/.gitignore`);
    return entry?.kind === "file" ? { folder: displayPath(folder), entry } : [];
  });
  // A repository inside has an index of its own.
  const asked = paths.filter((path) => !foldersTo(path).some((folder) => entries.has(`${folder}/.git`)));

  const saved = [...rules.map(({ entry }) => entry), ...(index ? [index] : [])];
  return store.withFiles(saved, async (scratch) => {
    const top = join(scratch, "tree");
    const cwd = join(top, around?.prefix ?? "");
    const copy = async (from: string, folder: string) => {
      await mkdir(folder, { recursive: true });
      await writeFile(join(folder, ".gitignore"), await readFile(from).catch(() => ""));
    };
    await mkdir(cwd, { recursive: true });
    for (let up = ".."; around && join(cwd, up) !== dirname(top); up += "/..")
      await copy(join(around.cwd, up, ".gitignore"), join(cwd, up));
    for (const { folder, entry } of rules) await copy(join(scratch, entry.blob), join(cwd, folder));
    const indexFile = index ? join(scratch, index.blob) : (around?.index ?? join(scratch, "none"));
    const found = await store.attempt(["check-ignore", "-z", "--stdin"], {
      cwd,
      env: { GIT_WORK_TREE: top, GIT_INDEX_FILE: indexFile, GIT_LITERAL_PATHSPECS: "0" },
      config: { "core.excludesFile": "/dev/null" },
      // With its `./`, no name is taken for an option of a pathspec.
      input: [Buffer.from(asked.map((path) => `.${path.slice(workspaceRoot.length)}\0`).join(""), "latin1")],
    });
    return new Set(bytePathsIn(found).map((path) => workspaceRoot + path.slice(1)));
  });
}

/**
 * The files that only checks have changed, and that git ignored at the task's start and ignores still. It gives each
 * with the outermost ignored folder that holds it, or else its own name. `all` has each change's pairs.
 */
export async function checkOutput(
  changes: readonly Change[],
  all: readonly (readonly Pair[])[],
  source: Source,
): Promise<Map<string, string>> {
  const [start, end] = [changes.find(({ checks }) => checks)?.checks?.start, changes.at(-1)?.to];
  if (start === undefined || end === undefined) return new Map();
  const isByChecks = new Map<string, boolean>();
  for (const [at, { checks }] of changes.entries()) {
    for (const pair of all[at] ?? []) {
      const { path, before, after } = pair;
      if (!isOwn(pair) || !(isFile(before) || isFile(after))) continue;
      // A project's env files are ignored too, but are nobody's output.
      const mayBe = checks !== undefined && isSaved(pair) && !isIn(path, checks.edited) && !source.isEnvFile(path);
      isByChecks.set(path, mayBe && isByChecks.get(path) !== false);
    }
  }
  const files = [...isByChecks.keys()].filter((path) => isByChecks.get(path)).sort();
  if (files.length === 0) return new Map();
  const placesOf = (path: string) => [...foldersTo(path).map((folder) => `${folder}/`), path];
  const asked = [...new Set(files.flatMap(placesOf))];
  const ignored = await Promise.all([start, end].map((snapshot) => ignoredIn(snapshot, asked, source)));
  const isIgnored = (path: string) => ignored.every((each) => each.has(path));
  return new Map(files.filter(isIgnored).map((path) => [path, displayPath(placesOf(path).find(isIgnored) ?? path)]));
}

/** The same for every file that the checks in `work` have written, whatever else has changed it too. */
export async function writtenByChecks(work: readonly Change[], source: Source): Promise<Map<string, string>> {
  const runs = work.filter(({ checks }) => checks);
  return checkOutput(runs, await Promise.all(runs.map((run) => pairsIn(run, source.store))), source);
}
