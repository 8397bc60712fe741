import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Resolves a path from the folder in which `npm run` was typed. */
export const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);

export const messageOf = (thrown: unknown) => (thrown instanceof Error ? thrown.message : String(thrown));

/** An empty folder outside the checkout, which is removed when this process ends. */
export function scratchFolder(purpose: string, parent = tmpdir()): string {
  const folder = realpathSync(mkdtempSync(join(parent, `docket-${purpose}-`)));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130));
  return folder;
}

/** A folder outside the checkout, for large downloads that later runs use again. */
export const cacheFolder = (purpose: string) =>
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "docket", purpose);

/** Prints how a check went, and fails the process if it found anything. */
export function conclude(problems: readonly string[], success: string): void {
  if (problems.length === 0) {
    console.log(success);
    return;
  }
  console.error(problems.join("\n"));
  process.exitCode = 1;
}
