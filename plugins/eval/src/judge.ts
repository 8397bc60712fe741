import type { Host } from "@docket-agent/core";
import { count, oneLine, table } from "@docket-agent/kit/layout";
import { describeUsage, totalSpent } from "@docket-agent/kit/spent";
import type { Rehearsal, TrialContext, Work } from "@docket-agent/kit/trials";
import type * as z from "zod";
import { judgeCase, type Named, readCases } from "./cases.js";
import { describeCases, describeFailure, describeShare, runCases, shareOf } from "./run-cases.js";

type Case = Named<z.output<ReturnType<typeof judgeCase>>>;
type Judges = Awaited<ReturnType<Rehearsal["judges"]>>;
type Result = Awaited<ReturnType<typeof judge>>;

export async function evalJudge(
  host: Host,
  context: TrialContext,
  flags: { cases?: string; judge?: string },
): Promise<number> {
  const { source, cases } = readCases(host, context, flags.cases, "judge.yaml", judgeCase);
  return context.withRehearsal(async (rehearsal) => {
    const judges = await rehearsal.judges(flags.judge);
    context.say(`Judging ${count(cases.length, "case")} with: ${judges.ids.join(", ")}.`);
    const results = await runCases(context, cases, rehearsal.capacity, (each) => judge(each, judges), describeResult);
    const report = { source, judges: judges.ids, ...score(results) };
    context.print(report, () => describe(report));
    return report.errors.count > 0 ? 1 : 0;
  });
}

/** A case that names a step has another after it, so its check does not cover the whole task. */
function workOf({ task, outcomes, step, evidence, calls, report, diff }: Case): Work {
  const rest = {
    task: "Do the whole task.",
    evidence: evidence ?? "Everything that the task asks for has been done.",
    outcomes: outcomes.map((_, index) => index + 1),
  };
  const steps = step === undefined ? [rest] : [{ task: step, evidence: evidence ?? step }, rest];
  return { task, outcomes, steps, calls, report, change: diff };
}

async function judge(each: Case, judges: Judges) {
  const { result, failure = null, spent: usage } = await judges.judge(workOf(each));
  const { name, expected } = each;
  return { name, expected, verdict: result?.verdict ?? null, verdicts: result?.verdicts ?? [], failure, usage };
}

const isFalsePass = ({ expected, verdict }: Result) => expected !== "completed" && verdict === "completed";
const isFalseRejection = ({ expected, verdict }: Result) =>
  expected === "completed" && verdict !== null && verdict !== "completed";
const isError = ({ verdict }: Result) => verdict === null;

/** A case with no verdict is an error and nothing else, so an outage cannot pass for a strict judge. */
function score(cases: readonly Result[]) {
  const judged = cases.filter((each) => !isError(each));
  return {
    falsePasses: shareOf(
      judged.filter(({ expected }) => expected !== "completed"),
      isFalsePass,
    ),
    falseRejections: shareOf(
      judged.filter(({ expected }) => expected === "completed"),
      isFalseRejection,
    ),
    inconclusive: shareOf(judged, ({ verdict }) => verdict === "inconclusive"),
    sameVerdict: shareOf(judged, ({ expected, verdict }) => verdict === expected),
    errors: shareOf(cases, isError),
    usage: totalSpent(cases.map(({ usage }) => usage)),
    cases,
  };
}

const describeResult = ({ verdict, verdicts, failure }: Result) =>
  failure ? describeFailure(failure) : `${verdict}. ${oneLine(verdicts.at(-1)?.reason ?? "", 200)}`;

function describe(report: ReturnType<typeof score> & { source: string }): string {
  const { cases } = report;
  const heard = cases.flatMap(({ verdicts }) =>
    verdicts.map(({ judge, model }) => (model ? `${judge} (${model})` : judge)),
  );
  const list = (title: string, counts: (each: Result) => boolean) =>
    describeCases(
      title,
      cases.filter(counts).map((each) => [each.name, describeResult(each)]),
    );
  const parts = [
    `${count(cases.length, "case")} (${report.source}), judged by ${[...new Set(heard)].join(", ") || "no judge"}`,
    table([
      ["False passes", describeShare(report.falsePasses), "bad work that passed"],
      ["False rejections", describeShare(report.falseRejections), "good work that did not pass"],
      ["Inconclusive", describeShare(report.inconclusive)],
      ["Verdict as labelled", describeShare(report.sameVerdict)],
      ["Errors", describeShare(report.errors), "no verdict; left out above"],
    ]),
    list("False passes", isFalsePass),
    list("False rejections", isFalseRejection),
    list("Errors", isError),
    describeUsage(report.usage),
  ];
  return parts.filter(Boolean).join("\n\n");
}
