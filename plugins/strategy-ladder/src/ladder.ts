import type { Action, StepView, Strategy, Tier } from "@docket-agent/core";
import { oneStep } from "@docket-agent/kit/planner/one-step";
import { inOrder } from "@docket-agent/kit/planner/order";

/** The lowest first. */
export const allTiers = ["simple", "medium", "high"] as const;

/** The rungs from that tier up. */
function rungsFrom(tier: Tier, all: readonly Tier[]): readonly Tier[] {
  const above = all.filter((each) => allTiers.indexOf(each) >= allTiers.indexOf(tier));
  return above[0] === tier ? above : [tier, ...above];
}

function climb({ number: step, attempts, mayAttempt }: StepView, rungs: readonly Tier[], calls: number): Action[] {
  const last = attempts.at(-1);
  if (last?.status === "completed") return [{ type: "adopt", attempt: last.number }];
  const tier = rungs[attempts.length];
  // An attempt that has nobody above it stays, so that the operator can take it further.
  if (!tier || !mayAttempt || (last && !last.hasFailed)) return [];
  const isTop = attempts.length === rungs.length - 1;
  const next: Action = isTop ? { type: "attempt", step, tier } : { type: "attempt", step, tier, maxModelCalls: calls };
  return last && last.status !== "discarded" ? [{ type: "discard", attempt: last.number }, next] : [next];
}

/** One step, tried on each tier in turn until an attempt passes. */
export const ladder = (rungs: readonly Tier[], callsPerAttempt: number): Strategy => ({
  id: "ladder",
  version: 1,
  makesAttempts: true,
  decide(task) {
    if (task.steps.length === 0) {
      const reason = task.tier ? "The task names this tier to start on." : "The lowest tier comes first.";
      return [oneStep(task, task.tier ?? rungs[0] ?? "simple", reason)];
    }
    return inOrder(task, (step) => climb(step, rungsFrom(step.attempts[0]?.tier ?? step.tier, rungs), callsPerAttempt));
  },
});
