import { existsSync } from "node:fs";
import { codedError } from "@docket-agent/core/errors";
import { suggest } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import type { TrialContext } from "@docket-agent/kit/trials";
import type { Context } from "../context.js";
import { checkTask } from "../files/check-task.js";
import { configFile } from "../files/config.js";
import { readList, readTaskFile } from "../files/task-file.js";
import { loadBase } from "../host/base.js";
import { homeOptions, withSession } from "../host/session.js";
import { withWorkers } from "../host/standing-session.js";
import { bundledCommands } from "../plugins/bundled-commands.js";
import { describeApproval } from "../render/approval.js";

/** Runs a command that a plugin provides. */
export async function pluginCommand(
  context: Context,
  name: string,
  args: string[],
  builtIn: string[],
): Promise<unknown> {
  // With no config, a bundled command fails for that reason, and not as unknown. Its help needs none.
  const hasConfig = existsSync(configFile(context.home));
  const mayExist = hasConfig || bundledCommands(context.distribution).some(([id]) => id === name);
  const draftConfig = !hasConfig && args.some((word) => word === "--help" || word === "-h") ? "{}" : undefined;
  const base = mayExist ? loadBase({ ...homeOptions(context), draftConfig }, true) : undefined;
  const command = await base?.plugins.find("commands", name);
  if (!command) {
    const known = [...builtIn, ...(base?.plugins.ids("commands") ?? [])];
    throw codedError("usage", `There is no command "${name}". ${suggest(name, known)}`);
  }
  const { cwd, json, print, say } = context;
  const withOperator: TrialContext["withOperator"] = (use) =>
    withSession(context, "work", ({ operator }) => use(operator));
  const given: TrialContext = {
    cwd,
    json,
    print,
    say,
    command: context.command,
    withOperator,
    readTaskFile: (file) => readTaskFile(pathFrom(cwd, file)).tasks,
    readList: (file, item) => readList(pathFrom(cwd, file), item),
    async withRehearsal(use) {
      const [{ withRuntime }, { rehearsalOn }] = await Promise.all([import("./runtime.js"), import("./rehearsal.js")]);
      return withRuntime(context, (runtime, base) => use(rehearsalOn(runtime, base)));
    },
    withWorkers: (use) => withWorkers(context, use),
    async withSeparateHosts(use) {
      const { separateHosts } = await import("../host/separate-hosts.js");
      return withWorkers(context, async (operator, interrupted) =>
        use(await separateHosts(context, operator), interrupted),
      );
    },
    checkTask: (value) => checkTask(value),
    describeApproval,
  };
  return command.run(args, given);
}
