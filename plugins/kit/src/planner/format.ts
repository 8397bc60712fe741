import type { Answer, PlannedStep, Question } from "@docket-agent/core";
import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { jsonIn } from "../json.js";

const maxListItems = 100;

/** Refinements, because some servers refuse keywords such as `minLength` in a structured output schema. */
const nonEmptyText = z.string().refine((text) => text.trim() !== "", "must not be empty");
const list = <Item extends z.ZodType>(item: Item) =>
  z.array(item).refine(({ length }) => length <= maxListItems, `must have at most ${maxListItems} items`);
const numbers = list(z.number().refine(Number.isSafeInteger, "must be a whole number"));

const step = z.strictObject({
  task: nonEmptyText,
  tier: z.enum(["simple", "medium", "high"]),
  reason: nonEmptyText,
  evidence: nonEmptyText,
});

export interface PlanShape {
  readonly maxSteps: number;
  /** Each step also has `after` and `writes`. */
  readonly graph: boolean;
}

export interface Format {
  readonly output: Question["output"];
  /** The steps, or what is wrong with the answer. Nothing is repaired. */
  read(answer: Answer): PlannedStep[] | string;
}

export function planFormat({ maxSteps, graph }: PlanShape, withOutcomes: boolean): Format {
  const shaped = graph ? step.extend({ after: numbers, writes: list(z.string()) }) : step;
  const fullStep: z.ZodType<PlannedStep> = withOutcomes ? shaped.extend({ outcomes: numbers }) : shaped;
  const schema = z.strictObject({ steps: z.array(fullStep).min(1).max(maxSteps) });
  const { $schema: _, ...json } = z.toJSONSchema(schema);
  const compiled = z.lazy(() => z.compile(schema));
  return {
    output: { name: "plan", schema: json },
    read({ text, finish }) {
      if (finish === "length") return "it was cut off by the output limit. Raise roles.dispatcher.maxOutputTokens.";
      if (finish === "refused") return "the model refused to answer.";
      const value = jsonIn(text);
      if (value === undefined) return `it is not JSON. It begins: ${JSON.stringify(text.slice(0, 200))}`;
      const { data, error } = compiled.safeParse(value);
      if (!error) return data.steps;
      return error.issues.map(({ path, message }) => `${toDotPath(path) || "plan"}: ${message}`).join("; ");
    },
  };
}
