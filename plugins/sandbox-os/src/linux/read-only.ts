import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { shellLine } from "@docket-agent/kit/text";
import { entryAt, isWithinAny, parentsOf } from "../paths.js";
import { isPlaceholder } from "./placeholders.js";

/** How one path is protected from changes. */
export type Guard =
  /** It exists, and is mounted over itself. */
  | { readonly kind: "mount"; readonly path: string }
  /** It does not exist, and git would run it at once. A mount needs a placeholder. */
  | { readonly kind: "placeholder"; readonly path: string }
  /** No mount can go there unseen, so a change is undone afterwards. It is a link to `target`, or else absent. */
  | { readonly kind: "restore"; readonly path: string; readonly target?: string };

const maxLinks = 40;
/** Git fails, outside the sandbox too, if it finds a placeholder under one of these names. */
const gitFile = /\.git\/(.+\/)?(commondir|config|config\.worktree)$/;

/** The guards that keep `readOnly` from being changed, made or redirected from within the writable `folders`. */
export function guardsFor(readOnly: readonly string[], folders: readonly string[]): Guard[] {
  // Most of the paths lead through the same few folders.
  const seen = new Map<string, Stats | undefined>();
  const look = (path: string) => (seen.has(path) ? seen : seen.set(path, entryAt(path))).get(path);
  const guards = [...new Set(readOnly)].flatMap((path) => follow(path, folders, look, maxLinks));
  const exposed = guards.filter(({ path }) => isWithinAny(path, folders));
  const mounted = exposed.filter(({ kind }) => kind !== "restore").map(({ path }) => path);
  const needed = exposed.filter(({ path }) => !isWithinAny(dirname(path), mounted));
  return [...new Map(needed.map((guard) => [guard.path, guard])).values()];
}

/** Walks down the path as the kernel would, to every link on the way and the last part that counts. */
function follow(whole: string, folders: readonly string[], look: typeof entryAt, linksLeft: number): Guard[] {
  const parts = whole.split("/").filter(Boolean);
  let path = "/";
  for (const [index, part] of parts.entries()) {
    path = join(path, part);
    const found = look(path);
    if (!found)
      return isWithinAny(path, folders) ? [{ kind: needsPlaceholder(path) ? "placeholder" : "restore", path }] : [];
    if (found.isDirectory() && isWithinAny(dirname(path), folders) && isPlaceholder(path, found)) {
      return [{ kind: "placeholder", path }];
    }
    if (found.isSymbolicLink()) {
      const target = readlinkSync(path);
      const onward = resolve(dirname(path), target, ...parts.slice(index + 1));
      return [
        { kind: "restore", path, target },
        ...(linksLeft > 0 ? follow(onward, folders, look, linksLeft - 1) : []),
      ];
    }
    if (!found.isDirectory()) break;
  }
  return [{ kind: "mount", path }];
}

/** A placeholder among the project's files is in every tool's way, so one stands there only for git's hooks. */
function needsPlaceholder(path: string): boolean {
  if (path.includes("/.git/")) return !gitFile.test(path);
  const config = parentsOf(path)
    .map((folder) => join(folder, ".git/config"))
    .find((file) => entryAt(file)?.isFile());
  const hooks = config && /^\s*hooksPath\s*=(.*)/im.exec(readFileSync(config, "utf8"))?.[1];
  return hooks?.split(/[\s"/]/).includes(basename(path)) ?? false;
}

/** Shell text that tells a command, once it has exited, that what it made at a read-only path will not stay. */
export function noticeOf(guard: Guard): string[] {
  if (guard.kind !== "restore" || guard.target !== undefined) return [];
  const note = `[${guard.path} is set aside as ${basename(guard.path)}.refused-NUMBER, since it can later run outside the sandbox. Making it needs an approval: use write_file or outsideSandbox.]`;
  return [`${shellLine(["test", "!", "-e", guard.path])} || ${shellLine(["printf", "%s\\n", note])}`];
}
