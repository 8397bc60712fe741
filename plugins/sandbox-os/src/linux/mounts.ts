import { mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";
import { shellLine } from "@docket-agent/kit/text";
import type { Limits } from "../limits.js";
import { entryAt, isWithinAny, parentsOf } from "../paths.js";
import type { Scratch } from "../scratch.js";
import { holdPlaceholder } from "./placeholders.js";
import type { PrivateFiles } from "./private-files.js";
import type { Guard } from "./read-only.js";

export interface Mount {
  readonly path: string;
  readonly args: readonly string[];
}

export const bind = (option: string, path: string, source = path): Mount => ({ path, args: [option, source, path] });
export const emptyFolder = (path: string): Mount => ({ path, args: ["--tmpfs", path] });

/**
 * Bubblewrap's arguments for the files. `limits.writable` holds existing folders only. A deeper mount covers a
 * shallower one, and at one path the later in the list wins, so the strictest come last.
 */
export function mountArguments(
  limits: Limits,
  guards: readonly Guard[],
  staged: readonly Mount[],
  files: PrivateFiles,
  scratch: Scratch,
): string[] {
  const { workspace, writable, hidden, homes } = limits;
  const own = files.mounts(limits);
  const isShown = (path: string) => !files.replaces(path) && !own.some((mount) => mount.path === path);
  const isInSight = (path: string) =>
    isWithinAny(path, [limits.copy?.root ?? workspace, ...writable]) ||
    (isShown(path) && (!isWithinAny(path, homes.closed) || isWithinAny(path, [...homes.opened, ...files.shared()])));
  const closed = homes.closed.filter((path) => !files.isTemporary(path));
  const covers = coverHidden([...closed, ...hidden.filter(isInSight)], limits, scratch);
  // A mount point cannot be renamed or removed, so the folders that lead to a guard stay where they are.
  const pinned = guards.flatMap(({ path }) => parentsOf(path)).filter((path) => isWithinAny(path, writable));
  const usual = [
    ...homes.opened.filter(isShown).map((path) => bind("--ro-bind-try", path)),
    ...homes.links.filter(({ path }) => isShown(path)).map(({ path, target }) => bind("--symlink", path, target)),
    ...own,
    ...(writable.includes(workspace) ? [] : [bind("--ro-bind", workspace)]),
    ...staged,
    ...[...new Set([...writable, ...pinned])].map((path) => bind("--bind", path)),
    ...guards.flatMap((guard) => enforce(guard, scratch)),
    ...covers,
  ];
  const mounts = withCopy(usual, limits);
  const ways = files.waysInto(mounts, limits).map(emptyFolder);
  return [
    ...[...ways, ...mounts]
      .sort((a, b) => parentsOf(a.path).length - parentsOf(b.path).length)
      .flatMap(({ args }) => args),
    ...[...ways, ...covers.filter((cover) => mounts.includes(cover))].flatMap(({ path, args }) =>
      args[0] === "--tmpfs" ? ["--remount-ro", path] : [],
    ),
  ];
}

/** A copy takes the original's place, along with all that is mounted in it, and nothing of the original shows through. */
function withCopy(mounts: readonly Mount[], { copy }: Limits): readonly Mount[] {
  if (!copy) return mounts;
  const { root, original } = copy;
  const moved = mounts
    .filter(({ path }) => isWithin(path, root))
    .map(({ path, args }) => {
      const to = join(original, relative(root, path));
      return { path: to, args: [...args.slice(0, -1), to] };
    });
  return [...mounts.filter(({ path }) => !isWithin(path, original)), bind("--ro-bind", original, root), ...moved];
}

function coverHidden(hidden: readonly string[], { standIns }: Limits, scratch: Scratch): Mount[] {
  const empty = join(scratch.folder, "empty");
  writeFileSync(empty, "");
  return hidden.flatMap((path, index) => {
    const found = entryAt(path);
    if (!found || found.isSymbolicLink()) return [];
    if (found.isDirectory()) return emptyFolder(path);
    const text = standIns?.[path];
    if (text === undefined) return bind("--ro-bind", path, empty);
    const standIn = join(scratch.folder, `stand-in-${index}`);
    writeFileSync(standIn, text);
    return bind("--ro-bind", path, standIn);
  });
}

function enforce(guard: Guard, scratch: Scratch): Mount[] {
  const { path } = guard;
  switch (guard.kind) {
    case "mount":
      return [bind("--ro-bind", path)];
    case "placeholder":
      return holdPlaceholder(path, scratch) ? [bind("--ro-bind", path, shownAt(path, scratch))] : [];
    case "restore": {
      // What took its place is set aside and not deleted, in case the user put it there.
      const setAside = shellLine(["mv", "-T", path, `${path}.refused-${scratch.name}`]);
      const { target } = guard;
      scratch.runAtCleanup(
        target === undefined
          ? `if ${shellLine(["test", "-e", path, "-o", "-L", path])}; then ${setAside}; fi`
          : `test "$(${shellLine(["readlink", path])})" = ${shellLine([target])} ||
             { ${setAside}; ${shellLine(["ln", "-sT", "--", target, path])}; }`,
      );
      return [];
    }
  }
}

/**
 * What a command sees at a placeholder. `git clean` and `git stash -u` would fail to remove an empty folder, and in
 * git's own folder `git gc` would fail to remove a file.
 */
function shownAt(placeholder: string, scratch: Scratch): string {
  const isInGit = placeholder.includes("/.git/");
  const folder = join(scratch.folder, isInGit ? "vacant" : "ignored");
  if (mkdirSync(folder, { recursive: true }) && !isInGit) writeFileSync(join(folder, ".gitignore"), "*\n");
  return folder;
}
