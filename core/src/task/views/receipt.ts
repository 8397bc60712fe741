import type { Proof, Receipt } from "../../contract/task-views.js";
import { standingRounds } from "../rounds.js";
import { hasPassed, type JudgeVerdict, phaseReached, planOf, type Step, type Task } from "../state.js";

type Check = Receipt["checks"][number];

const resultsOf = (step: Step) => step.verdicts.flatMap(({ checks }) => checks ?? []);

/** A step that its judges passed has passed its checks, even where the judge that ran them gave only a verdict. */
const withNoResult = (step: Step) => (hasPassed(step) && step.override === undefined ? "passed" : "not_run");

function checkOf(command: string, step: Step, isOwn: boolean): Check {
  const found = resultsOf(step).find((result) => result.command === command && !result.hidden);
  const { now = withNoResult(step), before, original, newTestsOnOldCode } = found ?? {};
  return { command, step: isOwn ? step.number : undefined, now, before, original, newTestsOnOldCode };
}

function testsOf(steps: readonly Step[], hasSnapshots: boolean): Receipt["tests"] {
  // A judge that names no changed test has shown that there is none only if it got to its end, and could compare.
  const hasLooked = ({ verdict, checks, testsChanged, restsOn }: JudgeVerdict) =>
    testsChanged ?? restsOn ?? (hasSnapshots && verdict === "completed" && checks);
  const looked = steps.flatMap(({ verdicts }) => verdicts.filter(hasLooked));
  if (looked.length === 0) return undefined;
  const resting = steps.filter(({ verdicts }) => verdicts.some(({ restsOn }) => restsOn));
  const isRequested = resting.every(({ testsAllowedBy }) => testsAllowedBy === "request");
  const isAllowed = resting.length > 0 && resting.every(hasPassed);
  return {
    changed: [...new Set(looked.flatMap(({ testsChanged }) => testsChanged ?? []))],
    restsOn: [...new Set(looked.flatMap(({ restsOn }) => restsOn?.paths ?? []))],
    allowedBy: isAllowed ? (isRequested ? "request" : "operator") : undefined,
    quote: isAllowed && isRequested ? resting.at(-1)?.verdicts.findLast(({ quote }) => quote)?.quote : undefined,
  };
}

/** Its worker has had another turn, or it is to be judged afresh. */
function hasGoneOn(step: Step): boolean {
  const own = phaseReached(step);
  return own.name !== "passed" && (own.name !== "judging" || own.final === undefined);
}

/** What the present round's latest verdicts prove. It reads only the steps, since every `wait` builds it. */
export function proofOf(task: Task): Proof | undefined {
  const [{ entry, finalStep, writes }, all] = [task, planOf(task)];
  const steps = all.filter(
    ({ phase, verdicts }) => phase.name === "passed" || (phase.name !== "dropped" && verdicts[0]),
  );
  // The task's own checks run at its last verdict.
  const last = all[(finalStep ?? 0) - 1] ?? steps.findLast((step) => !hasPassed(step));
  if (steps.length === 0) return undefined;
  const hidden = last ? resultsOf(last).filter((result) => result.hidden) : [];
  const ownChecks = steps.flatMap((step) => {
    const { check } = step.plan;
    return check === undefined || (step === last && entry.checks.includes(check)) ? [] : checkOf(check, step, true);
  });
  return {
    checks: [
      ...ownChecks,
      ...entry.checks.map((command): Check => (last ? checkOf(command, last, false) : { command, now: "not_run" })),
    ],
    hiddenChecks: (entry.hiddenChecks ?? []).map((_, at) => hidden[at]?.now ?? (last ? withNoResult(last) : "not_run")),
    tests: testsOf(steps, writes.start !== undefined && !writes.wentUnsaved),
    verdicts: steps.flatMap(({ number: step, verdicts }) =>
      verdicts.map(({ judge, verdict, model, insteadOf }) => ({ step, judge, verdict, model, insteadOf })),
    ),
    overrides: steps.flatMap(({ number: step, override: note }) => (note === undefined ? [] : { step, note })),
    isOutdated: steps.some(hasGoneOn) || undefined,
  };
}

export function receiptOf(task: Task): Receipt | undefined {
  const proof = proofOf(task);
  if (!proof) return undefined;
  const earlier = standingRounds(task).map(({ receipt }) => receipt);
  const waivers = task.entry.outcomes.flatMap((outcome, index) => {
    const note = task.waived[index + 1];
    return note === undefined ? [] : { outcome, note };
  });
  const more = {
    ...(earlier.length > 0 && { round: task.generation, earlier }),
    ...(waivers.length > 0 && { waivers }),
  };
  return Object.assign(proof, more, { usage: task.spent });
}
