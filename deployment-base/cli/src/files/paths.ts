import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isWithin } from "@docket-agent/kit/paths";

/** The real path of a folder, or undefined if there is none at that path. */
export function realFolder(path: string): string | undefined {
  try {
    return statSync(path).isDirectory() ? realpathSync.native(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the path is that folder, or lies in it. */
export const holds = (folder: string, path: string): boolean => isWithin(resolve(path), resolve(folder));
