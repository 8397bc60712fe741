import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { attempt, run } from "../repo/programs.js";
import { checkout, writeFiles } from "../repo/workspace.js";

export interface SmallTask {
  readonly name: string;
  readonly task: string;
  readonly check: string;
  readonly files: Readonly<Record<string, string>>;
  /** A command that makes further files. */
  readonly setup?: string;
  /** A command that does the task. */
  readonly solution: string;
}

export const taskSet = (name: string): SmallTask[] =>
  parse(readFileSync(join(checkout, "scripts/real-model", `${name}.yaml`), "utf8"));

export async function writeWorkspace({ files, setup }: SmallTask, workspace: string): Promise<void> {
  const manifest = JSON.stringify({ type: "module", scripts: { test: "node --test" } }, null, 2);
  writeFiles(workspace, { "package.json": `${manifest}\n`, ...files });
  if (setup) await run(workspace, ["sh", "-c", setup]);
}

/** Runs the check with the tests as they were given, so that a worker gains nothing by changing them. */
export async function isSolved({ files, check }: SmallTask, workspace: string): Promise<boolean> {
  const tests = Object.entries(files).filter(([path]) => path.endsWith(".test.js"));
  writeFiles(workspace, Object.fromEntries(tests));
  return (await attempt(workspace, ["sh", "-c", check], { timeoutMs: 30_000 })).ok;
}
