import { type Dirent, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

/** No shell stands behind a settings file or `--flag=~/path`, so `~` arrives as it was written. */
export const withHome = (written: string): string => written.replace(/^~(?=\/|$)/, () => homedir());

/** A path as a user writes it. */
export const pathFrom = (folder: string, written: string): string => resolve(folder, withHome(written.trim()));

/** Whether the path is the folder or lies in it. Neither may hold `..`, and only the root may end in a slash. */
export const isWithin = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);

/** None for a folder that is gone, or that this user cannot read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
