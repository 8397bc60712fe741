import type { TaskView } from "@docket-agent/core";
import { earlierWorkText } from "../earlier-work.js";
import { clip } from "../excerpt.js";
import type { PlanShape } from "./format.js";

const tierRule = `Give each step the least capable tier that is enough, by reasoning difficulty alone.
- simple: following a known runbook, read-only checks, mechanical edits.
- medium: a bounded fix in known code, with its tests.
- high: an unclear root cause, hard concurrency or recovery reasoning, architecture.
Production, credentials or irreversibility alone never raise the tier: a routine, authorised credential rotation from a runbook is simple. Every gate applies at every tier, and a tier grants no permission.`;

const inOrder = { run: "run in order", sees: "the earlier steps' reports", rule: "", keys: "" };
const asGraph = {
  run: "run at the same time where they can",
  sees: "the reports of the steps that it needs",
  rule: `
"after" lists the steps that it needs, numbered from 1 in the order of your answer, with no cycle. A step that reads or tests what another changes needs that step.
"writes" lists every file or folder that it may change, build output included: paths inside the workspace, relative to it, with no wildcards. The host refuses any other change. Use [] for a step that only reads, and ["."] for the whole workspace. Steps with a path in common take turns.`,
  keys: `,"after":[],"writes":["path"]`,
};

const outcomesRule = `
Each step also has "outcomes": the numbers of the required outcomes that it serves. Every outcome needs at least one step.`;

export function systemText({ maxSteps, graph }: PlanShape, withOutcomes: boolean): string {
  const { run, sees, rule, keys } = graph ? asGraph : inOrder;
  return `You plan a task as 1 to ${maxSteps} steps that ${run}. Use the fewest that will do: one simple step is a valid plan.
Each step gets a fresh worker with file and shell tools, which sees the task and ${sees}. An independent judge then checks the host's record of its tool calls against the step's evidence, so name evidence that tool calls can show.${rule}

${tierRule}

In each step, "task" says what to do, "reason" why it has that tier, and "evidence" what the record must show.
Answer with this JSON and nothing else, with no other keys and no code fence:
{"steps":[{"task":"…","tier":"simple|medium|high","reason":"…","evidence":"…"${keys}}]}${withOutcomes ? outcomesRule : ""}`;
}

const numbered = (title: string, items: readonly string[]) =>
  items.length > 0 ? `\n\n# ${title}\n${items.map((item, index) => `${index + 1}. ${item}`).join("\n")}` : "";

/** A strategy does not know its planner's window, so this suits a small one. */
const maxEarlierBytes = 4000;

/** A note such as "merge steps 2 and 3" means nothing without it. As JSON, so that no step can pass for a heading. */
function sentBackText(steps: TaskView["sentBack"] = []): string {
  const share = Math.floor(maxEarlierBytes / steps.length);
  const lines = steps.map(({ task, tier, after }) => JSON.stringify({ task: clip(task, share), tier, after }));
  return numbered("Your last plan, which the operator sent back. Change it as the clarifications say", lines);
}

export function requestText(view: TaskView): string {
  const { task, clarifications, outcomes, waived, checks, tier, earlier, sentBack } = view;
  // A waived outcome keeps its place, so that the others keep their numbers.
  const required = outcomes.map((text, index) =>
    waived.includes(index + 1) ? `(Waived by the operator, so it needs no step.) ${text}` : text,
  );
  return [
    `# Task\n${task}`,
    numbered("The operator's clarifications", clarifications),
    numbered("Required outcomes", required),
    numbered("Checks that the host runs after the last step", checks),
    sentBackText(sentBack),
    earlierWorkText(earlier, maxEarlierBytes),
    earlier ? "\n\nPlan only what is left to do." : "",
    tier ? `\n\nThe operator has chosen the ${tier} tier for every step.` : "",
  ].join("");
}
