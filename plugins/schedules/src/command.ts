import { parseArgs } from "node:util";
import type { CommandContext, Host } from "@docket-agent/core";
import { asksForHelp } from "@docket-agent/kit/help";
import { pathFrom } from "@docket-agent/kit/paths";
import { describe } from "./render.js";
import type { Listing, ScheduleView } from "./view.js";

const usage = `Usage: docket schedules <command>

  add NAME --cron EXPR --file F   submit the task in F at each time that EXPR names
      [--time-zone ZONE]          such as Europe/Berlin (default: this machine's)
      [--workspace DIR]           in place of the file's
      [--replace]                 change a schedule that exists
  list                            every schedule, its next time and its last firing
  show NAME                       its task and its last ten firings
  run NAME                        fire it now
  pause NAME | resume NAME | remove NAME`;

const options = {
  cron: { type: "string" },
  file: { type: "string", short: "f" },
  "time-zone": { type: "string" },
  workspace: { type: "string" },
  replace: { type: "boolean" },
} as const;

const verbs = ["add", "list", "show", "run", "pause", "resume", "remove"];

function readArguments(host: Host, [verb = "list", ...args]: readonly string[]) {
  try {
    if (!verbs.includes(verb)) throw new Error(`There is no command "schedules ${verb}".`);
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    const [flag] = Object.keys(values);
    if (flag && verb !== "add") throw new Error(`schedules ${verb} takes no --${flag}.`);
    if (positionals.length !== (verb === "list" ? 0 : 1)) {
      const hint = verb === "add" && positionals.length > 1 ? " Put the cron expression in quotes." : "";
      throw new Error(`schedules ${verb} takes ${verb === "list" ? "no" : "one"} name.${hint}`);
    }
    return { verb, name: positionals[0], flags: values };
  } catch (thrown) {
    throw host.error("usage", `${(thrown as Error).message}\n\n${usage}`);
  }
}

function additionOf(host: Host, flags: ReturnType<typeof readArguments>["flags"], context: CommandContext) {
  const { cron, file, replace, "time-zone": timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = flags;
  if (!cron || !file) throw host.error("usage", `schedules add needs --cron and --file.\n\n${usage}`);
  const [task, ...more] = context.readTaskFile(file);
  if (more.length > 0) throw host.error("input_invalid", `${file} holds several tasks, and a schedule takes one.`);
  const workspace = flags.workspace?.trim() ? pathFrom(context.cwd, flags.workspace) : task?.workspace;
  if (!workspace && !task?.project) {
    throw host.error("input_invalid", `${file} names no workspace or project. Add one there, or give --workspace.`);
  }
  return { cron, timeZone, replace, task: { ...task, workspace } };
}

export async function run(host: Host, args: readonly string[], context: CommandContext): Promise<number> {
  const { print, say, command } = context;
  if (asksForHelp(args)) {
    print({ usage }, () => usage);
    return 0;
  }
  const { verb, name, flags } = readArguments(host, args);
  const input = { name, ...(verb === "add" ? additionOf(host, flags, context) : {}) };
  // The call that changes something comes last, since all of this runs again if the host goes away during a read.
  const { serving, result } = await context.withOperator(async (operator) => {
    const { serving } = await operator.status();
    const { result } = await operator.callService({ id: "schedules", name: verb, input });
    return { serving, result };
  });

  if (verb === "remove") {
    print(result, () => `Removed ${name}. Its tasks are as they were.`);
    return 0;
  }
  const { schedules, damaged } =
    verb === "list" ? (result as Listing) : { schedules: [result as ScheduleView], damaged: [] };
  const task = verb === "show" ? `\n\n${JSON.stringify((result as { task: unknown }).task, null, 2)}` : "";
  const none = `There are no schedules. See: ${command("docket schedules help")}`;
  print(verb === "list" ? schedules : result, () => (schedules.map(describe).join("\n\n") || none) + task);
  for (const each of damaged) say(`${each} never fires, since a repair set part of it aside. Add it under a new name.`);
  if (!serving && schedules.some(({ status }) => status === "active" || verb === "run")) {
    say(`Schedules fire, and their tasks run, only under: ${command("docket serve")}`);
  }
  if (verb !== "run") return 0;
  return { submitted: 0, failed: 1, skipped: 3 }[schedules[0]?.firings[0]?.outcome ?? "failed"];
}
