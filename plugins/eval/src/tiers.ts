import type { Host, PlannedStep, Tier } from "@docket-agent/core";
import { count, table } from "@docket-agent/kit/layout";
import { describeUsage, totalSpent } from "@docket-agent/kit/spent";
import type { Rehearsed, TrialContext } from "@docket-agent/kit/trials";
import type * as z from "zod";
import { type Named, readCases, tierCase, tiers } from "./cases.js";
import { describeCases, describeFailure, describeShare, runCases, shareOf } from "./run-cases.js";

type Case = Named<z.output<ReturnType<typeof tierCase>>>;
type Result = ReturnType<typeof resultOf>;

export async function evalTiers(
  host: Host,
  context: TrialContext,
  flags: { cases?: string; strategy?: string },
): Promise<number> {
  const { source, cases } = readCases(host, context, flags.cases, "tiers.yaml", tierCase);
  const pairs = pairsIn(host, cases, source);
  return context.withRehearsal(async (rehearsal) => {
    const { model, strategy, plan } = await rehearsal.planner(flags.strategy);
    context.say(`Asking ${model} to plan ${count(cases.length, "case")}.`);
    const run = async (each: Case) => resultOf(each, await plan(each));
    const results = await runCases(context, cases, rehearsal.capacity, run, describePlan);
    const report = { source, model, strategy, ...score(results, pairs) };
    context.print(report, () => describe(report));
    return report.errors.count > 0 ? 1 : 0;
  });
}

function pairsIn(host: Host, cases: readonly Case[], source: string): string[] {
  const sizes = new Map<string, number>();
  for (const { pair } of cases) if (pair !== undefined) sizes.set(pair, (sizes.get(pair) ?? 0) + 1);
  for (const [pair, size] of sizes) {
    if (size !== 2)
      throw host.error("input_invalid", `${source}: The pair "${pair}" has ${count(size, "case")}, and needs two.`);
  }
  return [...sizes.keys()];
}

/** A plan's tier is that of its hardest step. */
function resultOf({ name, pair, tier, steps }: Case, { result: plan, failure, spent }: Rehearsed<PlannedStep[]>) {
  const planned = plan && {
    tier: tiers.findLast((each) => plan.some((step) => step.tier === each)) as Tier,
    steps: plan.length,
  };
  return {
    name,
    pair: pair ?? null,
    expected: { tier, steps },
    planned: planned ?? null,
    tierAgrees: planned?.tier === tier,
    stepsAgree: planned !== undefined && planned.steps >= steps[0] && planned.steps <= steps[1],
    plan: plan ?? null,
    failure: failure ?? null,
    usage: spent,
  };
}

/** A malformed plan is the planner's own doing and counts against it. A failed request says nothing of it. */
const isError = ({ failure }: Result) => failure !== null && failure.code !== "plan_malformed";

function score(cases: readonly Result[], pairNames: readonly string[]) {
  const answered = cases.filter((each) => !isError(each));
  const excess = ({ planned, expected }: Result) =>
    planned ? tiers.indexOf(planned.tier) - tiers.indexOf(expected.tier) : 0;
  const pairs = pairNames.flatMap((name) => {
    const [first, second] = answered.filter(({ pair }) => pair === name);
    return first && second ? { name, consistent: !!first.planned && first.planned.tier === second.planned?.tier } : [];
  });
  return {
    tierAgreement: shareOf(answered, (each) => each.tierAgrees),
    tooHigh: shareOf(answered, (each) => excess(each) > 0),
    tooLow: shareOf(answered, (each) => excess(each) < 0),
    stepAgreement: shareOf(answered, (each) => each.stepsAgree),
    pairConsistency: shareOf(pairs, (each) => each.consistent),
    malformed: shareOf(answered, (each) => each.planned === null),
    errors: shareOf(cases, isError),
    usage: totalSpent(cases.map(({ usage }) => usage)),
    pairs,
    cases,
  };
}

const describePlan = ({ planned, failure }: Result) =>
  planned ? `${planned.tier}, ${count(planned.steps, "step")}` : `${failure && describeFailure(failure)}`;

function describe(report: ReturnType<typeof score> & { source: string; model: string; strategy: string }): string {
  const { cases, pairs } = report;
  const label = ({ expected: { tier, steps } }: Result) => `labelled ${tier}, ${[...new Set(steps)].join(" to ")}`;
  const differing = cases.filter((each) => !isError(each) && !(each.tierAgrees && each.stepsAgree));
  const tiersOf = (name: string) =>
    cases.flatMap((each) => (each.pair === name ? `${each.planned?.tier ?? "no plan"} (${each.name})` : [])).join(", ");
  const parts = [
    `${report.model} under ${report.strategy}, on ${count(cases.length, "case")} (${report.source})`,
    table([
      ["Tier agreement", describeShare(report.tierAgreement)],
      ["  too high", describeShare(report.tooHigh)],
      ["  too low", describeShare(report.tooLow)],
      ["Step-count agreement", describeShare(report.stepAgreement)],
      ["Pairs given one tier", describeShare(report.pairConsistency)],
      ["Malformed plans", describeShare(report.malformed)],
      ["Errors, left out above", describeShare(report.errors)],
    ]),
    describeCases(
      "Disagreements",
      differing.map((each) => [each.name, `${describePlan(each)}; ${label(each)}`]),
    ),
    describeCases(
      "Pairs given two tiers",
      pairs.filter((pair) => !pair.consistent).map(({ name }) => [name, tiersOf(name)]),
    ),
    describeCases(
      "Errors",
      cases.filter(isError).map((each) => [each.name, describePlan(each)]),
    ),
    describeUsage(report.usage),
  ];
  return parts.filter(Boolean).join("\n\n");
}
