import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync, lstatSync } from "node:fs";
import { copyFile, mkdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Worktree } from "@docket-agent/core";
import { sync } from "../disk.js";
import { type Git, type GitOptions, inGitFolder, objectId, withLongTimeout } from "../git.js";
import { layoutOf, type Quarantine, startOf } from "./layout.js";
import { areEqual, filesUnder, isFile, mirrorState, textOf } from "./mirror.js";
import { movedRefs, moveRefs } from "./refs.js";

/** From this many objects on, git's own fetch keeps a pack. */
const unpackLimit = 100;

/**
 * Brings what commands did in the quarantine into the user's repository. None of it is trusted: objects are added
 * under the ids that their content gives, and nothing comes to refer to an object that is missing.
 */
export async function importQuarantine(worktree: Worktree, git: Git): Promise<void> {
  const { admin, quarantine } = layoutOf(worktree);
  const shared = { ...inGitFolder(worktree.gitFolder), signal: withLongTimeout() };
  await addObjects(quarantine, git, shared);
  await addLfsObjects(quarantine, worktree.gitFolder);

  const moved = await movedRefs(quarantine);
  const head = await textOf(join(quarantine.admin, "HEAD"));
  const isDetached = objectId.test(head);
  if (!isDetached && !head.startsWith("ref: refs/heads/")) throw new Error("Its HEAD names no branch or commit.");
  const index = join(quarantine.admin, "index");
  const isRestaged = isFile(index) && !(await areEqual(index, join(admin, "index")));

  const tips = [...moved.values(), ...(isDetached ? [head] : []), ...(isRestaged ? ["--indexed-objects"] : [])];
  if (tips.length > 0) {
    const walk = ["rev-list", "--quiet", "--objects", "--single-worktree", "--missing=allow-promisor"];
    const env = { ...shared.env, GIT_INDEX_FILE: index };
    await git.run([...walk, ...tips, "--not", startOf(worktree), "--"], { ...shared, env });
  }
  if (moved.size > 0) await moveRefs(moved, quarantine, git, shared);
  await mirrorState(quarantine.admin, admin);
}

async function addObjects({ root, objects }: Quarantine, git: Git, shared: GitOptions): Promise<void> {
  const names = (await filesUnder(objects)).map((path) => path.slice(objects.length + 1));
  const add = (pack: string, how = ["index-pack", "--stdin"]) =>
    git.run(how, { ...shared, input: createReadStream(pack) });
  for (const name of names) if (/^pack\/pack-\w+\.pack$/.test(name)) await add(join(objects, name));

  const loose = names.map((name) => name.replace(/^(..)\//, "$1")).filter((name) => objectId.test(name));
  const ids = loose.length < unpackLimit ? loose : await missing(loose, git, shared);
  if (ids.length === 0) return;
  const pack = join(root, "outgoing");
  const env = { ...shared.env, GIT_OBJECT_DIRECTORY: objects };
  const input = `${ids.join("\n")}\n`;
  const { text } = await git.run(["pack-objects", "--quiet", "--window=0", pack], { ...shared, env, input });
  for (const name of text.trim().split("\n")) {
    await add(`${pack}-${name}.pack`, ids.length < unpackLimit ? ["unpack-objects", "-q"] : undefined);
  }
}

/** A commit holds only the hash of such a file. */
async function addLfsObjects({ lfs }: Quarantine, gitFolder: string): Promise<void> {
  for (const file of lstatSync(lfs, { throwIfNoEntry: false })?.isDirectory() ? await filesUnder(lfs) : []) {
    const [, name, id] = /^\/(objects\/\w\w\/\w\w\/([\da-f]{64}))$/.exec(file.slice(lfs.length)) ?? [];
    const place = name && join(gitFolder, "lfs", name);
    if (!place || existsSync(place)) continue;
    const digest = createHash("sha256");
    await pipeline(createReadStream(file), digest);
    if (digest.digest("hex") !== id) continue;
    await mkdir(dirname(place), { recursive: true });
    // The user's store may be on another disk.
    await copyFile(file, `${place}.docket`, constants.COPYFILE_FICLONE);
    await sync(`${place}.docket`);
    await rename(`${place}.docket`, place);
  }
}

/** Git writes an object again if it cannot touch the copy that it has, as it cannot in the sandbox. */
async function missing(ids: readonly string[], git: Git, shared: GitOptions): Promise<string[]> {
  const asked = { ...shared, input: `${ids.join("\n")}\n`, maxBytes: Number.MAX_SAFE_INTEGER };
  const { text } = await git.run(["cat-file", "--batch-check=%(objectname)", "--buffer"], asked);
  return text.match(/^\w+(?= missing$)/gm) ?? [];
}
