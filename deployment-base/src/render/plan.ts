import type { StepDetail, TaskDetail } from "@docket-agent/core";
import { oneLine } from "./text.js";

const marks = {
  completed: "✓",
  blocked: "!",
  waiting: "?",
  running: ">",
  judging: ">",
  pending: "·",
  dropped: "x",
  cancelled: "x",
};

/** How many steps lie on the longest path before each step. Steps at one depth can run together. */
function depthsOf(steps: readonly StepDetail[]): number[] {
  const depths: number[] = [];
  const depth = (index: number): number => {
    depths[index] ??= Math.max(-1, ...(steps[index]?.after ?? []).map((number) => depth(number - 1))) + 1;
    return depths[index];
  };
  return steps.map((_, index) => depth(index));
}

export function describePlan({ id, status, steps, strategy }: TaskDetail): string {
  if (steps.length === 0) return `Task ${id} is ${status}, and has no plan yet.`;
  const depths = depthsOf(steps);
  const drawn = steps.map((step, index) => {
    const facts = {
      after: step.after?.join(", "),
      why: step.reason,
      evidence: step.evidence,
      check: step.check,
      writes: step.writes && (step.writes.join(", ") || "nothing"),
      outcomes: step.outcomes?.join(", "),
    };
    const inset = "    ".repeat(Math.min(depths[index] ?? 0, 8));
    const head = `${inset}${marks[step.status]} ${index + 1}. [${step.call ? "command" : step.tier}] ${oneLine(step.task, 400)} (${step.status})`;
    const lines = Object.entries(facts).flatMap(([name, fact]) =>
      fact ? `${inset}     ${name}: ${oneLine(fact, 400)}` : [],
    );
    return [head, ...lines].join("\n");
  });
  return [`The plan of task ${id} (${strategy}, ${status})`, ...drawn].join("\n\n");
}
