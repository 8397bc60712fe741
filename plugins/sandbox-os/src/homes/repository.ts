import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { repositoryOf } from "@docket-agent/kit/repository";
import { fileText, realPath } from "../paths.js";

/** The checkout that holds the workspace and, for a linked worktree or a submodule, git's folders for it. */
export function repositoryPaths(workspace: string): string[] {
  const root = repositoryOf(workspace);
  if (!root) return [];
  const pointer = fileText(join(root, ".git"));
  if (pointer === undefined) return [root];
  const own = realPath(resolve(root, pointer.replace("gitdir:", "").trim()));
  if (!isGitFolder(own) || !belongsTo(own, root)) return [root];
  // Not the folder that `commondir` names, since a command may have written that file.
  const common = dirname(dirname(own));
  return basename(dirname(own)) === "worktrees" && isGitFolder(common) ? [root, own, common] : [root, own];
}

const isGitFolder = (folder: string) => existsSync(join(folder, "HEAD"));

/** A command can write a `.git` file that names any git folder, so the folder must name this checkout in turn. */
function belongsTo(gitFolder: string, root: string): boolean {
  const [pointer, config = ""] = ["gitdir", "config"].map((name) => fileText(join(gitFolder, name)));
  const checkout = pointer ? dirname(pointer.trim()) : /^\s*worktree *= *"?([^"\r\n]+)/m.exec(config)?.[1];
  return checkout !== undefined && realPath(resolve(gitFolder, checkout)) === root;
}
