import { type Dirent, readdirSync } from "node:fs";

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
