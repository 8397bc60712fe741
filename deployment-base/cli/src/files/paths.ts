import { realpathSync, statSync } from "node:fs";

/** The real path of a folder, or undefined if there is none at that path. */
export function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}
