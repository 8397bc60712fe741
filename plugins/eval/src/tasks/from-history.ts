import { existsSync, realpathSync } from "node:fs";
import type { Host } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { repositoryOf } from "@docket-agent/kit/repository";
import { isInstalled } from "@docket-agent/kit/test-paths";
import type { SeparateHosts } from "@docket-agent/kit/trials";
import { type Case, digestOf, type Source } from "./case.js";
import { commitPrompt } from "./commit-prompt.js";
import { putFile } from "./files.js";
import { copiesOf, type Git, gitOn } from "./git.js";
import { candidatesIn, isOfTests } from "./history.js";
import { oldCheckout } from "./old-checkout.js";
import type { Options } from "./options.js";

/** What says which tests run. The work must not pass by changing one of these. */
const runnerSettings =
  /(^|\/)(package\.json|(GNU)?[Mm]akefile|(pytest|tox)\.ini|setup\.cfg|pyproject\.toml|\.mocharc\.\w+|(jest|vitest)\.config\.\w+)$/;

const kinds: Record<string, "executable" | "link"> = { 100755: "executable", 120000: "link" };

/** Makes each path what it is in the commit, which for some is absent. */
async function copyFrom(
  git: Git,
  source: string,
  commit: string,
  paths: readonly string[],
  workspace: string,
): Promise<void> {
  const lines = (await git.text(source, "ls-tree", "-r", "-z", commit)).split("\0");
  const entries = new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.split(/\s/, 3)]));
  for (const path of paths) if (!entries.has(path)) putFile(workspace, path, undefined);
  for (const path of new Set(paths)) {
    const [mode = "", type, id = ""] = entries.get(path) ?? [];
    if (type !== "blob") continue;
    putFile(workspace, path, { bytes: await git.bytes(source, "cat-file", "blob", id), kind: kinds[mode] });
  }
}

export async function casesInHistory(
  { error, spawn }: Host,
  hosts: SeparateHosts,
  given: string,
  { from = "HEAD", check, setup }: Pick<Options, "from" | "check" | "setup">,
): Promise<Source> {
  const folder = existsSync(given) ? realpathSync.native(given) : undefined;
  const repository = folder && repositoryOf(folder);
  if (!folder || !repository) {
    throw error("input_invalid", `${given} is not in a git checkout. Name one with --repo, or a file with --cases.`);
  }
  const around = hosts.projectAt(folder);
  const project = around && around.path.length >= repository.length ? around : undefined;
  const source = project?.path ?? repository;
  const checks = check === undefined ? [...(project?.checks ?? [])] : [check];
  const hiddenChecks = [...checks, ...(project?.hiddenChecks ?? [])];
  if (hiddenChecks.length === 0) {
    const advice = 'Give --check "COMMAND", or save it with: docket project add';
    throw error("input_invalid", `No command is known that runs the tests of ${source}. ${advice}`);
  }
  const git = gitOn({ spawn });
  const newest = await git.text(source, "rev-parse", "--verify", "--end-of-options", `${from}^{commit}`).catch(() => {
    throw error("input_invalid", `Git finds no commit "${from}" in ${repository}. Name one with --from.`);
  });
  const hiddenPaths = [repository, ...Object.values(await copiesOf(git, repository)).flat()];

  const candidates = (await candidatesIn(git, source, newest)).map(({ id, parent, message, tests, fix }): Case => {
    const input = { task: commitPrompt(message), checks, setup, project: project?.name };
    const isPutBack = (path: string) =>
      !isInstalled(path) && (isOfTests(path) || (runnerSettings.test(path) && !fix.includes(path)));
    return {
      name: `${id.slice(0, 8)} ${oneLine(message.split("\n", 1).join(), 60)}`,
      digest: digestOf([id, input, hiddenChecks, project?.setup]),
      input,
      hiddenChecks,
      hiddenPaths,
      create: (at) => oldCheckout(git, hosts.worktrees, { repository, source }, parent, at),
      addHiddenTests: (workspace, changed) =>
        copyFrom(git, source, id, [...tests, ...changed.filter(isPutBack)], workspace),
      solve: (workspace) => copyFrom(git, source, id, fix, workspace).then(() => []),
    };
  });
  return { name: source, candidates };
}
