import * as z from "zod";
import { duration, id, text, word } from "./fields.js";
import { tiers } from "./model.js";

export const limits = {
  taskLength: 1_000_000,
  lineLength: 10_000,
  listItems: 100,
  tasksPerSubmit: 100_000,
  planSteps: 100,
} as const;

const list = (item: z.ZodString) =>
  z
    .array(item, "must be a list")
    .max(limits.listItems, `has more than the limit of ${limits.listItems} items`)
    .nullish()
    .transform((items) => items ?? []);

const argument = text(limits.lineLength).refine((value) => !value.includes("\0"), "holds a NUL character");

/** A task as a task file, the command line or a program gives it. */
export const taskInput = z.strictObject({
  task: text(limits.taskLength),
  workspace: argument.optional(),
  strategy: id.optional(),
  tier: word(tiers).optional(),
  checks: list(argument),
  outcomes: list(text(limits.lineLength)),
  key: text(500).optional(),
  allow: list(argument),
  secrets: list(z.string().regex(/^[A-Za-z_]\w{0,199}$/, "must be the name of a variable, not its value")),
  budget: z
    .strictObject({ modelCalls: z.int().positive().default(1000), workingTime: duration.prefault("8h") })
    .prefault({}),
});

export type TaskInput = z.input<typeof taskInput>;
