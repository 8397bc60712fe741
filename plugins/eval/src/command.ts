import type { Host } from "@docket-agent/core";
import type { TrialContext } from "@docket-agent/kit/trials";
import { Command, CommanderError } from "commander";
import { evalJudge } from "./judge.js";
import { evalTiers } from "./tiers.js";

export async function run(host: Host, args: readonly string[], context: TrialContext): Promise<number> {
  let exitCode = 0;
  const action = (measure: (host: Host, context: TrialContext, flags: object) => Promise<number>) => {
    return async (flags: object) => {
      exitCode = await measure(host, context, flags);
    };
  };
  const program = new Command("docket eval")
    .description("measure models on your tasks, the planner or the judges")
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  program
    .command("tasks")
    .description("how often strategies and models solve tasks from a repository's history, or from a file")
    .option(
      "--strategy <id[:tier|:models]>",
      "a contender, such as ladder, direct:simple or direct:local/qwen3:8b; repeat it for more (default: direct)",
      (each: string, earlier: string[] = []) => [...earlier, each],
    )
    .option("--cases <file>", "tasks from a file, in place of the history")
    .option("--repo <folder>", "the repository (default: the one around the current folder)")
    .option("--from <commit>", "the newest commit to consider (default: HEAD)")
    .option("--check <command>", "the repository's test command (default: its project's checks)")
    .option("--setup <command>", "installs each old commit's dependencies (default: its project's setup)")
    .option("--limit <count>", "how many cases (default: 10 commits, or the whole file)")
    .option("--max-cost <usd>", "stop once these contenders have cost this much on these cases, in all runs")
    .option("--max-tokens <count>", "the same in tokens, for models that have no price")
    .option("--task-calls <count>", "model calls for one task (default: its usual budget)")
    .option("--task-time <duration>", "working time for one task (default: its usual budget)")
    .option("--test-timeout <duration>", "for one run of the hidden tests (default: 10m)")
    .option("--name <name>", "keep these results apart from earlier ones, as for a second run")
    .option("--chart <file>", "also write the chart as SVG")
    .option("--dry-run", "only find and verify the cases, with no model")
    .action(action(async (...given) => (await import("./tasks/command.js")).evalTasks(...given)));
  program
    .command("tiers")
    .description("how well the planner picks tiers; one model call a case")
    .option("--cases <file>", "your own cases, in place of the bundled ones")
    .option("--strategy <id>", "whose planner (default: the configured one if it plans, else sequential)")
    .action(action(evalTiers));
  program
    .command("judge")
    .description("how often the judges pass bad work or reject good work")
    .option("--cases <file>", "labelled cases in YAML, JSON or JSON Lines (default: a small bundled example)")
    .option("--judge <id>", "this judge alone, in place of the configured ones")
    .action(action(evalJudge));

  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (thrown) {
    if (!(thrown instanceof CommanderError)) throw thrown;
    if (thrown.exitCode === 0) return 0;
    const { code, message } = thrown;
    throw host.error(
      "usage",
      code === "commander.help" ? "Name a command." : `${message.replace(/^error: /, "")}\nSee --help.`,
    );
  }
}
