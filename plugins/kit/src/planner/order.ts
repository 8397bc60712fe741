import type { Action, StepView, TaskView } from "@docket-agent/core";

const isUnfinished = ({ status }: StepView) => status !== "completed" && status !== "dropped";

export const isFinished = ({ steps }: TaskView): boolean => !steps.some(isUnfinished);

/** The unfinished steps that need no other step, or only ones that have passed. */
export const nextSteps = ({ steps }: TaskView): StepView[] =>
  steps.filter(
    (step) => isUnfinished(step) && (step.after ?? []).every((number) => steps[number - 1]?.status === "completed"),
  );

/** Starts a pending step, or moves one up a tier where the rules allow that. */
export function start({ number, status, tier: planned, mayMoveUpTo }: StepView): Action[] {
  const tier = status === "pending" ? planned : mayMoveUpTo;
  return tier ? [{ type: "start", step: number, tier }] : [];
}

/**
 * Runs a saved plan one step at a time. It may be the operator's edit, of any length and with any `after`.
 * `work` decides for a step that needs a worker.
 */
export function inOrder(task: TaskView, work = start): Action[] {
  const [next] = nextSteps(task);
  if (!next) return [{ type: "finish" }];
  return next.call ? start(next) : work(next);
}
