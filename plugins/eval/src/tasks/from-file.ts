import { mkdirSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { CommandContext, Host } from "@docket-agent/core";
import { repositoryOf } from "@docket-agent/kit/repository";
import { readCases, taskCase } from "../cases.js";
import { type Case, digestOf, type Source } from "./case.js";
import { putFile } from "./files.js";
import { copiesOf, type Git, gitOn } from "./git.js";

function putAll(root: string, files: Readonly<Record<string, string>>): void {
  for (const [path, bytes] of Object.entries(files)) {
    putFile(root, path, { bytes, kind: bytes.startsWith("#!") ? "executable" : undefined });
  }
}

/** If the file is committed, git and the other worktrees have it too. */
async function placesOf(git: Git, file: string): Promise<string[]> {
  const repository = repositoryOf(dirname(file));
  if (!repository) return [file];
  const { gitFolders, checkouts } = await copiesOf(git, repository);
  return [file, ...gitFolders, ...checkouts.map((each) => join(each, relative(repository, file)))];
}

export async function casesInFile(host: Host, context: CommandContext, file: string): Promise<Source> {
  const { source, cases } = readCases(host, context, file, "", taskCase);
  const names = new Set<string>();
  for (const { name } of cases) {
    if (names.has(name)) throw host.error("input_invalid", `${source}: Two cases are named "${name}". Rename one.`);
    names.add(name);
  }
  const hiddenPaths = await placesOf(gitOn(host), realpathSync.native(source));
  const candidates = cases.map((each): Case => {
    const { name, task, outcomes, files, setup, check, hiddenFiles, hiddenCheck = check, solution } = each;
    const checks = check === undefined ? [] : [check];
    return {
      name,
      digest: digestOf(each),
      input: { task, outcomes, checks, setup },
      hiddenChecks: hiddenCheck === undefined ? [] : [hiddenCheck],
      hiddenPaths,
      async create(workspace) {
        mkdirSync(workspace, { recursive: true });
        putAll(workspace, files);
        return { workspace };
      },
      addHiddenTests: async (workspace) => putAll(workspace, hiddenFiles),
      solve: solution === undefined ? undefined : async () => [solution, ...checks],
    };
  });
  return { name: source, candidates };
}
