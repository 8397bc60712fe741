import { lstatSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";

export const words = (text: string): string[] => text.trim().split(/\s+/);

/** A container's user may have none. */
export function userHome(): string {
  try {
    return homedir();
  } catch {
    return "/nonexistent";
  }
}

export const isWithinAny = (path: string, folders: readonly string[]): boolean =>
  folders.some((folder) => isWithin(path, folder));

/** What is at the path itself. A path that this user cannot reach counts as absent: a command cannot either. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Resolves the symlinks in as much of the path as exists. */
export function realPath(given: string): string {
  const path = resolve(given);
  // Most paths that are asked about do not exist, and an exception costs more than an lstat.
  if (!entryAt(path) && path !== "/") return inRealFolder(path);
  try {
    return realpathSync.native(path);
  } catch {
    return inRealFolder(path);
  }
}

/** The same, but a symlink in the last place stays. */
export const inRealFolder = (path: string): string => join(realPath(dirname(path)), basename(path));

export function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

/** The folders above a path, nearest first, without the root. */
export function parentsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === "/" ? [] : [parent, ...parentsOf(parent)];
}

/** Empty for a file that is gone, or that this user cannot read. */
export function textAt(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Undefined unless the path leads to a regular file that this user can read. Reading a pipe would hang the host. */
export function fileText(path: string): string | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}
