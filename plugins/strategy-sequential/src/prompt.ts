import type { Question, TaskView } from "@docket-agent/core";
import { formatFor, maxSteps } from "./plan.js";

const system = `You plan a task as 1 to ${maxSteps} steps that run in order. Use the fewest that will do: one simple step is a valid plan.
Each step gets a fresh worker with file and shell tools, which sees the task and the earlier steps' reports. An independent judge then checks the host's record of its tool calls against the step's evidence, so name evidence that tool calls can show.

Give each step the least capable tier that is enough, by reasoning difficulty alone.
- simple: following a known runbook, read-only checks, mechanical edits.
- medium: a bounded fix in known code, with its tests.
- high: an unclear root cause, hard concurrency or recovery reasoning, architecture.
Production, credentials or irreversibility alone never raise the tier: a routine, authorised credential rotation from a runbook is simple. Every gate applies at every tier, and a tier grants no permission.

Answer with this JSON and nothing else, with no other keys and no code fence:
{"steps":[{"task":"what to do","tier":"simple|medium|high","reason":"why that tier","evidence":"what the record must show"}]}`;

const outcomesRule = `Each step also has "outcomes": the numbers of the required outcomes that it serves. Every outcome needs at least one step.`;

const numbered = (title: string, items: readonly string[]) =>
  items.length > 0 ? `\n\n# ${title}\n${items.map((item, index) => `${index + 1}. ${item}`).join("\n")}` : "";

export function plannerQuestion({ task, clarifications, outcomes, checks, tier }: TaskView): Question {
  const prompt = [
    `# Task\n${task}`,
    numbered("The operator's clarifications", clarifications),
    numbered("Required outcomes", outcomes),
    numbered("Checks that the host runs after the last step", checks),
    tier ? `\n\nThe operator has chosen the ${tier} tier for every step.` : "",
  ].join("");
  const { output } = formatFor(outcomes);
  return { system: outcomes.length > 0 ? `${system}\n${outcomesRule}` : system, prompt, output };
}
