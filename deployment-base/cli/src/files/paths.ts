import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path as a user writes it, with `~` for their home. */
export const pathFrom = (folder: string, written: string): string =>
  resolve(
    folder,
    written.trim().replace(/^~(?=\/|$)/, () => homedir()),
  );

/** The real path of a folder, or undefined if there is none at that path. */
export function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the path is that folder, or lies in it. */
export const holds = (folder: string, path: string): boolean => join(path, "/").startsWith(join(folder, "/"));
