import { codedError } from "../contract/errors.js";
import type { Clarification } from "../contract/operator.js";
import type { Host } from "../contract/plugin.js";
import type { EarlierWork, PlannedStep } from "../contract/task.js";
import type { OrderName } from "../contract/task-views.js";
import { canGoOn, codeOf, isUntouched, mayRetry, openApprovals, refusals, stepInDoubt } from "./allowed.js";
import { attemptNamed } from "./attempts/rules.js";
import type { Draft } from "./draft.js";
import type { EventOf } from "./events.js";
import { jsonBytes } from "./judging/evidence.js";
import { planFault } from "./plan.js";
import { expired, hasGivenUp, hasNewChecks, mayAccept, mayRecheck } from "./rules.js";
import { overBudget } from "./spend.js";
import { isOutstanding, isOver, reasonOf, type Step, type Task } from "./state.js";
import { nextCommand } from "./views/present.js";

/** The operator's orders. Each adds its events, or throws and adds none. */

export function refuse(task: Task, rule: string): never {
  const code = codeOf(task);
  const stands = `${task.status.name}${code ? ` (${code})` : ""}`;
  const next = code ? ` Next: ${nextCommand(task, code)}` : "";
  // A rule that ends in a command must not have a full stop copied with it.
  const end = /: (docket|git) [^:]*$/.test(rule) ? "\n" : ". ";
  throw codedError("order_refused", `Task ${task.id} is ${stands}, and ${rule}${end}Nothing was changed.${next}`);
}

function demand({ task, now }: Draft, order: OrderName): void {
  const rule = refusals[order](task, now);
  if (rule) refuse(task, rule);
}

export function cancel(draft: Draft): void {
  demand(draft, "cancel");
  if (draft.task.status.name !== "cancelled") draft.add({ type: "cancelled" });
}

export function retry(draft: Draft): void {
  demand(draft, "retry");
  draft.add({ type: "retried" });
}

export function recheck(draft: Draft): void {
  demand(draft, "recheck");
  draft.add({ type: "rechecked" });
}

export function accept(draft: Draft, note: string, attempt: number | undefined): void {
  const { task } = draft;
  const among = attempt === undefined ? task.steps : [attemptNamed(task, attempt)];
  demand(draft, "accept");
  const [step, other] = among.filter(mayAccept);
  if (!step) refuse(task, `has no reported attempt ${attempt} that its judges have not passed`);
  if (step.attempt && other) refuse(task, "several of its attempts could be accepted. Name one with --attempt");
  draft.add({ type: "accepted", step: step.number, note });
}

export const resolvedOutput = (happened: boolean): string =>
  `The host stopped during this call, and its output is lost. The operator confirms that it ${
    happened ? "took effect, so do not run it again" : "did not take effect"
  }.`;

export function resolve(draft: Draft, happened: boolean): void {
  demand(draft, "resolve");
  const step = stepInDoubt(draft.task) as Step;
  draft.add({ type: "resolved", step: step.number, happened, output: resolvedOutput(happened) });
}

/** A clarification is never cut and never withdrawn, so one that could not be sent would block its task for good. */
function addClarification(draft: Draft, { text, origin }: Clarification, roles: Host["roles"], toWorker?: true): void {
  const { entry, clarifications, steps } = draft.task;
  const bytes = jsonBytes([entry.task, entry.outcomes, clarifications, text]);
  const tiers = steps.flatMap((step) => (isOutstanding(step) && !step.plan.call ? step.tier : []));
  for (const role of [...tiers, "reviewer"] as const) {
    const limit = roles[role]?.maxInputBytes;
    if (limit === undefined || bytes <= limit) continue;
    const why = `With that text the request takes ${bytes} bytes, and roles.${role}.maxInputBytes is ${limit}`;
    throw codedError("input_invalid", `${why}. Nothing was changed. Put it in a file in the workspace, and name that.`);
  }
  draft.add({ type: "clarified", text, toWorker, origin });
}

export function clarify(draft: Draft, said: Clarification, roles: Host["roles"], toWorker?: true): void {
  const { task } = draft;
  demand(draft, "clarify");
  addClarification(draft, said, roles, toWorker);
  // Otherwise the plan that the operator turned down would come back as it is.
  const isDenied = [task, ...task.steps].some(({ approval }) => approval?.state === "denied");
  if (isUntouched(task) && (isDenied || codeOf(task) === "plan_denied")) {
    draft.add({ type: "plan_dropped" });
    return;
  }
  // A clarification is news, never a grant: it renews no budget, and repeats no literal command.
  const repeatsCommand = task.steps.some((step) => step.plan.call && reasonOf(step));
  if (mayRetry(task) && codeOf(task) !== "budget_exhausted" && !repeatsCommand) draft.add({ type: "retried" });
}

/** New checks are tried on the work as it stands. A worker that gave up is asked again, now with the new grants. */
export function amend(draft: Draft, change: Omit<EventOf<"amended">, "type">): void {
  demand(draft, "amend");
  draft.add({ type: "amended", ...change });
  const { task, now } = draft;
  if (task.status.name === "completed" && hasNewChecks(change)) recheck(draft);
  if (!canGoOn(task) || expired(task, now) || overBudget(task, true)) return;
  const wasJudged = (step: Step) => mayRecheck(step) && !hasGivenUp(step);
  const stopped = task.steps.filter(reasonOf);
  if (stopped.length > 0 && stopped.every(wasJudged)) draft.add({ type: "rechecked" });
  else if (mayRetry(task) || codeOf(task) === "authority_expired") draft.add({ type: "retried" });
}

export function waive(draft: Draft, outcome: number, note: string): void {
  const { task } = draft;
  if (refusals.waive(task) || !task.entry.outcomes[outcome - 1]) refuse(task, `has no open outcome ${outcome}`);
  draft.add({ type: "waived", outcome, note });
  if (task.steps.some(mayRecheck)) draft.add({ type: "rechecked" });
  else if (codeOf(task) === "plan_malformed") draft.add({ type: "retried" });
}

function assertPending({ task, now }: Draft, id: string): void {
  const pending = openApprovals(task).find((approval) => approval.id === id);
  if (pending && now < pending.expiresAt) return;
  const anew = expired(task, now)
    ? `So has the task's authority. To renew that: docket amend ${task.id} --expires 2h`
    : `To ask anew: docket resume ${task.id}, then docket retry ${task.id}`;
  const why = pending ? `has expired. ${anew}` : "is not pending. See: docket approvals";
  throw codedError("order_refused", `Nothing was changed: approval ${id} ${why}`);
}

export function approve(draft: Draft, approval: string, timeoutMs: number): void {
  assertPending(draft, approval);
  draft.add({ type: "approved", approval, expiresAt: draft.now + timeoutMs });
}

export function deny(draft: Draft, approval: string, note: string | undefined): void {
  assertPending(draft, approval);
  draft.add({ type: "denied", approval, note });
}

export function editPlan(draft: Draft, steps: readonly PlannedStep[]): void {
  demand(draft, "editPlan");
  const fault = planFault(draft.task, [], steps);
  if (fault) throw codedError("input_invalid", `${fault} Nothing was changed.`);
  draft.add({ type: "plan_edited", steps });
}

export function replan(draft: Draft, note: string, roles: Host["roles"]): void {
  demand(draft, "replan");
  addClarification(draft, { text: note }, roles);
  draft.add({ type: "plan_dropped" });
}

export function cancelIfUnfinished(draft: Draft): void {
  if (!isOver(draft.task)) draft.add({ type: "cancelled" });
}

export function close(draft: Draft, note: string | undefined): void {
  cancelIfUnfinished(draft);
  if (!draft.task.closed) draft.add({ type: "closed", note });
}

export function reopen(draft: Draft, text: string | undefined, roles: Host["roles"]): void {
  demand(draft, "reopen");
  draft.add({ type: "reopened" });
  if (text !== undefined) addClarification(draft, { text }, roles);
}

export function followUp(draft: Draft, said: Clarification, roles: Host["roles"], earlier: EarlierWork): void {
  const { task } = draft;
  demand(draft, "continue");
  // It would start from work that no judge has passed, so a weakened test would count as the original.
  if (said.origin !== undefined && task.status.name === "cancelled") {
    refuse(task, "only the operator can take up work that was cancelled");
  }
  draft.add({ type: "reopened", earlier });
  addClarification(draft, said, roles);
}
