import type { Action, AttemptView, StepView, Strategy, TaskView, Tier } from "@docket-agent/core";
import { oneStep } from "@docket-agent/kit/planner/one-step";
import { inOrder } from "@docket-agent/kit/planner/order";
import { bestIn, rankingQuestion } from "./prompt.js";

export interface Settings {
  readonly attempts: number;
  /** Taken in turn. Without them, or where the task names a tier, every attempt has the step's. */
  readonly tiers: readonly Tier[] | undefined;
  readonly pick: "best" | "first";
  /** Undefined where there is no reviewer. */
  readonly reviewerBytes: number | undefined;
}

function begin({ number: step, tier }: StepView, { attempts, tiers = [tier] }: Settings): Action[] {
  return Array.from({ length: attempts }, (_, at) => ({
    type: "attempt",
    step,
    tier: tiers[at % tiers.length] ?? tier,
  }));
}

function choose(task: TaskView, { attempts }: StepView, { pick, reviewerBytes }: Settings): Action[] {
  const passed = attempts.filter(({ status }) => status === "completed");
  const adopt = ({ number }: AttemptView): Action[] => [{ type: "adopt", attempt: number }];
  if (!passed[0]) return [];
  if (pick === "first") return adopt(passed[0]);
  if (attempts.some(({ status }) => status === "running" || status === "judging")) return [];

  const different = passed.filter(({ diff }, at) => passed.findIndex((other) => other.diff === diff) === at);
  const isSpent = attempts.some(({ blockedBy }) => blockedBy?.code === "budget_exhausted");
  const question = different.length > 1 && reviewerBytes && !isSpent && rankingQuestion(task, different, reviewerBytes);
  if (!question) return adopt(passed[0]);
  const answer = task.answers.at(-1);
  // All of them have passed, so an answer that names none of them costs nothing.
  return answer ? adopt(bestIn(answer, different) ?? passed[0]) : [{ type: "ask", role: "reviewer", question }];
}

/** One step, tried several times at once. */
export const bestOf = (settings: Settings): Strategy => ({
  id: "best-of",
  version: 1,
  makesAttempts: true,
  decide(task) {
    if (task.steps.length === 0) {
      const reason = task.tier ? "The task names this tier." : "The tier of its first attempt.";
      return [oneStep(task, task.tier ?? settings.tiers?.[0] ?? "medium", reason)];
    }
    return inOrder(task, (step) => {
      if (step.attempts.length > 0) return choose(task, step, settings);
      return step.mayAttempt ? begin(step, task.tier ? { ...settings, tiers: undefined } : settings) : [];
    });
  },
});
