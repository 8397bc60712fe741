import { writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { shellLine } from "@docket-agent/kit/text";
import type { Limits } from "../limits.js";
import { entryAt, isWithinAny, outermost, realPath } from "../paths.js";
import type { Repositories } from "../repositories.js";
import type { Scratch } from "../scratch.js";
import { bind, type Mount } from "./mounts.js";
import { isSmallOutput } from "./output-folders.js";
import { type Plan, stage } from "./stage.js";

/** How a command's writes reach the host. */
export interface Writes {
  /** The existing folders that it writes in place. */
  readonly writable: readonly string[];
  readonly readOnly: readonly string[];
  readonly staged: readonly Mount[];
  /** Shell text that saves what was staged, and sets `code` if that fails. */
  readonly copyBack: string | undefined;
}

const maxEntered = 3;
const smallFileBytes = 4_000_000;

export async function planWrites(
  command: string,
  limits: Limits,
  repositories: Repositories,
  scratch: Scratch,
): Promise<Writes> {
  const roots = outermost(limits.writable.filter((path) => !isHidden(path, limits)));
  const readOnly = [...limits.readOnly, ...(await repositories.readOnlyPaths({ ...limits, writable: roots }))];
  const closed = readOnly.map(realPath);
  const ignored = limits.mayWriteIgnored ? await ignoredPaths(command, limits, roots) : undefined;
  const writable = outermost([...roots, ...(ignored?.existing ?? [])]).filter(
    (path) => !isWithinAny(path, closed) && !isHidden(path, limits),
  );
  const isCopied = (path: string) =>
    !limits.isService &&
    ignored?.workingFolders.includes(dirname(path)) &&
    ![...roots, ...closed, ...limits.hidden].some((inner) => isWithin(inner, path)) &&
    isSmallOutput(path);
  const folders = writable.filter((path) => entryAt(path)?.isDirectory() && !isCopied(path));
  // A service never exits, so nothing would be copied back.
  const single = limits.isService ? [] : writable.filter((path) => !folders.includes(path));
  const open = (ignored?.workingFolders ?? []).filter((path) => !isWithinAny(path, [...writable, ...closed]));
  const stages = await stage(single, limits.isService ? [] : open, scratch.folder);
  const staged = [
    ...stages.flatMap(({ folder, others }) =>
      others.flatMap(({ name, stamp }) => (stamp ? [] : bind("--ro-bind-try", join(folder, name)))),
    ),
    ...stages.map(({ folder, staging }) => bind("--bind", folder, staging)),
  ];
  // A worktree or a fork lies in Docket's home, which is hidden.
  const hidden = limits.hidden.filter((path) => !isWithin(limits.workspace, path));
  const plan = { stages, readOnly: [...closed, ...hidden], ignoredIn: ignored && limits.workspace };
  return { writable: folders, readOnly, staged, copyBack: stages.length > 0 ? copyBack(plan, scratch) : undefined };
}

/** Within a hidden folder only whole folders open again: the workspace, and writable ones outside it. */
function isHidden(path: string, { workspace, hidden }: Limits): boolean {
  const covering = hidden.filter((entry) => isWithin(path, entry));
  if (isWithin(path, workspace)) return covering.some((entry) => isWithin(entry, workspace));
  return covering.includes(path) || (covering.length > 0 && !entryAt(path)?.isDirectory());
}

/** Tools put their output where they run: in the workspace, in a package, or in a folder that the command names. */
async function ignoredPaths(command: string, { workspace, hidden }: Limits, roots: readonly string[]) {
  if (roots.includes(workspace)) return undefined;
  const ignored = new (await import("./ignored.js")).Ignored(workspace);
  const found = ignored.folders();
  const isInSight = (path: string) => !hidden.some((each) => isWithin(path, each) && isWithin(each, workspace));
  const named = (command.match(/[\w@./-]+/g) ?? [])
    .slice(0, 100)
    .map((word) => resolve(workspace, word))
    .filter((path) => isWithin(path, workspace) && entryAt(path)?.isDirectory() && realPath(path) === path)
    .filter(isInSight);
  const entered = [...new Set([workspace, ...named])].slice(0, 1 + maxEntered);
  const workingFolders = [...new Set([...entered, ...found.packages.filter(isInSight)])];
  const files = workingFolders
    .flatMap((folder) => entriesOf(folder).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : [])))
    // A project's .env is ignored too, but is nobody's output.
    .filter((path) => !/env/.test(path.slice(workspace.length)) && ignored.has(path, false))
    .filter((path) => (entryAt(path)?.size ?? 0) < smallFileBytes);
  return { workingFolders, existing: [...found.ignored, ...files] };
}

function copyBack(plan: Plan, scratch: Scratch): string {
  const file = join(scratch.folder, "stages.json");
  writeFileSync(file, JSON.stringify(plan));
  const program = fileURLToPath(new URL("copy-back.js", import.meta.url));
  return `${shellLine(["/usr/bin/env", "-i", process.execPath, program, file])} || [ $code != 0 ] || code=1`;
}
