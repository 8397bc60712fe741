import { join, relative } from "node:path";
import { checkoutsOf, gitSettings } from "./git-settings.js";
import { entriesOf, ifReadable } from "./readable.js";
import { realPath } from "./real-path.js";
import { contains, type Scope } from "./rules.js";

/** Installing packages replaces these whole, which a read-only part would prevent. */
const installed = /\/(node_modules|site-packages|\.?venv)\//;

/** Those that everyday commands run. */
const hookNames =
  `pre-commit prepare-commit-msg commit-msg post-commit post-checkout pre-merge-commit post-merge pre-push
  pre-rebase post-rewrite pre-auto-gc post-index-change reference-transaction`.split(/\s+/);

/** A folder such as `scripts` also holds the project's other files. */
function hooksIn(folder: string): string[] {
  if (!/hook|husky/i.test(folder.split("/").slice(-2).join())) return hookNames.map((name) => join(folder, name));
  return [folder, ...entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []))];
}

/**
 * The real paths in a scope's workspace, whatever their names, that the user's git runs as hooks or reads as settings.
 * A fork or a worktree has those of its original, since its files end up there.
 */
export function runByGit({ authority: { workspace, worktree }, copy, saved }: Scope): string[] {
  const { root = "/", original = "/" } = copy ?? { root: worktree?.folder, original: worktree?.repository };
  const inOriginal = (path: string) => join(original, relative(root, path));
  const checkouts = new Set([...checkoutsOf(inOriginal(workspace)), ...(saved?.repositories.map(inOriginal) ?? [])]);
  const { files, hooks } = gitSettings([...checkouts], process.env);
  return [...files.keys(), ...hooks.flatMap(hooksIn)]
    .flatMap((path) => ifReadable(() => realPath(path)) ?? [])
    .map((path) => join(root, relative(original, path)))
    .filter((path) => path !== workspace && contains(workspace, path))
    .filter((path) => !installed.test(path.slice(workspace.length)) && !path.includes("/.git/", workspace.length));
}
