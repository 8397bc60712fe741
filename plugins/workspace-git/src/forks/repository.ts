import { existsSync, realpathSync } from "node:fs";
import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";
import { objectId, pathsIn, withLongTimeout } from "../git.js";
import { adminRoot, branchTip, workspaceRoot } from "../snapshots/entry.js";
import { type Entries, refsIn } from "../snapshots/refs.js";
import type { Source } from "../snapshots/source.js";
import { isFile } from "../worktrees/mirror.js";

/** The checkout that holds a workspace, and where its history stood at a snapshot. */
export interface Repository {
  readonly root: string;
  readonly gitFolder: string;
  /** A commit, or `ref: ` and a ref. */
  readonly head: string;
  readonly refs: ReadonlyMap<string, string>;
  /** The bytes of each of `ownRules` that it has. */
  readonly rules: ReadonlyMap<string, Buffer>;
}

/** These files and settings of a repository decide what git ignores or takes for changed, and run nothing. */
const ownRules = ["info/exclude", "info/attributes"];
const ownSettings = "^core\\.(excludesfile|attributesfile|filemode|autocrlf|eol)$";

async function rulesFrom(read: (name: string) => Promise<Buffer> | undefined): Promise<Map<string, Buffer>> {
  const rules = new Map<string, Buffer>();
  for (const name of ownRules) {
    const bytes = await read(name);
    if (bytes) rules.set(name, bytes);
  }
  return rules;
}

export async function repositoryOf(entries: Entries, { place, store, git }: Source): Promise<Repository | undefined> {
  const { workspace, worktree } = place;
  const bytesAt = (path: string) => {
    const entry = entries.get(path);
    return entry?.kind === "file" ? store.read(entry) : undefined;
  };
  const textAt = async (path: string) => (await bytesAt(path))?.toString().trim();
  const own = `${workspaceRoot}/.git`;
  const ownHead = await textAt(`${own}/HEAD`);
  if (ownHead) {
    const refs = await refsIn(own, entries, store);
    const rules = await rulesFrom((name) => bytesAt(`${own}/${name}`));
    return { root: workspace, gitFolder: join(workspace, ".git"), head: ownHead, refs, rules };
  }

  const ask = async (cwd: string, ...args: string[]) =>
    (await git.attempt(args, { cwd, config: { "protocol.allow": "never" }, maxBytes: 500e6 })).text.trim();
  const found = worktree
    ? [worktree.folder, worktree.gitFolder]
    : (await ask(workspace, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")).split("\n");
  const [root, gitFolder] = found;
  // A home that is a repository of dotfiles is no part of the project, and nor is one that the task made later.
  if (!root || !gitFolder || (root !== workspace && root === realpathSync.native(homedir()))) return undefined;
  if (store.holder && !isWithin(root, store.holder)) return undefined;
  if (!worktree && root === workspace && !entries.has(own)) return undefined;
  const listed = await ask(gitFolder, "for-each-ref", "--format=%(refname) %(objectname)");
  const refs = new Map(Array.from(listed.matchAll(/^(\S+) (\w+)$/gm), ([, name = "", id = ""]) => [name, id]));
  const tip = await textAt(branchTip);
  if (worktree && tip) refs.set(`refs/heads/${worktree.branch}`, tip);
  const live = async () => {
    const branch = await ask(root, "symbolic-ref", "--quiet", "HEAD");
    return branch ? `ref: ${branch}` : ask(root, "rev-parse", "HEAD");
  };
  const rules = await rulesFrom((name) =>
    isFile(join(gitFolder, name)) ? readFile(join(gitFolder, name)) : undefined,
  );
  return { root, gitFolder, refs, rules, head: (await textAt(`${adminRoot}/HEAD`)) ?? (await live()) };
}

const optionsFor = (root: string, signal: AbortSignal | undefined) => ({
  cwd: root,
  env: { GIT_DIR: join(root, ".git"), GIT_WORK_TREE: root },
  maxBytes: 1e9,
  signal: withLongTimeout(signal),
});

/**
 * Gives the fork a git folder of its own, with the commits, the tags and the files of HEAD. It borrows no objects, since
 * the fork may be shown in the original's place, and takes no hook, and no config but `ownSettings`.
 */
export async function writeRepository(repository: Repository, root: string, { git, signal }: Source): Promise<void> {
  const own = join(root, ".git");
  const refs = [...repository.refs].filter(
    ([name, id]) => /^refs\/(heads|tags|remotes)\/\S+$/.test(name) && objectId.test(id),
  );
  const inFork = optionsFor(root, signal);
  const format = refs[0]?.[1].length === 64 ? "sha256" : "sha1";
  const init = ["init", "--quiet", "--template=", `--object-format=${format}`];
  await git.run(init, { cwd: root, config: { "init.defaultRefFormat": "files" } });
  const shallow = join(repository.gitFolder, "shallow");
  if (isFile(shallow)) await copyFile(shallow, join(own, "shallow"));
  await mkdir(join(own, "info"), { recursive: true });
  for (const [name, bytes] of repository.rules) await writeFile(join(own, name), bytes);
  const settings = await git.attempt(["config", "-z", "--get-regexp", ownSettings], {
    cwd: root,
    env: { GIT_DIR: repository.gitFolder },
  });
  // A key that has no value is true.
  for (const [key = "", value = "true"] of pathsIn(settings).map((each) => each.split(/\n(.*)/s)))
    await git.run(["config", "--", key, value], inFork);

  const objects = join(repository.gitFolder, "objects");
  const alternates = existsSync(objects) ? `"${objects.replace(/["\\]/g, "\\$&")}"` : "";
  const reading = { ...inFork, env: { ...inFork.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates } };
  const head = objectId.test(repository.head)
    ? repository.head
    : new Map(refs).get(repository.head.slice("ref: ".length));
  const list = async (tips: readonly string[], how: string) => {
    const walk = [
      "rev-list",
      "--objects",
      "--no-object-names",
      "--missing=allow-any",
      "--ignore-missing",
      how,
      "--stdin",
    ];
    return (await git.run(walk, { ...reading, input: tips.map((id) => `${id}\n`).join("") })).text;
  };
  const tips = head ? [head] : [];
  const ids = (await list([...tips, ...refs.map(([, id]) => id)], "--filter=tree:0")) + (await list(tips, "--no-walk"));
  const pack = ["pack-objects", "--quiet", "--window=0", "--compression=1", join(own, "objects/pack/pack")];
  if (ids) await git.run(pack, { ...reading, input: ids });

  const present = new Set(ids.split("\n"));
  const lines = refs.flatMap(([name, id]) => (present.has(id) ? `${id} ${name}\n` : []));
  await writeFile(join(own, "packed-refs"), lines.join(""));
  if (head || /^ref: refs\/\S+$/.test(repository.head)) await writeFile(join(own, "HEAD"), `${repository.head}\n`);
  if (head && present.has(head)) await git.run(["read-tree", head], inFork);
}

/** The files that the fork's git ignores. */
export const ignoredFilesOf = async (root: string, { git, signal }: Source): Promise<string[]> =>
  pathsIn(await git.run(["ls-files", "-z", "--others", "--ignored", "--exclude-standard"], optionsFor(root, signal)));
