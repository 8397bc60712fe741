import { existsSync, lstatSync, readFileSync, realpathSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Host, Worktree } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { copyCargoTarget, isCargoTarget } from "../copies/cargo.js";
import { relocate } from "../copies/relocate.js";
import { copyTree } from "../copies/tree.js";
import { type Git, pathsIn } from "../git.js";
import { layoutOf } from "./layout.js";

const dependencyFolder = /(^|\/)(node_modules|bower_components|vendor|Pods|\.yarn|\.bundle|[^/]+\.egg-info)(\/|$)/;
const yarnsIndex = /^\.pnp\./i;
/** Without its lockfile a worktree would get other versions than the checkout has. */
const lockfile =
  /(^|\/)((Cargo|Gemfile|Pipfile|composer|poetry|pdm|uv|yarn|bun)\.lockb?|package-lock\.json|pnpm-lock\.yaml|go\.work(\.sum)?|\.python-version)$/;
/** An editable install leaves these among the sources. */
const builtForPython = /(\.(cpython-[^/]+|abi3|pypy[^/]+)\.so|(^|\/)_{0,2}version_{0,2}\.py)$/;

/** Of what git ignores, whether it came with installing the project, or is how its packages import each other. */
const isInstalled = (path: string, repository: string) =>
  lockfile.test(path) ||
  builtForPython.test(path) ||
  (/\/(dist|lib|build)$/.test(path) && existsSync(join(repository, dirname(path), "package.json")));

/** The submodules among the lines of `ls-files --stage` or `ls-tree`. */
export const submodulesIn = (lines: readonly string[]): string[] =>
  lines.flatMap((line) => /^160000 [^\t]+\t(.+)$/s.exec(line)?.[1] ?? []);

/** The paths, from the worktree's root, that `furnish` copied. */
export function copiedInto(worktree: Worktree): string[] {
  const { copied } = layoutOf(worktree);
  return existsSync(copied) ? JSON.parse(readFileSync(copied, "utf8")) : [];
}

/** Nothing is there yet, and no link of a worker's leads there. */
function isFree(path: string): boolean {
  let known = dirname(path);
  while (!lstatSync(known, { throwIfNoEntry: false })) known = dirname(known);
  const isFolder = lstatSync(known).isDirectory() && realpathSync.native(known) === known;
  return isFolder && !lstatSync(path, { throwIfNoEntry: false });
}

export interface Furnishing extends Pick<Host, "isEnvFile"> {
  readonly git: Git;
}

/** Gives a new worktree copies of what the checkout needs and git does not hold: dependencies and env files. */
export async function furnish(worktree: Worktree, { git, isEnvFile }: Furnishing, signal: AbortSignal): Promise<void> {
  const { repository, folder } = worktree;
  const list = async (cwd: string, ...args: string[]) =>
    pathsIn(await git.run(["ls-files", "-z", ...args], { cwd, signal, maxBytes: 1e9 }));
  const [untracked, ignored, submodules] = await Promise.all([
    list(repository, "--others", "--directory"),
    list(repository, "--others", "--directory", "--ignored", "--exclude-standard"),
    list(folder, "--stage").then(submodulesIn),
  ]);
  const installed = ignored.map((path) => path.replace(/\/$/, "")).filter((path) => isInstalled(path, repository));
  // Git names a folder in which it tracks nothing, such as `config/`, and not the env file in it.
  const candidates = untracked
    .map((path) => path.replace(/\/$/, ""))
    .flatMap((path) => [path, ...entriesOf(join(repository, path)).map(({ name }) => join(path, name))]);

  const copied: string[] = [];
  for (const path of [...submodules, ...candidates, ...installed]) {
    const [source, target] = [join(repository, path), join(folder, path)];
    const isSubmodule = submodules.includes(path);
    const isNeeded =
      installed.includes(path) ||
      dependencyFolder.test(path) ||
      yarnsIndex.test(basename(path)) ||
      isEnvFile(path) ||
      existsSync(join(source, "pyvenv.cfg"));
    if (!isSubmodule && !isNeeded && !isCargoTarget(source)) continue;
    if (!existsSync(source) || copied.some((each) => isWithin(path, each))) continue;
    // A link is followed, since a write through it would reach the user's own.
    const real = realpathSync.native(source);
    if (isWithin(folder, real) || !(isSubmodule ? entriesOf(target).length === 0 : isFree(target))) continue;
    await mkdir(dirname(target), { recursive: true });
    if (isNeeded || isSubmodule) {
      await copyTree(real, target, (each) => !isSubmodule || basename(each) !== ".git", signal);
      await relocate(target, { from: repository, to: folder });
    } else await copyCargoTarget(real, target, Date.now(), signal);
    if (!isSubmodule) copied.push(path);
  }
  await writeFile(layoutOf(worktree).copied, JSON.stringify(copied));
}
