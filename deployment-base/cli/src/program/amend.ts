import type { Command } from "commander";
import type { AmendFlags } from "../commands/tasks/amendment.js";
import { action, repeated } from "./action.js";

const amendable = [
  "check",
  "hiddenCheck",
  "allow",
  "allowOutside",
  "read",
  "network",
  "tool",
  "secret",
  "expires",
  "setup",
];

/** Makes `amend` of a command that has the task options. Those that it cannot change stay, to be refused by name. */
export function asAmend(command: Command): void {
  const fixed = command.options.filter((option) => !amendable.includes(option.attributeName()));
  for (const option of fixed) option.hideHelp();
  command
    .description("replace a task's checks, grants or budget")
    .allowExcessArguments()
    .option("--budget <key=value>", "modelCalls, workingTime, tokens or costUsd; repeatable", repeated)
    .option("--add", "add to each list that is given, in place of replacing it")
    .option(
      "--clear <list>",
      "empty check, hidden-check, allow, allow-outside, read, network, secret or services; repeatable",
      repeated,
    )
    .hook("preAction", () => {
      const given = fixed.find((option) => command.getOptionValue(option.attributeName()) !== undefined);
      if (given) command.error(`${given.long} cannot be amended, only checks, grants and budget. Submit a new task.`);
      if (command.args.length > 1) command.error("To add to a task's request, use: docket continue TASK TEXT");
    })
    .action(
      action(async (context, id: string, flags: AmendFlags) =>
        (await import("../commands/tasks/amend.js")).amend(context, id, flags),
      ),
    );
}
