import type { ReasonCode } from "../contract/errors.js";
import { type Tier, tiers } from "../contract/model.js";
import type { Action } from "../contract/strategy.js";
import type { PlannedStep, Reason } from "../contract/task.js";
import { hasPassed, reasonOf, type Step, type Task } from "./state.js";

export const bounds = { corrections: 2, modelRetries: 4, cutOffs: 3, rechecks: 6, retryAfterMs: 120_000 } as const;

const judgeOutages: readonly ReasonCode[] = [
  "judge_timeout",
  "judge_http",
  "judge_malformed",
  "judge_cut_off",
  "judge_failed",
];
const rejections: readonly ReasonCode[] = ["step_incomplete", "no_progress", "judge_blocked", "judge_inconclusive"];

/** The judge gave no verdict at all. */
export const isJudgeOutage = (code: ReasonCode): boolean => judgeOutages.includes(code);

/** Asking again would change nothing: only more work can move the step on. */
export const needsNewWork = (code: ReasonCode): boolean =>
  code === "worker_blocked" || code === "worker_inadequate" || rejections.includes(code);

/** The worker has reported, and the step has not passed. */
export const mayAccept = ({ phase }: Step): boolean => phase.name === "blocked" && phase.before.name === "judging";

export const mayRecheck = (step: Step): boolean => mayAccept(step) && reasonOf(step)?.code !== "budget_exhausted";

/** Only a step that has touched nothing may be handed to a stronger model, one tier up, once. */
export function tierAbove(step: Step): Tier | undefined {
  const mayEscalate = reasonOf(step)?.code === "worker_inadequate" && step.record.length === 0 && !step.escalated;
  return mayEscalate ? tiers[tiers.indexOf(step.tier) + 1] : undefined;
}

/** Why the task may not make another call, if it may not. */
export function overBudget(task: Task, callsModel: boolean): Reason | undefined {
  const { modelCalls, workingMs } = task.entry.authority.budget;
  const spentOut = (what: string): Reason => ({ code: "budget_exhausted", message: `The task has used its ${what}.` });
  if (callsModel && task.spent.modelCalls >= modelCalls * task.budgets) {
    return spentOut(`${modelCalls * task.budgets} model calls`);
  }
  if (task.spent.workingMs >= workingMs * task.budgets) {
    return spentOut(`${(workingMs * task.budgets) / 1000} s of working time`);
  }
  return undefined;
}

/** Why the rules forbid a strategy's action, if they do. */
export function forbidden(task: Task, action: Action): string | undefined {
  switch (action.type) {
    case "ask":
      return task.open && "it asked two questions at once";
    case "plan":
      return task.steps.length > 0 ? "it saved a second plan" : undefined;
    case "start": {
      const step = task.steps[action.step - 1];
      if (!step) return `it started step ${action.step}, which is not in the plan`;
      if (step.phase.name === "pending" || tierAbove(step) === action.tier) return undefined;
      return `it started step ${action.step} again, on the ${action.tier} tier`;
    }
    case "finish":
      if (task.steps.length > 0 && task.steps.every(hasPassed)) return undefined;
      return "it asked to finish before every step had passed its judges";
    case "block":
      return undefined;
  }
}

/** What is wrong with the way a plan covers the task's outcomes, if anything. */
export function outcomeGap(outcomes: readonly string[], steps: readonly PlannedStep[]): string | undefined {
  const served = new Set(steps.flatMap((step) => step.outcomes ?? []));
  const unknown = [...served].find((number) => outcomes[number - 1] === undefined);
  if (unknown !== undefined) return `The plan names outcome ${unknown}, and the task has ${outcomes.length}.`;
  const uncovered = outcomes.findIndex((_, index) => !served.has(index + 1));
  return uncovered < 0 ? undefined : `No step of the plan serves outcome ${uncovered + 1}: ${outcomes[uncovered]}`;
}
