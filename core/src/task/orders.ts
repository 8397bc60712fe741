import { codedError } from "../contract/errors.js";
import type { Draft } from "./draft.js";
import { nextCommand } from "./present.js";
import { mayAccept, mayRecheck } from "./rules.js";
import { isOver, reasonOf, type Task } from "./state.js";

/** The operator's orders. Each adds its events, or throws `order_refused` and adds none. */

function refuse({ id, standing }: Task, rule: string): never {
  const blocked = standing.status === "blocked";
  const stands = blocked ? `blocked (${standing.reason.code})` : standing.status;
  const next = blocked ? ` Next: ${nextCommand(id, standing.reason.code)}` : "";
  throw codedError("order_refused", `Task ${id} is ${stands}, and ${rule}. Nothing was changed.${next}`);
}

const codeOf = ({ standing }: Task) => (standing.status === "blocked" ? standing.reason.code : undefined);

/** A task whose record is damaged can only be cancelled, since its authority is no longer known. */
const isStuck = (task: Task) => codeOf(task) !== undefined && codeOf(task) !== "record_damaged";
const mayRetry = (task: Task) => isStuck(task) && codeOf(task) !== "effect_in_doubt";

export function cancel(draft: Draft): void {
  const { status } = draft.task.standing;
  if (status === "completed") refuse(draft.task, "only an unfinished task can be cancelled");
  if (status !== "cancelled") draft.add({ type: "cancelled" });
}

export function retry(draft: Draft): void {
  if (!mayRetry(draft.task)) refuse(draft.task, "retry is for a blocked task that can safely go on");
  draft.add({ type: "retried" });
}

export function recheck(draft: Draft): void {
  const { task } = draft;
  const hasEvidence = task.standing.status === "completed" || (isStuck(task) && task.steps.some(mayRecheck));
  if (!hasEvidence) refuse(task, "has no saved report that waits to be judged again");
  draft.add({ type: "rechecked" });
}

export function accept(draft: Draft, note: string): void {
  const step = isStuck(draft.task) ? draft.task.steps.find(mayAccept) : undefined;
  if (!step) refuse(draft.task, "has no reported step that its judges have not passed");
  draft.add({ type: "accepted", step: step.number, note });
}

export function resolve(draft: Draft, happened: boolean): void {
  const step = draft.task.steps.find((each) => reasonOf(each)?.code === "effect_in_doubt");
  if (!step || !isStuck(draft.task)) refuse(draft.task, "has no command in doubt");
  draft.add({ type: "resolved", step: step.number, happened });
}

export function clarify(draft: Draft, text: string): void {
  const { task } = draft;
  if (isOver(task) || codeOf(task) === "record_damaged") refuse(task, "only a task that can go on can be clarified");
  draft.add({ type: "clarified", text });
  // A clarification is news, never a grant: it does not renew the budget.
  if (mayRetry(task) && codeOf(task) !== "budget_exhausted") draft.add({ type: "retried" });
}
