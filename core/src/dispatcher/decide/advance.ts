import type { Strategy } from "../../contract/strategy.js";
import type { Reason } from "../../contract/task.js";
import { expireApprovals } from "../../task/approvals.js";
import { type AttemptStep, hasFailed } from "../../task/attempts/rules.js";
import { bounds, isInDoubt, isJudgeOutage } from "../../task/rules.js";
import { hasAttempts, isActive, isLive, pendingApprovals, reasonOf, type Task, whyHalted } from "../../task/state.js";
import { isDirty } from "../../task/writes.js";
import type { Round } from "../call.js";
import { aboutAttempt, limitAttempts } from "./attempts.js";
import { consult } from "./consult.js";
import { moveStep } from "./move-step.js";

export const fits = (strategy: Strategy | undefined, task: Task): strategy is Strategy =>
  strategy?.version === task.entry.strategy.version;

const activeSteps = (task: Task) => task.steps.reduce((count, step) => count + Number(isActive(step)), 0);

/**
 * Drafts everything that can happen now without a call. `newsForStrategy` is false when all that changed since
 * it was last asked lies inside a step that is still active.
 */
export function advance(round: Round, newsForStrategy: boolean, wantsSlot: () => boolean): void {
  const { draft, strategy } = round;
  if (!isLive(draft.task)) return;
  if (!fits(strategy, draft.task)) {
    draft.add({ type: "blocked", reason: strategyMissing(draft.task, strategy), wakeAt: draft.now });
    return;
  }

  expireApprovals(draft);
  if (hasAttempts(draft.task)) limitAttempts(round);
  let stop = draft.task.halt;
  let news = newsForStrategy;
  for (let revision = -1; revision !== draft.task.revision && isLive(draft.task); ) {
    revision = draft.task.revision;
    const before = activeSteps(draft.task);
    for (const { number } of draft.task.steps) moveStep(round, number);
    const active = activeSteps(draft.task);
    if (stop || draft.task.open || !(news || active < before || active === 0)) continue;
    stop = consult(round, strategy);
    news = false;
  }

  const { task } = draft;
  // Asked again later, the strategy would see another view, and its fault might leave no trace.
  const isOwnStop = stop?.code === "strategy_failed" || stop?.code === "strategy_blocked";
  const mustWait = task.open || activeSteps(task) > 0 || isDirty(task) || pendingApprovals(task).length > 0;
  if (stop && isOwnStop && mustWait && !task.halt) draft.add({ type: "halted", reason: stop });
  // A task stops only once its last snapshot is saved.
  const isAtRest = isLive(task) && !task.open && activeSteps(task) === 0 && !isDirty(task);
  if (isAtRest && (stop || !wantsSlot())) block(round, stop);
}

/** A call in doubt comes first, and then an approval: the operator should see those before anything else. */
function block({ draft, runtime, isAttended }: Round, stop: Reason | undefined): void {
  const { steps, entry } = draft.task;
  const inDoubt = steps.find(isInDoubt);
  const approvals = pendingApprovals(draft.task);
  if (approvals[0] && !inDoubt) {
    const reason = { code: "approval_needed", message: approvals[0].why } as const;
    draft.add({ type: "waiting", reason, wakeAt: Math.min(...approvals.map(({ expiresAt }) => expiresAt)) });
    return;
  }
  // Among attempts, one that an outage stopped may yet pass.
  const stopped =
    steps.find((each) => reasonOf(each) && !(each.attempt && hasFailed(each))) ?? steps.findLast(reasonOf);
  const step = inDoubt ?? (stop ? undefined : stopped);
  const idle = `The ${entry.strategy.id} strategy has nothing to do, and has not finished the task.`;
  const reason = (step && reasonOf(step)) ?? stop ?? { code: "strategy_failed", message: idle };
  // A spent budget is for the operator to know of, and whoever waits for a task is told why it has stopped.
  if (reason.wait && reason.wait.cause !== "day_budget" && !isAttended) {
    if (whyHalted(draft.task) !== reason) draft.add({ type: "paused", reason });
    return;
  }
  const mayWake = step && isJudgeOutage(reason.code) && step.rechecks < bounds.rechecks;
  const recheckAt = mayWake ? draft.now + runtime.recheckDelayMs * 2 ** step.rechecks : undefined;
  const more = step?.attempt?.fork ? aboutAttempt(draft.task, step as AttemptStep) : "";
  draft.add({
    type: "blocked",
    reason: { ...reason, message: reason.message + more },
    wakeAt: reason.wait?.until ?? recheckAt,
  });
}

function strategyMissing(task: Task, installed: Strategy | undefined): Reason {
  const { id, version } = task.entry.strategy;
  const found = installed
    ? `only ${id}@${installed.version} is installed`
    : "it is not installed, or does not load (see: docket doctor)";
  const message = `The task began under strategy ${id}@${version}, and ${found}. It continues once that version is back.`;
  return { code: "strategy_missing", message };
}
