import { createRequire } from "node:module";
import { Command } from "commander";
import type { Distribution } from "../distribution.js";
import { action } from "./action.js";
import { addBackupCommands } from "./backup.js";
import { addBundledCommands } from "./bundled.js";
import { addLedgerCommands } from "./ledger.js";
import { addOrderCommands } from "./orders.js";
import { addPluginCommands } from "./plugins.js";
import { addProjectCommands } from "./projects.js";
import { addTaskCommands } from "./tasks.js";

const daily = ["run", "continue", "list", "show", "diff", "undo", "apply"];

export function createProgram(distribution: Distribution): Command {
  // Read from its manifest, since importing core would slow down `--help`.
  const core: { version: string } = createRequire(import.meta.url)("@docket-agent/core/package.json");
  const program = new Command("docket")
    .description(
      "Runs tasks on language models, and counts no step until a judge has checked it.\n" +
        "Start with `docket init`. The first few characters of a task's id will do.",
    )
    .usage("[options] <command>")
    .version(
      `${distribution.version} (core ${core.version})`,
      "-V, --version",
      "print Docket's version, and its core's",
    )
    .setOptionValue("distribution", distribution)
    .option("--home <dir>", "Docket's home (default: DOCKET_HOME, else ~/.docket)")
    .option("--json", "print one JSON value; all else goes to standard error")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  addTaskCommands(program);
  addOrderCommands(program);
  program.commandsGroup("Set up:");
  program
    .command("init")
    .description("make a home: a config and an empty ledger")
    .option("--base-url <url>", "the model server's address")
    .option("--model <name>", "one model for every role")
    .option("--agent <name>", "a coding agent for every role: claude, codex, opencode or gemini")
    .option("--no-models", "a home for runbooks of commands alone, with no provider")
    .action(action(async (context, flags: object) => (await import("../commands/init/init.js")).init(context, flags)));
  program
    .command("demo")
    .description("fix a failing test in an example, on a scripted model")
    .action(action(async (context) => (await import("../commands/demo/demo.js")).demo(context)));
  addProjectCommands(program);

  program.commandsGroup("Maintain the home:");
  addBackupCommands(program);
  addPluginCommands(program);
  addLedgerCommands(program);
  // Groups are shown in the order of their first commands, and `run` is the first of all.
  for (const command of program.commands) if (daily.includes(command.name())) command.helpGroup("Every day:");
  // Finding these reads a file for each plugin, which only help needs.
  const wantsHelp = process.argv.some((word) => ["--help", "-h", "help"].includes(word));
  if (wantsHelp) addBundledCommands(program, distribution);

  // Set last, since a subcommand inherits its parent's settings when it is made.
  return program
    .helpCommand(true)
    .allowUnknownOption()
    .argument("[words...]")
    .action(
      action(async (context, [name, ...args]: string[]) => {
        if (name === undefined) {
          if (!wantsHelp) addBundledCommands(program, distribution);
          return program.help({ error: true });
        }
        const { pluginCommand } = await import("../commands/plugin-command.js");
        const builtIn = program.commands.map((command) => command.name());
        return pluginCommand(context, name, args, builtIn);
      }),
    );
}
