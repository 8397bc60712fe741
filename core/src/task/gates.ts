import { isAbsolute, relative, sep } from "node:path";
import type { Authority } from "../contract/task.js";

/** Each gate gives the reason for a refusal, or nothing. None is ever shown the tier, the role or the model. */

export function contains(folder: string, path: string): boolean {
  const inner = relative(folder, path);
  return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** A grant is the exact command, so nothing can ride along on it. */
export function gateCommand(command: string, granted: readonly string[]): string | undefined {
  if (granted.includes(command.trim())) return undefined;
  if (granted.length === 0) return "This task grants no commands. The operator grants one with --allow.";
  return `This task does not grant that command. It grants exactly these, with nothing added: ${JSON.stringify(granted)}`;
}

/** `realPath` has every symlink resolved. */
export function gatePath(type: "read" | "write", realPath: string, { workspace }: Authority): string | undefined {
  if (!contains(workspace, realPath)) return "That path leads outside the workspace.";
  if (type === "write" && relative(workspace, realPath).toLowerCase().split(sep).includes(".git")) {
    return "Files under .git may not be written: git runs its hooks and config with the user's full rights.";
  }
  return undefined;
}
