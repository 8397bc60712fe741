import type { Answer, PlannedStep, Question } from "@docket-agent/core";
import * as z from "zod";

export const maxSteps = 6;

/** A refinement and not `min`, because some servers refuse `minLength` in a structured output schema. */
const words = z.string().refine((text) => text.trim() !== "", "must not be empty");
const step = z.strictObject({
  task: words,
  tier: z.enum(["simple", "medium", "high"]),
  reason: words,
  evidence: words,
});

function planFormat(stepSchema: z.ZodType<PlannedStep>) {
  const schema = z.strictObject({ steps: z.array(stepSchema).min(1).max(maxSteps) });
  const { $schema: _, ...json } = z.toJSONSchema(schema);
  const output: Question["output"] = { name: "plan", schema: json };
  return { schema, output };
}

const plain = planFormat(step);
const withOutcomes = planFormat(
  step.extend({ outcomes: z.array(z.number().refine(Number.isInteger, "must be a whole number")) }),
);

export const formatFor = (outcomes: readonly string[]) => (outcomes.length > 0 ? withOutcomes : plain);

/** The steps, or what is wrong with the answer. Nothing is repaired. */
export function readPlan({ text, finish }: Answer, outcomes: readonly string[]): PlannedStep[] | string {
  if (finish === "length") return "it was cut off by the output limit. Raise roles.dispatcher.maxOutputTokens.";
  if (finish === "refused") return "the model refused to answer.";
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return `it is not JSON. It begins: ${JSON.stringify(text.slice(0, 200))}`;
  }
  const { data, error } = formatFor(outcomes).schema.safeParse(value);
  if (error)
    return error.issues.map(({ path, message }) => `${z.core.toDotPath(path) || "plan"}: ${message}`).join("; ");
  return data.steps;
}
