import { getSystemErrorMap } from "node:util";
import type { ToolResult } from "@docket-agent/core";
import { codeOf, FileProblem } from "./regular-file.js";

function causeOf(error: unknown): string | undefined {
  if (error instanceof FileProblem) return error.message;
  switch (codeOf(error)) {
    case "ENOENT":
      return "does not exist. Paths start at the workspace; search finds files by name.";
    case "ENOTDIR":
      return "cannot exist, because one of the folders in that path is a file.";
    default: {
      const described = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
      return described && `cannot be used: ${described[1]} (${described[0]}).`;
    }
  }
}

/** Words a file's fault for the model, by the path that the model gave. Any other error is thrown again. */
export function failure(path: string, error: unknown): ToolResult {
  const cause = causeOf(error);
  if (cause === undefined) throw error;
  return { text: `${path || "."} ${cause}`, failed: true };
}
