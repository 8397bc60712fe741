import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { codedError } from "../contract/errors.js";
import { text, word } from "../contract/fields.js";
import { amendment, limits, plannedSteps, taskInput } from "../contract/submission.js";
import { taskStatuses } from "../contract/task.js";
import { pageLength } from "../dispatcher/ledger/journal.js";

/** What each operation takes. A query gives its numbers and flags as text. */

const id = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9]{1,64}$/, "is not a task id; see: docket list");
const approval = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9]{1,64}-\d{1,9}$/, "is not an approval id; see: docket approvals");
const note = text(limits.lineLength);
const origin = text(200).optional();
const order = z.object({
  id,
  ifRevision: z
    .int()
    .nonnegative()
    .optional()
    .describe("The order is refused if the task has changed since this revision."),
});
const clarification = order.extend({ text: text(limits.taskLength), origin });
const count = z.coerce.number().int().nonnegative();
const flag = z.union([z.boolean(), z.stringbool()]);
const waitMs = count.max(300_000);
const part = { step: count.min(1).optional(), attempt: count.min(1).optional() };

/** A form sends a field that was left empty. */
const filter = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === "string" && value.trim() === "" ? undefined : value), schema.optional());
const statuses = z.preprocess(
  (value) => (typeof value === "string" ? value.split(",") : value),
  z.array(word(taskStatuses)).min(1),
);
const timeHint = "must be a day, such as 2027-01-31, or a time with its zone, such as 2027-01-31T08:00:00Z";
/** A day stands for that many milliseconds into it. */
const time = (intoDayMs: number) =>
  z
    .union([z.iso.date(), z.iso.datetime({ offset: true })], timeHint)
    .transform((given) => Date.parse(given) + (given.includes("T") ? 0 : intoDayMs));

export const inputs = {
  submit: z.object({
    tasks: z.array(taskInput).min(1).max(limits.tasksPerSubmit),
    attempt: z.uuid().optional(),
    origin,
    verbatim: z.boolean().optional(),
    base: z
      .string()
      .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a commit's full id")
      .optional(),
  }),
  list: z.object({
    limit: count.min(1).max(1000).default(20),
    cursor: z.string().max(1000).optional(),
    unfinished: flag.optional(),
    search: filter(text(1000)),
    status: filter(statuses),
    project: filter(text(100)),
    since: filter(time(0)),
    until: filter(time(86_399_999)),
  }),
  byId: z.object({ id }),
  events: z.object({
    id,
    from: count.default(0),
    limit: count.min(1).max(pageLength).default(pageLength),
    waitMs: waitMs.default(0),
    outputs: z.enum(["all", "failed", "none"]).default("all"),
  }),
  evidence: z.object({ id, ...part }),
  wait: z.object({ id, waitMs }),
  cancel: order,
  retry: order,
  recheck: order,
  apply: order,
  accept: order.extend({ note, attempt: z.int().positive().optional() }),
  resolve: order.extend({ happened: z.boolean() }),
  clarify: clarification,
  continue: clarification,
  amend: amendment.extend(order.shape),
  approve: z.object({ id: approval }),
  deny: z.object({ id: approval, note: note.optional() }),
  waive: order.extend({ outcome: z.int().positive(), note }),
  editPlan: order.extend({ steps: plannedSteps }),
  replan: order.extend({ note }),
  orderMany: z.strictObject({
    order: word(["retry", "cancel", "close"]),
    ids: z.array(z.string().max(200)).min(1).max(limits.tasksPerSubmit).optional(),
    all: z.boolean().optional(),
    ifStatus: z.record(z.string(), word(taskStatuses)).optional(),
    code: text(100).toLowerCase().optional(),
    note: note.optional(),
  }),
  close: order.extend({ note: note.optional() }),
  reopen: order.extend({ text: text(limits.taskLength).optional() }),
  diff: z.object({ id, ...part, summary: flag.optional(), all: flag.optional() }),
  undo: order.extend({
    step: z.int().positive().optional(),
    redo: z.boolean().optional(),
    dryRun: z.boolean().optional(),
    keep: z.array(text(limits.lineLength)).max(limits.listItems).optional(),
  }),
  usage: z.object({ days: count.min(1).max(1000).default(30) }),
  callService: z.object({ id: z.string(), name: z.string(), input: z.unknown().optional() }),
  attend: z.object({ id, waiting: z.boolean() }),
};

export function parseInput<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.slice(0, 10).map(({ path, message }) => `${toDotPath(path)}: ${message}`);
  throw codedError("input_invalid", `${lines.join("\n")}\nNothing was changed.`);
}
