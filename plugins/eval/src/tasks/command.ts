import { existsSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Host } from "@docket-agent/core";
import { count, oneLine } from "@docket-agent/kit/layout";
import { pathFrom } from "@docket-agent/kit/paths";
import { describeUsage } from "@docket-agent/kit/spent";
import type { TrialContext } from "@docket-agent/kit/trials";
import { describeCases } from "../run-cases.js";
import type { Source } from "./case.js";
import { svgChart, textChart } from "./chart.js";
import { contenderFor } from "./contenders.js";
import { runContest } from "./contest.js";
import { describeScores } from "./describe.js";
import { casesInFile } from "./from-file.js";
import { casesInHistory } from "./from-history.js";
import { type Options, readOptions } from "./options.js";
import type { Evaluation } from "./running.js";
import { score } from "./score.js";
import { type LeftOut, validCases } from "./verify.js";

const defaultCommits = 10;
/** How many commits are tried for each case that is wanted. */
const triesPerCase = 5;

export async function evalTasks(host: Host, context: TrialContext, flags: object): Promise<number> {
  const options = readOptions(host, flags);
  const chart = options.chart && pathFrom(context.cwd, options.chart);
  if (chart && !existsSync(dirname(chart))) throw host.error("usage", `--chart: There is no folder ${dirname(chart)}.`);
  const inFile = options.cases === undefined ? undefined : await casesInFile(host, context, options.cases);

  return context.withSeparateHosts(async (hosts, interrupted) => {
    const { taskCalls, taskTime } = options;
    const budget = { ...(taskCalls && { modelCalls: taskCalls }), ...(taskTime && { workingTime: `${taskTime}ms` }) };
    const named = options.strategy.map((written) => contenderFor(host, hosts, written, budget));
    const contenders = [...new Map(named.map((each) => [each.digest, each])).values()];
    const source = inFile ?? (await casesInHistory(host, hosts, pathFrom(context.cwd, options.repo ?? "."), options));

    const stop = new AbortController();
    interrupted.finally(() => stop.abort()).catch(() => {});
    const folder = join(realpathSync.native(host.home), "eval", options.name);
    const [{ error }, { say }] = [host, context];
    const evaluation = { hosts, folder, testTimeoutMs: options.testTimeout, signal: stop.signal, error, say };
    const found = await findCases(evaluation, source, options).catch((thrown) => {
      if (!stop.signal.aborted) throw thrown;
    });
    if (!found) return interrupted;

    const { cases, leftOut } = found;
    const heading = `${count(cases.length, "case")} from ${source.name}`;
    const listed = cases.map(({ name, input, solve }) => ({ name, task: input.task, hasSolution: !!solve }));
    const about = { source: source.name, cases: listed, leftOut };
    const omitted = describeCases(
      "Left out",
      leftOut.map(({ name, why }) => [name, why]),
    );
    if (options.dryRun) {
      const names = [heading, ...cases.map(({ name }) => `  ${oneLine(name)}`)].join("\n");
      context.print(about, () => [names, omitted].filter(Boolean).join("\n\n"));
      return 0;
    }

    const caps = { costUsd: options.maxCost, tokens: options.maxTokens };
    const { entries, spent, stopped } = await runContest(evaluation, cases, contenders, caps);
    const scores = contenders.map((contender) => score(contender, entries));
    const parts = [heading, ...describeScores(scores), textChart(scores), inFile && omitted, describeUsage(spent)];
    context.print({ ...about, contenders: scores, usage: spent, stopped }, () =>
      [...parts, stopped && `Stopped early. ${stopped}`].filter(Boolean).join("\n\n"),
    );
    if (chart) writeFileSync(chart, svgChart(scores));
    if (stop.signal.aborted) return interrupted;
    return scores.some(({ notMeasured }) => notMeasured > 0) ? 1 : 0;
  });
}

async function findCases(evaluation: Evaluation, { name, candidates }: Source, options: Options) {
  const isFile = options.cases !== undefined;
  const limit = options.limit ?? (isFile ? candidates.length : defaultCommits);
  const tried = isFile ? candidates : candidates.slice(0, limit * triesPerCase);
  const found = await validCases(evaluation, tried, limit, options.dryRun || isFile);
  if (found.cases.length > 0) return found;
  throw evaluation.error("input_invalid", `There is no valid case in ${name}. ${whyNone(found.leftOut)}`);
}

function whyNone([first]: readonly LeftOut[]): string {
  if (!first) return "No small commit there changes both code and a file of tests. Write cases in a file, for --cases.";
  const advice = /\bsetup\b/.test(first.why)
    ? "The setup runs on each old commit, so give one that needs no current lockfile, with --setup."
    : "Check that the tests run in the sandbox. With --dry-run, each case is tried again.";
  return `${advice}\nThe first, ${oneLine(first.name)}, was left out: ${first.why}\n${first.output.slice(-1500)}`;
}
