import { codedError } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import { attemptNamed } from "./attempts/rules.js";
import { isLive, type Task } from "./state.js";

/** Whether the task has been queued or running, in one round, ever since it had that revision. */
export const hasRunSince = (task: Task, { ifRevision = 0 }: { readonly ifRevision?: number | undefined }): boolean =>
  isLive(task) && task.liveSince <= ifRevision && ifRevision <= task.revision;

/** Other attempts may have gone on, but nothing has happened in this one. */
export function isAttemptAsSeen(task: Task, { attempt, ifRevision = 0 }: Parameters<Operator["accept"]>[0]): boolean {
  if (attempt === undefined || !hasRunSince(task, { ifRevision })) return false;
  return attemptNamed(task, attempt).attempt.changedAt <= ifRevision;
}

/** Refuses an order that was decided on another revision of the task. An order that names none is for any. */
export function assertSeen(task: Task, revision: number | undefined): Task {
  if (revision === undefined || revision === task.revision) return task;
  const what = `Task ${task.id} has changed since revision ${revision}, which the order is for: it is at ${task.revision}.`;
  throw codedError("task_changed", `${what} Nothing was changed. Read it again, and then decide.`);
}
