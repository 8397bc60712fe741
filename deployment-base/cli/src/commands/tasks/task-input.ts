import type { TaskInput } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { checkTask } from "../../files/check-task.js";
import { readTaskFile } from "../../files/task-file.js";
import { withWholePaths } from "../../files/whole-paths.js";
import { refuseReadableFile } from "./hidden-in-file.js";

export interface TaskFlags {
  readonly file?: string;
  readonly workspace?: string;
  readonly project?: string;
  readonly worktree?: boolean;
  readonly strategy?: string;
  readonly tier?: string;
  readonly key?: string;
  readonly setup?: string;
  readonly check?: string[];
  readonly hiddenCheck?: string[];
  readonly outcome?: string[];
  readonly allow?: string[];
  readonly allowOutside?: string[];
  readonly read?: string[];
  readonly network?: string[];
  readonly tool?: string[];
  readonly expires?: string;
  readonly approve?: string;
  readonly planOnly?: boolean;
  readonly secret?: string[];
}

export interface Submission {
  readonly tasks: readonly TaskInput[];
  /** The result is printed as a list. */
  readonly many: boolean;
}

/** The paths that `--read` gave, made absolute. */
export function pathsToRead(cwd: string, given: readonly string[] | undefined): string[] | undefined {
  if (given?.some((path) => path.trim() === "")) throw codedError("usage", "--read is empty. Name a path.");
  return given?.map((path) => pathFrom(cwd, path));
}

/** A flag that takes one value replaces the file's; a repeatable one adds to the file's list. */
export function readSubmission({ cwd }: Context, text: string | undefined, flags: TaskFlags): Submission {
  const { file, workspace, strategy, tier, key } = flags;
  if ((text === undefined) === (file === undefined)) {
    throw codedError(
      "usage",
      'Give the task either as text in quotes or with --file, as in: docket run "Fix the test"',
    );
  }
  const { tasks, many }: Submission =
    file === undefined ? { tasks: [{ task: text ?? "" }], many: false } : readTaskFile(pathFrom(cwd, file));
  if (many && key !== undefined) throw codedError("usage", 'One --key cannot name many tasks. Give each line a "key".');
  if (workspace?.trim() === "") throw codedError("usage", "--workspace is empty. Name a folder, or leave it out.");
  const { check: checks, outcome: outcomes, allow, allowOutside, network, secret: secrets } = flags;
  const read = pathsToRead(cwd, flags.read);
  const lists = { checks, hiddenChecks: flags.hiddenCheck, outcomes, allow, allowOutside, read, network, secrets };
  const withFlags = (task: TaskInput): TaskInput => {
    const added = Object.entries(lists).map(([name, items = []]) => [
      name,
      [...(task[name as keyof typeof lists] ?? []), ...items],
    ]);
    const joined = {
      ...task,
      ...Object.fromEntries(added),
      workspace: workspace ?? task.workspace,
      project: flags.project ?? task.project,
      worktree: flags.worktree ?? task.worktree,
      strategy: strategy ?? task.strategy,
      tier: tier ?? task.tier,
      key: key ?? task.key,
      setup: flags.setup ?? task.setup,
      tools: flags.tool ?? task.tools,
      expires: flags.expires ?? task.expires,
      approve: flags.approve ?? task.approve ?? (flags.planOnly ? "plan" : undefined),
    };
    return withWholePaths(joined, cwd);
  };
  const submitted = tasks.map(withFlags);
  // A file's tasks have been checked, and each gets the same flags.
  checkTask(submitted[0]);
  for (const [index, task] of submitted.entries()) {
    if (file !== undefined && tasks[index]?.hiddenChecks?.length) refuseReadableFile(pathFrom(cwd, file), task);
  }
  return { tasks: submitted, many };
}
