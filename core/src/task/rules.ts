import type { ReasonCode } from "../contract/errors.js";
import { type Tier, tiers } from "../contract/model.js";
import type { Action } from "../contract/strategy.js";
import type { Reason } from "../contract/task.js";
import { mayAttempt, openAttempts } from "./attempts/rules.js";
import type { EventOf } from "./events.js";
import {
  authorityEndsAt,
  hasAttempts,
  hasPassed,
  isActive,
  isOutstanding,
  nameOf,
  pendingApprovals,
  planOf,
  reasonOf,
  type Step,
  type Task,
} from "./state.js";

export const bounds = {
  corrections: 2,
  modelRetries: 4,
  /** A worker's requests with no reply from a model between them. */
  freeRequests: 1000,
  rechecks: 6,
  revisions: 10,
  retryAfterMs: 120_000,
  setupMs: 1_800_000,
} as const;

const judgeOutages: readonly ReasonCode[] = [
  "judge_timeout",
  "judge_http",
  "judge_malformed",
  "judge_cut_off",
  "judge_failed",
];
const revisable: readonly ReasonCode[] = ["step_incomplete", "no_progress", "judge_blocked"];
const rejections: readonly ReasonCode[] = [...revisable, "judge_inconclusive", "tests_denied"];

/** The judge gave no verdict at all. */
export const isJudgeOutage = (code: ReasonCode): boolean => judgeOutages.includes(code);

export const hasNewChecks = ({ changed }: Pick<EventOf<"amended">, "changed">): boolean =>
  changed.includes("checks") || changed.includes("hiddenChecks");

const givingUp: readonly (ReasonCode | undefined)[] = ["worker_blocked", "worker_inadequate", "command_failed"];
export const hasGivenUp = (step: Step): boolean => givingUp.includes(reasonOf(step)?.code);

/** Asking again would change nothing: only more work can move the step on. */
export const needsNewWork = (code: ReasonCode): boolean => givingUp.includes(code) || rejections.includes(code);

/** The worker has reported, and the step has not passed. */
export const mayAccept = ({ phase }: Step): boolean => phase.name === "blocked" && phase.before.name === "judging";

export const mayRecheck = (step: Step): boolean => mayAccept(step) && reasonOf(step)?.code !== "budget_exhausted";

/** Only a step that has touched nothing may be handed to a stronger model, one tier up, once. */
export function tierAbove(step: Step): Tier | undefined {
  const mayEscalate = reasonOf(step)?.code === "worker_inadequate" && step.record.length === 0 && !step.escalated;
  return mayEscalate ? tiers[tiers.indexOf(step.tier) + 1] : undefined;
}

/** A new plan may answer a verdict or a clarification. It may never go around the operator, a doubt, an outage or a budget. */
export function mayRevise(task: Task): boolean {
  const blocked = task.steps.filter(reasonOf);
  if (hasAttempts(task)) return false;
  if (blocked.length === 0 || task.revisions >= bounds.revisions || pendingApprovals(task).length > 0) return false;
  const wasJudged = (step: Step) =>
    mayAccept(step) && revisable.includes((reasonOf(step) as Reason).code) && !step.reopened;
  const isOutOfDate = (step: Step) =>
    reasonOf(step)?.code === "worker_blocked" && task.plannedWith < task.clarifications.length;
  return (
    blocked.every((step) => wasJudged(step) || isOutOfDate(step)) &&
    !task.steps.some((step) => step.denied || isActive(step))
  );
}

/** The step's interrupted call could reach outside, and the operator has not said what came of it. */
export const isInDoubt = (step: Step): boolean => reasonOf(step)?.code === "effect_in_doubt";

export const mayReachOutside = ({ open }: Step): boolean =>
  (open?.intent.type === "tool_called" || open?.intent.type === "model_called") && open.intent.reach === "outside";

export function expired(task: Task, now: number): Reason | undefined {
  const endsAt = authorityEndsAt(task);
  if (now < endsAt) return undefined;
  return { code: "authority_expired", message: `The task's authority ran out at ${new Date(endsAt).toISOString()}.` };
}

/** Why the rules forbid a strategy's action, if they do. */
export function forbidden(task: Task, action: Action): string | undefined {
  switch (action.type) {
    case "ask":
      return task.open && "it asked two questions at once";
    case "plan":
      return task.steps.length > 0 ? "it saved a second plan" : undefined;
    case "revise":
      return mayRevise(task) ? undefined : "it revised the plan when the rules did not allow that";
    case "start":
    case "attempt": {
      const step = planOf(task)[action.step - 1];
      if (!step) return `it started step ${action.step}, which is not in the plan`;
      const needed = step.plan.after?.find((number) => !hasPassed(task.steps[number - 1] as Step));
      if (needed) return `it started step ${action.step} before step ${needed} had passed`;
      if (action.type === "attempt") {
        // A strategy cannot know of that limit before it has met it.
        const isAllowed = mayAttempt({ ...task, oneAttemptOnly: undefined }, step);
        return isAllowed ? undefined : `it made an attempt at step ${action.step} when the rules did not allow one`;
      }
      if (step.phase.name === "pending" || tierAbove(step) === action.tier) return undefined;
      return `it started step ${action.step} again, on the ${action.tier} tier`;
    }
    case "discard":
    case "adopt": {
      const step = openAttempts(task).find(({ attempt }) => attempt.number === action.attempt);
      if (!step || task.steps[step.attempt.of - 1]?.phase.name !== "trying")
        return `it asked to ${action.type} attempt ${action.attempt}, which is not open`;
      if (action.type === "adopt")
        return hasPassed(step) ? undefined : `it adopted ${nameOf(step)} before that had passed`;
      return isInDoubt(step) || mayReachOutside(step)
        ? `it discarded ${nameOf(step)} during a call that reaches outside`
        : undefined;
    }
    case "finish":
      if (task.steps.length > 0 && !task.steps.some(isOutstanding)) return undefined;
      return "it asked to finish before every step had passed its judges";
    case "block":
      return undefined;
  }
}
