import { basename, dirname, join } from "node:path";
import type { Worktree } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { bytePathsIn, type Git, type GitOptions } from "../git.js";
import { fromBytePath } from "../snapshots/entry.js";
import { caches, isBuildFolder } from "../snapshots/rebuilt.js";
import { copiedInto } from "./furnish.js";

/** The new files that are work: not ignored, not copied from the checkout, and neither installed nor built. As bytes. */
export async function newFiles(worktree: Worktree, git: Git, options: GitOptions): Promise<string[]> {
  const copied = copiedInto(worktree).map((path) => `/${path.replace(/[^\w/.-]/gu, "\\$&")}`);
  const excluded = [...copied, "node_modules/", ...caches].map((pattern) => `--exclude=${pattern}`);
  const paths = bytePathsIn(await git.run(["ls-files", "-z", "--others", "--exclude-standard", ...excluded], options));
  const environments = paths.filter((path) => path.endsWith("/pyvenv.cfg")).map(dirname);
  const made = [...environments, ...(await buildFolders(paths, worktree, git, options))];
  return paths.filter((path) => !made.some((folder) => isWithin(path, folder)));
}

/** The folders of build output that hold some of these paths. No snapshot has them, so no judge has seen them. */
async function buildFolders(paths: readonly string[], worktree: Worktree, git: Git, options: GitOptions) {
  const folders = new Set(paths.map(dirname));
  for (const folder of folders) folders.add(dirname(folder));
  const found: string[] = [];
  for (const folder of folders) {
    const siblings = () => entriesOf(join(worktree.folder, fromBytePath(dirname(folder)))).map(({ name }) => name);
    if (!isBuildFolder(basename(folder), siblings) && !folder.endsWith(".egg-info")) continue;
    // A folder with committed files in it is the project's own, whatever its name.
    const { text } = await git.run(["ls-files", "--cached", "--", fromBytePath(folder)], { ...options, maxBytes: 1 });
    if (text === "") found.push(folder);
  }
  return found;
}
