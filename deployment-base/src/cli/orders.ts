import type { Operator, TaskDetail } from "@docket-agent/core";
import { type Command, Option } from "commander";
import { action } from "./action.js";

const ordering = <Args extends unknown[]>(give: (operator: Operator, ...args: Args) => Promise<TaskDetail>) =>
  action(async (context, ...args: Args) =>
    (await import("../commands/order.js")).order(context, (operator) => give(operator, ...args)),
  );

export function addOrderCommands(program: Command): void {
  program.commandsGroup("Move a task on:");
  program
    .command("retry <task>")
    .description("go on from where a task blocked")
    .action(ordering((operator, id: string) => operator.retry({ id })));
  program
    .command("recheck <task>")
    .description("judge the saved evidence again, with no worker call")
    .action(ordering((operator, id: string) => operator.recheck({ id })));
  program
    .command("accept <task>")
    .description("pass a step over its judges")
    .requiredOption("--note <text>", "why; it stays visible as an override")
    .action(ordering((operator, id: string, { note }: { note: string }) => operator.accept({ id, note })));
  program
    .command("clarify <task> <text>")
    .description("add to a task's request")
    .action(ordering((operator, id: string, text: string) => operator.clarify({ id, text })));
  program
    .command("resolve <task>")
    .description("say whether an interrupted command took effect")
    .addOption(new Option("--happened", "it did").conflicts("notHappened"))
    .option("--not-happened", "it did not")
    .hook("preAction", (command) => {
      const { happened, notHappened } = command.opts();
      if (!happened && !notHappened) command.error("Say which: --happened or --not-happened.");
    })
    .action(
      ordering((operator, id: string, flags: { happened?: true }) =>
        operator.resolve({ id, happened: !!flags.happened }),
      ),
    );
  program
    .command("cancel <task>")
    .description("stop a task for good")
    .action(ordering((operator, id: string) => operator.cancel({ id })));
}
