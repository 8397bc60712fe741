import { grouped, table } from "@docket-agent/kit/layout";
import { describeCases, describeFailure } from "../run-cases.js";
import type { Estimate } from "./intervals.js";
import type { Score } from "./score.js";
import type { Trial } from "./trial.js";

const percent = (share: number) => `${Math.round(share * 100)}%`;
const dollars = (usd: number) => `$${usd.toFixed(usd < 1 ? 4 : 2)}`;
const whole = (number: number) => grouped(Math.round(number));
const seconds = (number: number) => `${number < 100 ? number.toFixed(1) : whole(number)}s`;

function ranged(estimate: Estimate | null, show: (value: number) => string): string {
  if (!estimate) return "unknown";
  const { value, low, high } = estimate;
  return low === high ? show(value) : `${show(value)} (${show(low)}–${show(high)})`;
}

const share = ({ count, of, rate }: Score["verifiedPasses"]) =>
  rate ? `${count} of ${of}, ${ranged(rate, percent)}` : "not measured";

/** A contender's pass rate, and what a task costs. */
export function caption({ verifiedPasses: { rate }, costUsd, tokens }: Score): string {
  if (!rate) return "not measured";
  return `${percent(rate.value)} at ${costUsd ? dollars(costUsd.value) : `${whole(tokens?.value ?? 0)} tokens`} a task`;
}

export function describeTrial({ outcome, reason, ms }: Trial): string {
  const what = `${outcome.replace("_", " ")}${ms > 0 ? ` after ${seconds(ms / 1000)}` : ""}`;
  return reason ? `${what} (${describeFailure(reason)})` : what;
}

/** Two tables, since one would not fit a terminal. */
export function describeScores(scores: readonly Score[]): (string | false)[] {
  const listed = (title: string, outcome: Trial["outcome"], what: (trial: Trial) => string) =>
    describeCases(
      title,
      scores.flatMap(({ name, results }) =>
        results
          .filter((each) => each.outcome === outcome)
          .map((each) => [`${each.case}, ${name}`, what(each)] as const),
      ),
    );
  return [
    table([
      ["", "Verified passes", "False passes", "Missed passes", "Not measured"],
      ...scores.map(({ name, verifiedPasses, falsePasses, missedPasses, notMeasured }) => [
        ...[name, share(verifiedPasses), share(falsePasses)],
        ...[`${missedPasses.count}`, `${notMeasured}`],
      ]),
    ]),
    table([
      ["", "Cost a task", "Cost a pass", "Tokens a task", "Time a task"],
      ...scores.map(({ name, costUsd, costPerPassUsd, tokens, seconds: time }) => [
        ...[
          name,
          ranged(costUsd, dollars),
          costPerPassUsd === null ? (costUsd ? "no pass" : "unknown") : dollars(costPerPassUsd),
        ],
        ...[ranged(tokens, whole), ranged(time, seconds)],
      ]),
    ]),
    describeCases(
      "Made fewer attempts than its strategy would",
      scores.flatMap(({ name, results }) => {
        const held = results.flatMap(({ heldBack }) => heldBack ?? []);
        return held[0] ? [[`${name}, in ${held.length} of ${results.length}`, held[0]] as const] : [];
      }),
    ),
    listed("False passes, with their records", "false_pass", ({ home }) => home),
    listed(
      "Errors, which the same command runs again",
      "error",
      ({ reason }) => `${reason && describeFailure(reason)}`,
    ),
  ];
}
