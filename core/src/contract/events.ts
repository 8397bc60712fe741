import * as z from "zod";
import { listOf, type Parsed } from "./fields.js";
import { type Evidence, judgment } from "./judge.js";
import { image, json, modelReply, roles, tiers, toolCall, usage } from "./model.js";
import { approval, authority, earlierWork, plannedStep, reason, writtenStep } from "./task.js";
import { access, outcomes, reaches } from "./tool.js";
import { reportStatuses } from "./worker.js";

export const event = <const Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** Counts from 1. An attempt's events have a number of their own here, which its `attempt_started` gives. */
const step = z.int();
const steps = listOf(plannedStep);
const text = z.string();
const texts = listOf(text);

/** A task as it was submitted. */
const bookEntry = z.object({
  task: text,
  outcomes: texts,
  checks: texts,
  hiddenChecks: texts.optional(),
  authority,
  strategy: z.object({ id: text, version: z.number() }),
  tier: z.enum(tiers).optional(),
  key: text.optional(),
  steps: listOf(writtenStep).optional(),
  /** What needs the operator's approval before it starts. */
  approve: z.enum(["plan", "steps"]).optional(),
  /** Who submitted it on the operator's behalf, such as `conversation/main`. */
  origin: text.optional(),
  /** The operator wrote its words, although it has an `origin`. */
  verbatim: z.boolean().optional(),
  /** The project whose settings it got, and a digest of what was submitted before those were added. */
  project: z.object({ name: text, submitted: text }).optional(),
});
export type BookEntry = Parsed<typeof bookEntry>;

/** What only the operator can say. */
export const bookEvents = [
  event("submitted", { entry: bookEntry }),
  // With `toWorker`, a worker that has already reported gets the text too. Otherwise only its judges do.
  // With an `origin`, the words are not known to be the operator's.
  event("clarified", { text, toWorker: z.boolean().optional(), origin: text.optional() }),
  // The task's checks and authority from here on. `changed` names the keys that the operator gave.
  event("amended", { checks: texts, hiddenChecks: texts.optional(), authority, changed: texts }),
  event("retried", {}),
  event("rechecked", {}),
  event("accepted", { step, note: text }),
  // `output` stands for the result of the interrupted call.
  event("resolved", { step, happened: z.boolean(), output: text }),
  event("waived", { outcome: z.int(), note: text }),
  // The approval lapses at `expiresAt` if it has not been used.
  event("approved", { approval: text, expiresAt: z.number() }),
  event("denied", { approval: text, note: text.optional() }),
  event("plan_edited", { steps }),
  // The operator turned a plan down and said more, so the strategy starts again.
  event("plan_dropped", {}),
  event("cancelled", {}),
  event("closed", { note: text.optional() }),
  // Starts the next generation, with no plan and a fresh budget. With `earlier` it is a follow-up.
  event("reopened", { earlier: earlierWork.optional() }),
  // Takes the workspace `from` one snapshot `to` another. With `redo`, that takes back the latest undo.
  event("undo_started", { from: text, to: text, step: step.optional(), redo: z.boolean() }),
  // Takes the checkout `from` one commit `to` another, which holds the work of the task's worktree.
  event("apply_started", { from: text, to: text }),
] as const;

/** What a call cost. `ms` counts as working time. `model` is a judge's, where the intent could not name it. */
export const cost = { ms: z.number(), usage: usage.optional(), servedBy: text.optional(), model: text.optional() };

/** Saved before the call that it names is made. */
export const intents = [
  event("asked", { role: z.enum(roles), model: text }),
  // With `reach`, the model is an outside agent, which acts as far as that until it replies.
  event("model_called", { step, model: text, reach: z.enum(reaches).optional() }),
  event("tool_called", { step, tool: text, access, reach: z.enum(reaches) }),
  // The step is the first that is about to write.
  event("setup_called", { step, command: text }),
  // With `writes`, the judge may run checks, which can change the workspace.
  event("judge_called", {
    step,
    judge: text,
    final: z.boolean(),
    callsModel: z.boolean(),
    writes: z.boolean().optional(),
    // Only for an attempt whose checks could reach outside. The result has `stayedInside` if none did.
    reach: z.literal("outside").optional(),
  }),
  // The attempt's change is about to be merged into the workspace.
  event("adoption_called", { step }),
  // A request to a model, beyond the one that `judge_called` has counted.
  event("judge_asked", { step, judge: text, role: z.enum(roles) }),
] as const;

/** How a call ended. */
export const results = [
  event("answered", { ...cost, text, finish: modelReply.shape.finish }),
  event("ask_failed", { ...cost, reason }),
  // With `aside`, the request offered no tools, as when a worker asks for a summary.
  event("model_replied", { ...cost, step, ...modelReply.shape, aside: z.boolean().optional() }),
  // `retryAt` is when the same model is tried again. Without it, the step blocks.
  event("model_failed", { ...cost, step, reason, retryAt: z.number().optional() }),
  // Answers the first of the requested calls that has no result yet.
  event("tool_returned", {
    ...cost,
    step,
    outcome: z.enum(outcomes),
    output: text,
    images: listOf(image).optional(),
    // Only in events of version 1, which have no `tools_requested` to give its `maxShown`.
    shown: z.number().optional(),
    changed: texts.optional(),
    // Only for an attempt: the call could have reached outside, and made no connection.
    stayedInside: z.boolean().optional(),
    seen: z.object({ target: text, data: json }).optional(),
  }),
  // With a `reason`, nothing was merged. With `isAsJudged`, the workspace now has just the files that were judged.
  event("adoption_returned", { ...cost, step, isAsJudged: z.boolean(), notes: texts, reason: reason.optional() }),
  // With a `reason`, it failed.
  event("setup_returned", { ...cost, step, output: text, reason: reason.optional() }),
  event("judge_answered", {
    ...cost,
    step,
    judge: text,
    ...judgment.shape,
    // The judge that was called, and had no room for the diff.
    insteadOf: text.optional(),
    // Its evidence. Absent where that is the step's whole record and nothing else.
    given: z.custom<Evidence>().optional(),
    stayedInside: z.boolean().optional(),
  }),
  // With `unsent`, the model call that its intent counted was never made.
  event("judge_failed", {
    ...cost,
    step,
    judge: text,
    reason,
    unsent: z.boolean().optional(),
    stayedInside: z.boolean().optional(),
  }),
] as const;

/** What the strategy, the workers and the rules decided. */
export const decisions = [
  // Packages that work on the task from here on, as `name@version`.
  event("ran_with", { releases: texts }),
  event("planned", { steps }),
  event("revised", { steps }),
  event("approval_requested", { approval }),
  event("approval_expired", { approval: text }),
  event("step_started", { step, tier: z.enum(tiers), worker: text.optional() }),
  // The attempt with the number `attempt`, at the step `of`, begins. Its events have this `step`.
  event("attempt_started", {
    step,
    of: step,
    attempt: z.int(),
    tier: z.enum(tiers),
    worker: text.optional(),
    maxModelCalls: z.int().optional(),
  }),
  // The task gets one attempt at a time.
  event("attempts_limited", { why: text }),
  // The attempt works in `folder`, which is in `root`, a copy of `original`. A fork that was lost is made again.
  event("fork_made", { step, folder: text, root: text, original: text, isInPlace: z.boolean(), snapshot: text }),
  event("attempt_discarded", { step }),
  event("attempt_chosen", { step }),
  // What the `workerContext` hook gave the step's worker.
  event("context_added", { step, text }),
  // The worker has room for `maxShown` characters of each result.
  event("tools_requested", { step, calls: listOf(toolCall), maxShown: z.number().optional() }),
  // What an outside agent says in mid-turn, and a call that it claims to have made, which counts as a model call.
  event("agent_said", { step, text }),
  event("agent_claimed", { step, tool: text, title: text, outcome: z.enum(outcomes), output: text }),
  // `ms` is the worker's own time, outside its calls.
  event("reported", { step, text, status: z.enum(reportStatuses), ms: z.number() }),
  // `testsAllowedBy` is set when the pass rests on changes to the checks.
  event("step_passed", { step, testsAllowedBy: z.enum(["request", "operator"]).optional() }),
  // `evidence` is a digest of what was rejected.
  event("step_returned", { step, missing: text, evidence: text }),
  event("step_blocked", { step, reason }),
  // A call has no result, because its host stopped. Without `step`, it is the strategy's question.
  event("interrupted", { step: step.optional() }),
  // `wakeAt` is when the host looks again by itself. With `gaveUp`, the task has waited for a provider as long as it may.
  event("blocked", { reason, wakeAt: z.number().optional(), gaveUp: z.boolean().optional() }),
  event("waiting", { reason, wakeAt: z.number().optional() }),
  event("completed", {}),
  // Another task is changing the same folder.
  event("turn_awaited", { holder: text }),
  // The task may now write. `unfinished` are other tasks whose unfinished changes are in the folder.
  // `installed` names the saved dependencies, for a task with checks that has yet to write.
  event("turn_taken", { snapshot: text.optional(), installed: text.optional(), unfinished: texts }),
  // Ends a stretch of writing, and begins the next. It has no `snapshot` if none could be taken.
  event("snapshot_taken", {
    // Set when it is of an attempt's fork.
    step: step.optional(),
    snapshot: text.optional(),
    installed: text.optional(),
    // The first thousand.
    changed: texts,
    dependencies: texts,
    notes: texts,
    // The steps whose calls were under way when it began.
    stillWriting: listOf(step),
  }),
  event("undo_finished", {}),
  event("apply_finished", {}),
  // The task is over, and its worktree is `removed` for holding no change, or else stays. `from` and `to` are the
  // snapshots around the commit of its work.
  event("worktree_settled", { removed: z.boolean(), from: text.optional(), to: text.optional(), notes: texts }),
] as const;

export type BookEvent = Parsed<(typeof bookEvents)[number]>;
export type Intent = Parsed<(typeof intents)[number]>;
export type Result = Parsed<(typeof results)[number]>;
export type Decision = Parsed<(typeof decisions)[number]>;
export type Cost = Parsed<z.ZodObject<typeof cost>>;

/** Holds the place of the host's own bookkeeping, so that every event keeps its number. */
export interface InternalEvent extends Partial<Cost> {
  readonly type: "internal";
  /** This and `text` are for people, and may change with any release. */
  readonly name: string;
  readonly step?: number | undefined;
  readonly text?: string | undefined;
}

/** One line of a task's audit trail. `at` is in epoch milliseconds. A later release may add types and keys. */
export type TaskEvent = (BookEvent | Intent | Result | Decision | InternalEvent) & { readonly at: number };
