import type { Operator, TaskDetail } from "@docket-agent/core";
import { type Command, Option } from "commander";
import { action, positiveNumber, repeated } from "./action.js";

type Noted = { readonly note?: string };

/** An action that gives the host one order about a task, such as retry or cancel, and prints the task. */
const orderAction = <Args extends unknown[]>(give: (operator: Operator, ...args: Args) => Promise<TaskDetail>) =>
  action(async (context, ...args: Args) =>
    (await import("../commands/tasks/order.js")).order(context, (operator) => give(operator, ...args)),
  );

/** An order that takes several tasks. `all` says which ones `--all` means. */
const forMany = (program: Command, name: "retry" | "cancel" | "close", all: string) =>
  program
    .command(`${name} [tasks...]`)
    .option("--all", all)
    .option("--code <code>", "only those that stopped with this code, such as model_unavailable")
    .action(
      action(async (context, ids: string[], flags: object) =>
        (await import("../commands/tasks/order-many.js")).orderMany(context, name, ids, flags),
      ),
    );

export function addOrderCommands(program: Command): void {
  program.commandsGroup("Act on a task:");
  program
    .command("apply <task>")
    .description("merge a worktree's work into your checkout, and clean up")
    .action(action(async (context, id: string) => (await import("../commands/tasks/changes.js")).apply(context, id)));
  program
    .command("undo <task>")
    .description("take back what a task changed, and keep what you have changed since")
    .option("--step <n>", "only that step's change", positiveNumber)
    .addOption(new Option("--redo", "take back the task's latest undo").conflicts("step"))
    .option("--keep <path>", "leave a file or folder as it is, named from the workspace; repeat it for more", repeated)
    .option("--dry-run", "only say what it would change")
    .action(
      action(async (context, id: string, flags: object) =>
        (await import("../commands/tasks/changes.js")).undo(context, id, flags),
      ),
    );
  program
    .command("approve <approval>")
    .description("approve, once, what a task waits for")
    .action(orderAction((operator, id: string) => operator.approve({ id })));
  program
    .command("deny <approval>")
    .description("refuse what a task waits for")
    .option("--note <text>", "why; the worker is told")
    .action(orderAction((operator, id: string, { note }: Noted) => operator.deny({ id, note })));
  forMany(program, "retry", "every blocked task").description("go on from where a task blocked");
  program
    .command("recheck <task>")
    .description("judge the saved evidence again, with no worker call")
    .action(orderAction((operator, id: string) => operator.recheck({ id })));
  program
    .command("accept <task>")
    .description("pass a step that its judges did not pass")
    .requiredOption("--note <text>", "why; it stays visible as an override")
    .option("--attempt <n>", "which attempt to take, where there are several", positiveNumber)
    .action(
      orderAction((operator, id: string, { note, attempt }: { note: string; attempt?: number }) =>
        operator.accept({ id, note, attempt }),
      ),
    );
  program
    .command("clarify <task> <text>")
    .description("add to a task's request")
    .action(orderAction((operator, id: string, text: string) => operator.clarify({ id, text })));
  program
    .command("resolve <task>")
    .description("say whether an interrupted call took effect")
    .addOption(new Option("--happened", "it did").conflicts("notHappened"))
    .option("--not-happened", "it did not")
    .hook("preAction", (command) => {
      const { happened, notHappened } = command.opts();
      if (!happened && !notHappened) command.error("Say which: --happened or --not-happened.");
    })
    .action(
      orderAction((operator, id: string, flags: { happened?: true }) =>
        operator.resolve({ id, happened: !!flags.happened }),
      ),
    );
  program
    .command("waive")
    .description("stop requiring one of a task's outcomes")
    .argument("<task>")
    .argument("<outcome>", "its number, from 1", positiveNumber)
    .requiredOption("--note <text>", "why; it stays in the task book")
    .action(
      orderAction((operator, id: string, outcome: number, { note }: { note: string }) =>
        operator.waive({ id, outcome, note }),
      ),
    );
  forMany(program, "close", "every finished task in the book")
    .description("remove a task from the task book, and cancel it if it is unfinished")
    .option("--note <text>", "why");
  program
    .command("reopen <task> [text]")
    .description("start a task afresh, with the text as a clarification")
    .action(orderAction((operator, id: string, text: string | undefined) => operator.reopen({ id, text })));
  forMany(program, "cancel", "every unfinished task").description("stop a task for good");
}
