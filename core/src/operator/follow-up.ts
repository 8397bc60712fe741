import type { EarlierWork } from "../contract/task.js";
import type { Diff } from "../contract/workspace.js";
import { clipDiff } from "../task/clip.js";
import { planOf, type Task } from "../task/state.js";
import { resultOf } from "../task/views/present.js";
import { presentUndos } from "../task/writes.js";

const maxDiffLength = 16_000;

/** A follow-up goes ahead without the diff if that cannot be had, since the work is in the workspace all the same. */
export async function earlierWorkOf(task: Task, followUp: string, diff: () => Promise<Diff>): Promise<EarlierWork> {
  // Neither the report nor the diff is true of work that has been taken back.
  if (presentUndos(task).length > 0) {
    return { followUp, report: null, wasCompleted: false, diff: "" };
  }
  const wasCompleted = task.status.name === "completed";
  const report = wasCompleted ? resultOf(task) : (planOf(task).findLast((step) => step.report)?.report ?? null);
  const { patch } = await diff().catch(() => ({ patch: "" }));
  return { followUp, report, wasCompleted, diff: clipDiff(patch, maxDiffLength) };
}
