import type { Approval } from "../contract/task.js";
import type { OrderName } from "../contract/task-views.js";
import { expired, isInDoubt, mayAccept, mayReachOutside, mayRecheck } from "./rules.js";
import { overBudget } from "./spend.js";
import { authorityEndsAt, isOver, pendingApprovals, reasonOf, type Step, type Task, whyHalted } from "./state.js";
import { isDirty, presentUndos } from "./writes.js";

/** Which orders a task takes. Each order asks here before it acts, and a task's view lists the same answers. */

export const codeOf = (task: Task) => whyHalted(task)?.code;

/** A task whose record is damaged can only be cancelled, since its authority is no longer known. */
export const canGoOn = (task: Task): boolean => !isOver(task) && !task.damaged;

export const mayRetry = (task: Task): boolean =>
  canGoOn(task) &&
  (task.status.name === "blocked"
    ? codeOf(task) !== "effect_in_doubt" && codeOf(task) !== "authority_expired"
    : task.steps.some((step) => reasonOf(step) && !isInDoubt(step)));

export const isUntouched = ({ steps }: Task): boolean =>
  steps.length > 0 && steps.every(({ activeSince }) => activeSince === 0);

export const stepInDoubt = (task: Task): Step | undefined =>
  task.steps.find((each) => isInDoubt(each) || (isOver(task) && mayReachOutside(each)));

/** The pending approvals. None outlasts the task's authority, which an amendment can end sooner or later. */
export function openApprovals(task: Task): Approval[] {
  const endsAt = authorityEndsAt(task);
  return pendingApprovals(task).map((each) => (each.expiresAt > endsAt ? { ...each, expiresAt: endsAt } : each));
}

/** Why the order is refused, as the end of "The task is blocked, and …". */
type Refusal = (task: Task, now: number) => string | undefined;

const unless = (isAllowed: boolean, why: string) => (isAllowed ? undefined : why);
const whenDamaged = ({ damaged }: Task) => unless(!damaged, "its damaged record no longer shows its authority");

const recheck: Refusal = (task, now) => {
  const hasEvidence = task.status.name === "completed" || (canGoOn(task) && task.steps.some(mayRecheck));
  if (!hasEvidence) return "has no saved report that waits to be judged again";
  if (presentUndos(task).length > 0) return "its changes have been undone, so there is nothing to judge";
  const barred = isOver(task) ? (expired(task, now) ?? overBudget(task, true)) : undefined;
  return barred && `no judge could be asked: ${barred.message.slice(0, -1)}`;
};

const clarify = (task: Task) => unless(canGoOn(task), "only a task that can go on can be clarified");

/** A fresh start would forget that a call may have taken effect, so such a call is settled first. */
function reopen(task: Task): string | undefined {
  if (task.damaged) return whenDamaged(task);
  if (task.writes.undoing) return `an undo of it was cut off. Finish that with: docket undo ${task.id}`;
  if (!task.steps.some((step) => isInDoubt(step) || mayReachOutside(step))) return undefined;
  const first = isOver(task) || task.steps.some(isInDoubt) ? "Use" : "Let it end, or cancel the task and use";
  return `a call that can reach outside has no known end. ${first} docket resolve ${task.id} --happened | --not-happened`;
}

function followUp(task: Task): string | undefined {
  return task.entry.steps ? "a follow-up would run its written steps again. Submit a new task" : reopen(task);
}

function replan(task: Task): string | undefined {
  if (task.entry.steps) return "its steps were written, not planned. Edit them instead";
  return unless(canGoOn(task) && isUntouched(task), "only a plan of which no step has started can be sent back");
}

function answer(task: Task, now: number): string | undefined {
  const isOpen = openApprovals(task).some(({ expiresAt }) => now < expiresAt);
  return unless(isOpen, "waits for no approval");
}

function undo({ id, writes: { applied } }: Task): string | undefined {
  if (applied && !applied.finished) return `an apply of it was cut off. Finish that with: docket apply ${id}`;
  if (!applied || applied.from === applied.to) return undefined;
  const revert = `git revert -m 1 --first-parent ${applied.from.slice(0, 12)}..${applied.to.slice(0, 12)}`;
  return `its work is now committed in your checkout. Take it back there with: ${revert}`;
}

function apply({ id, entry: { authority }, status }: Task): string | undefined {
  if (!authority.worktree) return `has no worktree: its changes are in ${authority.workspace} already`;
  if (status.name === "completed") return undefined;
  return `only completed work is applied. To take its work as it is, use the git commands in: docket show ${id}`;
}

export const refusals = {
  approve: answer,
  deny: answer,
  retry: (task: Task) => unless(mayRetry(task), "retry is for a blocked task that can safely go on"),
  recheck,
  accept: (task: Task) =>
    unless(canGoOn(task) && task.steps.some(mayAccept), "has no reported step that its judges have not passed"),
  resolve: (task: Task) => unless(!task.damaged && stepInDoubt(task) !== undefined, "has no call in doubt"),
  clarify,
  continue: (task: Task) => (isOver(task) ? followUp(task) : clarify(task)),
  amend: whenDamaged,
  waive: (task: Task) => unless(canGoOn(task) && task.entry.outcomes.length > 0, "has no open outcome"),
  editPlan: (task: Task) =>
    unless(canGoOn(task) && isUntouched(task), "only a plan of which no step has started can be edited"),
  replan,
  apply,
  undo,
  redo: (task: Task) => undo(task) ?? unless(task.writes.undos.length > 0, "has no undo to take back"),
  reopen,
  cancel: (task: Task) => unless(task.status.name !== "completed", "only an unfinished task can be cancelled"),
  close: () => undefined,
} satisfies Record<OrderName, Refusal>;

function hasNothingToUndo(task: Task): boolean {
  const { stretches, removed = 0, undoing } = task.writes;
  if (undoing || isDirty(task)) return false;
  const hasChanged = stretches.slice(removed).some(({ from, to }) => to !== undefined && to !== from);
  return !hasChanged || (isOver(task) && presentUndos(task).some(({ step }) => step === undefined));
}

/** An order that has had its effect is taken again, so that it can be repeated after a lost answer. */
const isDone: { readonly [Name in OrderName]?: (task: Task) => boolean } = {
  cancel: ({ status }) => status.name === "cancelled",
  close: ({ closed }) => closed,
  apply: ({ writes }) => writes.applied?.finished === true,
  waive: ({ entry, waived }) => Object.keys(waived).length >= entry.outcomes.length,
  undo: hasNothingToUndo,
};

const names = Object.keys(refusals) as OrderName[];

export const allowedOrders = (task: Task, now: number): OrderName[] =>
  names.filter((name) => refusals[name](task, now) === undefined && !isDone[name]?.(task));
