import { parseArgs } from "node:util";
import type { CommandContext, Host } from "@docket-agent/core";
import { asksForHelp } from "@docket-agent/kit/help";
import type { LinkView, Listing } from "./calls.js";
import { describeHeld } from "./holds.js";

const usage = `Usage: docket forge <command>

  list                      the tasks that have an open issue or pull request, and what waits for you
  send TASK [--to PROJECT]  push a completed worktree task, and open or update its pull request
  approve TASK COMMIT       allow a push that is held, and send it`;

const operands: Record<string, readonly string[]> = { list: [], send: ["task"], approve: ["task", "commit"] };

function readArguments(host: Host, [verb = "list", ...args]: readonly string[]) {
  try {
    if (!Object.hasOwn(operands, verb)) throw new Error(`There is no command "forge ${verb}".`);
    const names = operands[verb] ?? [];
    const options = verb === "send" ? { to: { type: "string" as const } } : undefined;
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    if (positionals.length !== names.length) {
      throw new Error(`forge ${verb} takes ${names.map((name) => name.toUpperCase()).join(" and ") || "no argument"}.`);
    }
    return { verb, input: { ...values, ...Object.fromEntries(names.map((name, at) => [name, positionals[at]])) } };
  } catch (thrown) {
    throw host.error("usage", `${(thrown as Error).message}\n\n${usage}`);
  }
}

function stateOf({ task, status, outcome, sent, isEnded, pull }: LinkView, { command }: CommandContext): string[] {
  if (isEnded) return [`Not pushed: its ${pull ? "pull request" : "issue"} is closed. Reopen that, and send it again.`];
  switch (outcome?.type) {
    case undefined:
      return [
        status === "completed" ? `Not sent yet. ${command("docket serve")} goes on with it.` : `It is ${status}.`,
      ];
    case "sent":
      return [`Sent ${sent?.slice(0, 12)}.`];
    case "unchanged":
      return ["It has no new commit to send."];
    case "stopped":
    case "held": {
      const { why, next } = describeHeld(task, outcome);
      return [...why.split("\n"), `Then: ${command(next)}`];
    }
  }
}

function describe(view: LinkView, context: CommandContext): string {
  const { task, project, issue, pull, problem } = view;
  const heading = [task, project, issue && `issue ${issue}`, pull?.url].filter(Boolean).join("  ");
  return [heading, ...stateOf(view, context), ...(problem ? [`The last try failed: ${problem}`] : [])].join("\n  ");
}

export async function run(host: Host, args: readonly string[], context: CommandContext): Promise<number> {
  const { print, say, command } = context;
  if (asksForHelp(args)) {
    print({ usage }, () => usage);
    return 0;
  }
  const { verb, input } = readArguments(host, args);
  const { serving, result } = await context.withOperator(async (operator) => ({
    ...(await operator.status()),
    ...(await operator.callService({ id: "forge", name: verb, input })),
  }));

  if (verb === "list") {
    const { projects, tasks } = result as Listing;
    const lines = projects.map(({ project, url, problem }) => `${project}  ${url}${problem ? `\n  ${problem}` : ""}`);
    print(result, () => [lines.join("\n"), ...tasks.map((each) => describe(each, context))].join("\n\n"));
    if (!serving) say(`Labels and comments are read only under: ${command("docket serve")}`);
    return 0;
  }
  const view = result as LinkView;
  print(view, () => describe(view, context));
  if (view.isEnded || view.problem) return 1;
  return view.outcome ? { sent: 0, unchanged: 0, stopped: 1, held: 3 }[view.outcome.type] : 3;
}
