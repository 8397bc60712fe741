import { existsSync } from "node:fs";
import { codedError } from "@docket-agent/core/client";
import { configFile, loadBase, suggest } from "@docket-agent/core/host";
import type { Context } from "../context.js";
import { homeOptions, withSession } from "../session.js";

/** Runs a command that a plugin provides. */
export async function pluginCommand(context: Context, name: string, args: string[], builtIn: string[]): Promise<void> {
  const base = existsSync(configFile(context.home)) ? loadBase(homeOptions(context), true) : undefined;
  const command = await base?.plugins.find("commands", name);
  if (!command) {
    const known = [...builtIn, ...(base?.plugins.ids("commands") ?? [])];
    throw codedError("usage", `There is no command "${name}". ${suggest(name, known)}`);
  }
  await withSession(context, "work", async ({ operator }) => {
    const { value, text } = await command.run(args, operator);
    context.print(value, () => text);
  });
}
