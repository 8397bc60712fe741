import type { Operator } from "../contract/operator.js";
import type { Judged } from "../contract/task-views.js";
import type { Journal } from "../dispatcher/ledger/journal.js";
import { briefOf, recordFor } from "../task/judging/evidence.js";
import { blankTask, numberInPlan } from "../task/state.js";

const maxVerdicts = 20;

/** Replays the task, since the ledger holds a judge's evidence only where it is more than the step's own record. */
export async function judgedIn(
  { id, ...only }: Parameters<Operator["evidence"]>[0],
  journal: Journal,
): Promise<Judged[]> {
  const judged: Judged[] = [];
  for await (const [event, task] of journal.replay(blankTask(id), "all", Number.POSITIVE_INFINITY)) {
    if (event.type !== "judge_answered") continue;
    const step = task.steps[event.step - 1];
    if (step?.phase.name !== "judging") continue;
    const [number, attempt] = [numberInPlan(step), step.attempt?.number];
    if ((only.step ?? number) !== number || (only.attempt ?? attempt) !== attempt) continue;
    const { judge, verdict, reason, given } = event;
    const final = step.phase.final ?? false;
    const evidence = given ?? recordFor(task, step, final, []);
    judged.push({
      revision: task.revision,
      judge,
      attempt,
      verdict,
      reason,
      brief: briefOf(task, step, final),
      evidence,
    });
    if (judged.length > maxVerdicts) judged.shift();
  }
  return judged;
}
