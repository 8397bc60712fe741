import { type Command, Option } from "commander";
import type { TaskFlags } from "../commands/tasks/task-input.js";
import { action, positiveNumber, repeated } from "./action.js";
import { asAmend } from "./amend.js";

const inspect = () => import("../commands/tasks/inspect.js");
const book = () => import("../commands/tasks/book.js");
const running = () => import("../commands/tasks/run.js");

const withTaskOptions = (command: Command) =>
  command
    .option("--file <file>", "one task in YAML or JSON, or many in JSON Lines")
    .option("--workspace <dir>", "the folder to work in (default: the current one)")
    .option("--project <name>", "take this project's settings, and work in its folder unless --workspace names one")
    .option("--worktree", "work in a git worktree and branch of the task's own")
    .option("--strategy <id>", "how the task is cut into steps (default: the configured one)")
    .option("--tier <tier>", "run every step on simple, medium or high")
    .option("--check <command>", "must succeed before the task completes; repeatable", repeated)
    .option("--hidden-check <command>", "a check that the worker is not shown; repeatable", repeated)
    .option("--setup <command>", "readies the workspace before the first edit, command or check, such as npm ci")
    .option("--outcome <text>", "a result that the judges must confirm; repeatable", repeated)
    .option("--allow <command>", "an exact command that may run where there is no sandbox; repeatable", repeated)
    .option("--allow-outside <command>", "an exact command that may run outside the sandbox; repeatable", repeated)
    .option("--read <path>", "a file or folder outside the workspace that may be read; repeatable", repeated)
    .option("--network <host>", "a host that sandboxed commands may reach; repeatable", repeated)
    .option("--tool <name>", "offer only the tools so named; repeatable", repeated)
    .option("--expires <duration>", "the task may no longer act after this long, such as 2h")
    .option("--approve <what>", "wait for approval of the plan, or of each of the steps")
    .option("--secret <name>", "a secret variable that commands get; repeatable", repeated)
    .option("--key <key>", "submitting the same key again gives the same task");

const textArgument = ["[text]", "the task, in quotes"] as const;

const pluginOption = [
  "--plugin <path>",
  "also load the plugin in this folder, unpinned; repeatable",
  repeated,
] as const;

export function addTaskCommands(program: Command): void {
  program.commandsGroup("Run tasks:");
  withTaskOptions(program.command("run").argument(...textArgument))
    .description("submit a task and follow it in the foreground")
    .option("--plan-only", "stop after planning; the task then waits for approval of its plan")
    .option(...pluginOption)
    .action(
      action(async (context, text: string | undefined, flags: TaskFlags) =>
        (await running()).run(context, text, flags),
      ),
    );
  program
    .command("continue <task> <text>")
    .description("steer, answer or follow up on a task, and follow it")
    .option(...pluginOption)
    .action(
      action(async (context, id: string, text: string) =>
        (await import("../commands/tasks/continue.js")).continueTask(context, id, text),
      ),
    );
  withTaskOptions(program.command("submit").argument(...textArgument))
    .description("save a task for a host to run")
    .action(
      action(async (context, text: string | undefined, flags: TaskFlags) =>
        (await import("../commands/tasks/submit.js")).submit(context, text, flags),
      ),
    );
  program
    .command("resume <task>")
    .description("follow a task from where it stands")
    .option(...pluginOption)
    .action(action(async (context, id: string) => (await running()).resume(context, id)));
  program
    .command("serve")
    .description("run every task, until stopped")
    .option(...pluginOption)
    .option("--until-idle", "exit once no task can make progress")
    .action(action(async (context, flags: object) => (await import("../commands/serve.js")).serve(context, flags)));

  asAmend(withTaskOptions(program.command("amend <task>").helpGroup("Act on a task:")));

  program.commandsGroup("Look at tasks:");
  program
    .command("list")
    .description("list tasks, newest first")
    .option("--limit <n>", "how many (default: 20, or all with --json)", positiveNumber)
    .option("--unfinished", "leave out completed and cancelled tasks")
    .option("--search <text>", "only tasks with all these words in their request or reports")
    .option("--status <status>", "only queued, running, waiting, blocked, completed or cancelled; repeatable", repeated)
    .option("--project <name>", "only that project's tasks, or with none those of no project")
    .option("--since <when>", "only those submitted since a UTC day or time, or an age such as 12h or 7d")
    .option("--until <when>", "only those submitted up to then")
    .action(action(async (context, flags: object) => (await inspect()).list(context, flags)));
  program
    .command("show <task>")
    .description("show a task, its report, the files it changed and what was proved")
    .option("--reports", "also print each step's report")
    .addOption(new Option("--markdown", "its report, files and receipt, for a pull request").conflicts("reports"))
    .addOption(new Option("--evidence", "what each judge was given").conflicts(["reports", "markdown"]))
    .option("--step <n>", "with --evidence: only that step's verdicts", positiveNumber)
    .option("--attempt <n>", "with --evidence: only that attempt's verdicts", positiveNumber)
    .action(action(async (context, id: string, flags: object) => (await inspect()).show(context, id, flags)));
  program
    .command("plan <task>")
    .description("draw a task's plan, or change one that has not started")
    .option("--edit <file>", "replace the plan with the steps in this file, written as --json prints them")
    .addOption(new Option("--send-back <note>", "have it planned again, with this note").conflicts("edit"))
    .action(
      action(async (context, id: string, flags: object) =>
        (await import("../commands/tasks/plan.js")).plan(context, id, flags),
      ),
    );
  program
    .command("approvals")
    .description("show what waits for approval")
    .action(action(async (context) => (await book()).approvals(context)));
  program
    .command("book [task]")
    .description("show each task's outcomes, with their state and evidence")
    .option("--limit <n>", "how many tasks (default: 20, or all with --json)", positiveNumber)
    .option("--all", "include closed tasks")
    .action(action(async (context, id: string | undefined, flags: object) => (await book()).book(context, id, flags)));
  program
    .command("usage")
    .description("show spend by tier and model")
    .option("--days <n>", "how many days of use (default: 30)", positiveNumber)
    .action(
      action(async (context, flags: object) => (await import("../commands/tasks/usage.js")).usage(context, flags)),
    );
  program
    .command("diff <task>")
    .description("what a task changed, as a unified diff")
    .option("--step <n>", "only that step's change", positiveNumber)
    .option("--attempt <n>", "what that attempt changed in its fork", positiveNumber)
    .option("--all", "also what the setup wrote, and the checks' output")
    .option("--stat", "only the files and their counts of lines")
    .action(
      action(async (context, id: string, flags: object) =>
        (await import("../commands/tasks/changes.js")).diff(context, id, flags),
      ),
    );
  program
    .command("logs <task>")
    .description("show a task's audit trail")
    .action(action(async (context, id: string) => (await inspect()).logs(context, id)));
  program
    .command("wait <task>")
    .description("wait until a task ends or needs the operator")
    .option("--timeout <seconds>", "give up after this long", positiveNumber)
    .action(action(async (context, id: string, flags: object) => (await inspect()).wait(context, id, flags)));
}
