import type { PlannedStep } from "../contract/task.js";
import { declaredPath, writesOf } from "./declared-paths.js";
import { hasPassed, isActive, isOutstanding, type Step, type Task } from "./state.js";

/** What is wrong with a plan, if anything. `kept` are the steps before it, which a revision numbers on from. */
export function planFault(task: Task, kept: readonly Step[], steps: readonly PlannedStep[]): string | undefined {
  const passed = kept.filter(hasPassed);
  const { outcomes } = task.entry;
  const served = new Set([...passed.map(({ plan }) => plan), ...steps].flatMap((step) => step.outcomes ?? []));
  const unknown = [...served].find((number) => outcomes[number - 1] === undefined);
  if (unknown !== undefined) return `The plan names outcome ${unknown}, and the task has ${outcomes.length}.`;
  const uncovered = outcomes.findIndex((_, index) => !served.has(index + 1) && !(index + 1 in task.waived));
  if (uncovered >= 0) return `No step of the plan serves outcome ${uncovered + 1}: ${outcomes[uncovered]}`;

  const reachable = new Set(passed.map(({ number }) => number));
  let left = steps.map((step, index) => ({ step, number: kept.length + index + 1 }));
  for (const { step, number } of left) {
    const stray = step.after?.find((other) => !reachable.has(other) && !left.some((each) => each.number === other));
    if (stray !== undefined) return `Step ${number} comes after step ${stray}, which is not in the plan.`;
    const path = step.writes?.find((each) => declaredPath(each) === undefined);
    if (path !== undefined)
      return `Step ${number} writes ${JSON.stringify(path)}, which is no file or folder inside the workspace.`;
    if (step.call && !step.check) return `Step ${number} is a literal call, and has no check.`;
  }
  while (left.length > 0) {
    const ready = left.filter(({ step }) => (step.after ?? []).every((other) => reachable.has(other)));
    if (ready.length === 0)
      return `The plan has a cycle: steps ${left.map(({ number }) => number).join(", ")} can never start.`;
    for (const { number } of ready) reachable.add(number);
    left = left.filter(({ number }) => !reachable.has(number));
  }
  return undefined;
}

const overlap = (a: Step, b: Step) =>
  a.prefixes.some((one) => b.prefixes.some((other) => one.startsWith(other) || other.startsWith(one)));

/** Another step with a path in common is active, and was so first. */
export function isHeldUp(task: Task, step: Step): boolean {
  const isFirst = (other: Step) =>
    !isActive(step) || (other.activeSince - step.activeSince || other.number - step.number) < 0;
  return task.steps.some((other) => other !== step && isActive(other) && isFirst(other) && overlap(step, other));
}

/** A revision that only numbers the same work anew. */
export function isUnchanged(task: Task, steps: readonly PlannedStep[]): boolean {
  const unfinished = [...task.steps.map((step) => (isOutstanding(step) ? step.plan : undefined)), ...steps];
  const gistOf = (plan: PlannedStep) => {
    const needs = new Set(plan.after?.flatMap((number) => unfinished[number - 1]?.task.trim() ?? []));
    const work = [plan.task.trim(), plan.tier, plan.evidence.trim(), plan.call, plan.check];
    return JSON.stringify([work, writesOf(plan)?.sort(), [...needs].sort()]);
  };
  const gist = (plans: readonly PlannedStep[]) => plans.map(gistOf).sort().join();
  return gist(steps) === gist(task.steps.filter(isOutstanding).map(({ plan }) => plan));
}
