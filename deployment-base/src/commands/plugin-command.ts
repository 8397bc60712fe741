import { existsSync } from "node:fs";
import type { CommandContext } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/client";
import { configFile, loadBase, suggest } from "@docket-agent/core/host";
import type { Context } from "../context.js";
import { homeOptions, withSession } from "../session.js";

/** Runs a command that a plugin provides. */
export async function pluginCommand(
  context: Context,
  name: string,
  args: string[],
  builtIn: string[],
): Promise<unknown> {
  const base = existsSync(configFile(context.home)) ? loadBase(homeOptions(context), true) : undefined;
  const command = await base?.plugins.find("commands", name);
  if (!command) {
    const known = [...builtIn, ...(base?.plugins.ids("commands") ?? [])];
    throw codedError("usage", `There is no command "${name}". ${suggest(name, known)}`);
  }
  const { cwd, json, print, say } = context;
  const withOperator: CommandContext["withOperator"] = (use) =>
    withSession(context, "work", ({ operator }) => use(operator));
  return command.run(args, { cwd, json, print, say, command: context.command, withOperator });
}
