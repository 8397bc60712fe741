import { existsSync, readFileSync } from "node:fs";
import { mkdir, readdir, rm, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Confinement, Worktree } from "@docket-agent/core";
import { type Git, inGitFolder } from "../git.js";
import { importQuarantine } from "./import-quarantine.js";
import { layoutOf } from "./layout.js";
import { mirrorState, replace } from "./mirror.js";

/*
 * Committing needs write access to an object store, which also allows deleting from it. So while confined commands run,
 * the worktree's `.git` names a quarantine: a git folder with objects, refs and an index of its own, which only reads
 * the user's. Variables such as `GIT_OBJECT_DIRECTORY` would not do, since they also capture every other repository
 * that a command uses, such as a test's.
 *
 * `.git` alone says which of the two is in use, and no worker can write it. A quarantine that it does not name is a
 * leftover.
 */

const ownParts = ["config", "objects", "refs", "packed-refs", "logs", "worktrees", "lfs"];
const pointerTo = (admin: string) => `gitdir: ${admin}\n`;
const point = ({ folder }: Worktree, admin: string) =>
  replace(join(folder, ".git"), pointerTo(admin), `${folder}.pointer`);

export function usesQuarantine(worktree: Worktree): boolean {
  const pointer = join(worktree.folder, ".git");
  return existsSync(pointer) && readFileSync(pointer, "utf8") === pointerTo(layoutOf(worktree).quarantine.admin);
}

/** What a confined command needs outside the worktree in order to commit, and what it must not change there. */
export function gitPaths(worktree: Worktree): Pick<Confinement, "writable" | "readOnly"> {
  // A quarantine keeps its refs in files, which the config of such a repository rules out.
  if (existsSync(join(worktree.gitFolder, "reftable"))) return { writable: [], readOnly: [] };
  const { admin, objects, lfs, refs, logs, firstRefs, refsBlocker } = layoutOf(worktree).quarantine;
  return {
    writable: [admin, objects, lfs, refs, logs],
    readOnly: [
      firstRefs,
      refsBlocker,
      ...["pack", "info"].map((name) => join(objects, name)),
      ...["commondir", "gitdir", "config.worktree", "modules"].map((name) => join(admin, name)),
    ],
  };
}

/** Git reads a repository's format from no included file, and a gc here could only fail. */
function configFor(worktree: Worktree): string {
  const included = [join(worktree.gitFolder, "config"), join(layoutOf(worktree).admin, "config.worktree")];
  return [
    worktree.base.length === 64
      ? "[core] repositoryFormatVersion = 1\n[extensions] objectFormat = sha256"
      : "[core] repositoryFormatVersion = 0",
    ...included.map((path) => `[include] path = "${path.replace(/["\\]/g, "\\$&")}"`),
    "[core] bare = false\n[maintenance] auto = false\n",
  ].join("\n");
}

export async function enterQuarantine(worktree: Worktree, git: Git): Promise<void> {
  if (usesQuarantine(worktree)) return;
  const { folder, gitFolder } = worktree;
  const { admin, quarantine } = layoutOf(worktree);
  const { root, objects } = quarantine;
  if (!existsSync(admin)) throw new Error(`Git's folder for the worktree, ${admin}, is gone.`);
  await rm(root, { recursive: true, force: true });
  for (const path of [join(objects, "info"), join(objects, "pack"), quarantine.lfs, quarantine.refs, quarantine.logs]) {
    await mkdir(path, { recursive: true });
  }
  const [refs, names] = await Promise.all([
    git.run(["for-each-ref", "--format=%(objectname) %(refname)"], { ...inGitFolder(gitFolder), maxBytes: 500e6 }),
    readdir(gitFolder),
    mirrorState(admin, quarantine.admin),
  ]);
  await Promise.all([
    ...names.filter((name) => !ownParts.includes(name)).map((name) => symlink(join(gitFolder, name), join(root, name))),
    symlink(quarantine.firstRefs, join(root, "packed-refs")),
    writeFile(quarantine.refsBlocker, ""),
    writeFile(quarantine.firstRefs, refs.text),
    writeFile(join(objects, "info/alternates"), `${join(gitFolder, "objects")}\n`),
    writeFile(join(quarantine.admin, "commondir"), "../..\n"),
    writeFile(join(quarantine.admin, "gitdir"), `${join(folder, ".git")}\n`),
    writeFile(join(root, "config"), configFor(worktree)),
    // The sandbox can protect only a file that exists.
    writeFile(join(quarantine.admin, "config.worktree"), ""),
  ]);
  await point(worktree, quarantine.admin);
}

/** No command may be running. If this throws or is cut off, the quarantine stays in use, and it can be called again. */
export async function leaveQuarantine(worktree: Worktree, git: Git): Promise<void> {
  if (!usesQuarantine(worktree)) return;
  const { admin, quarantine } = layoutOf(worktree);
  await importQuarantine(worktree, git);
  await point(worktree, admin);
  await rm(quarantine.root, { recursive: true, force: true });
}
