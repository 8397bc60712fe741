import { codedError, failureOf, isCommandCode } from "@docket-agent/core/errors";

/** Gives an error of the file system a code and a next step. */
export function explained(thrown: unknown, what: string, next: string): unknown {
  const { code, message } = failureOf(thrown);
  return isCommandCode(code) ? thrown : codedError("input_invalid", `${what}: ${message}\n${next}`);
}

export const noBackupIn = (folder: string, thrown: unknown): unknown =>
  explained(thrown, `No backup was made in ${folder}`, "Check the path, its permissions and the free space.");
