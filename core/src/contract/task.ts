import * as z from "zod";
import type { ReasonCode } from "./errors.js";
import { listOf, type Parsed, word } from "./fields.js";
import type { Judgment } from "./judge.js";
import { type Json, type ModelReply, type Tier, tiers } from "./model.js";
import { worktree } from "./worktree.js";

const texts = listOf(z.string());
const numbers = listOf(z.int());

export const taskStatuses = ["queued", "running", "waiting", "blocked", "completed", "cancelled"] as const;
export type TaskStatus = (typeof taskStatuses)[number];
/** A `dropped` step was replaced by a revision of the plan. */
export type StepStatus =
  "pending" | "running" | "judging" | "waiting" | "blocked" | "completed" | "dropped" | "cancelled";

/** Why a serving host will take a task up again with no order. Times are in epoch milliseconds. */
export const wait = z.object({
  /** For `failure`, the task's own request failed, and its provider is not known to be down. */
  cause: z.enum(["outage", "rate_limit", "failure", "day_budget"]),
  since: z.number(),
  /** When the task goes on. In an outage it goes on as soon as the model answers, and this is when it gives up. */
  until: z.number(),
  /** As `provider/model`. */
  model: z.string().optional(),
  /** How many waits in a row have followed a request of the task's own that failed. */
  failures: z.int().optional(),
});
export type Wait = Parsed<typeof wait>;

export const reason = z.object({
  code: z.string() as z.ZodType<ReasonCode>,
  message: z.string(),
  wait: wait.optional(),
});
export type Reason = Parsed<typeof reason>;

const caps = z.object({
  /** Input and output together. */
  tokens: z.number().optional(),
  costUsd: z.number().optional(),
});
export type Caps = Parsed<typeof caps>;

/** A program that stays up beside a task's commands and checks. It is ready once `port` takes connections. */
export const projectService = z.object({ command: z.string(), port: z.int().optional() });
export type ProjectService = Parsed<typeof projectService>;

/** What a task may do. Only the operator can change it. */
export const authority = z.object({
  /** A real path. */
  workspace: z.string(),
  /** Set when the workspace is in a worktree of the task's own. */
  worktree: worktree.optional(),
  /** The only tools that may be called. Absent for all of them. */
  tools: texts.optional(),
  /** Exact commands that need no approval where there is no sandbox. */
  allow: texts,
  /** Exact commands that need no approval to run outside the sandbox. */
  allowOutside: texts,
  /** The real paths outside the workspace that may be read. Absent for none. */
  read: texts.optional(),
  /** The hosts that sandboxed commands may reach. */
  network: texts,
  /** The variables that commands get although they hold secrets. */
  secrets: texts,
  /** A command that readies the workspace. It runs once, before the task's first edit, command or check. */
  setup: z.string().optional(),
  services: z.record(z.string(), projectService).optional(),
  /** How long it lasts after the task is opened or reopened. Absent for as long as the task does. */
  lifetimeMs: z.number().optional(),
  budget: caps.extend({ modelCalls: z.number(), workingMs: z.number() }),
});
export type Authority = Parsed<typeof authority>;

/** A request that the operator allow one exact thing, once. */
export const approval = z.object({
  /** The task's id, a hyphen and a number. */
  id: z.string(),
  /** For `tests`, the step passes only with its changes to what a check consists of, and `action` is their diff. */
  subject: z.enum(["call", "plan", "step", "tests"]),
  step: z.int().optional(),
  /** Set when an attempt asks. `step` is then the one that its events have. */
  attempt: z.int().optional(),
  tool: z.string().optional(),
  /** The whole command, the call's whole arguments as JSON, or the plan or step in words. Untrusted text. */
  action: z.string(),
  /** Why it needs approval. */
  why: z.string(),
  /** Covers the task, its generation, the step and all of the subject. The approval holds for this hash alone. */
  hash: z.string(),
  /** In epoch milliseconds. */
  expiresAt: z.number(),
});
export type Approval = Parsed<typeof approval>;

/** A step as the operator wrote it in a task file: a brief for a tier, or a command with its check. */
export const writtenStep = z.union([
  z.object({
    task: z.string(),
    tier: z.enum(tiers).optional(),
    evidence: z.string().optional(),
    check: z.string().optional(),
    outcomes: numbers.optional(),
  }),
  z.object({
    command: z.string(),
    check: z.string(),
    name: z.string().optional(),
    outsideSandbox: z.boolean().optional(),
    timeoutMs: z.number().optional(),
    outcomes: numbers.optional(),
  }),
]);
export type WrittenStep = Parsed<typeof writtenStep>;

/** How a task stood when the operator followed it up. */
export const earlierWork = z.object({
  /** What was asked. The words are among the task's clarifications too. */
  followUp: z.string(),
  /** Its result, or else the last report that it had. Untrusted. */
  report: z.string().nullable(),
  wasCompleted: z.boolean(),
  /** All that the task had changed by then, as a unified diff of up to 16,000 characters. Untrusted. */
  diff: z.string(),
});
export type EarlierWork = Parsed<typeof earlierWork>;

/** What the operator asked for. It is never cut to fit a budget. */
export interface Request {
  readonly task: string;
  readonly clarifications: readonly string[];
  readonly outcomes: readonly string[];
  readonly checks: readonly string[];
  /** Present in a follow-up, oldest first. That work is in the workspace, and the last `followUp` is what is left to do. */
  readonly earlier?: readonly EarlierWork[] | undefined;
}

export const plannedStep = z.strictObject({
  task: z.string().min(1),
  tier: word(tiers),
  /** Why that tier. */
  reason: z.string(),
  /** What the record must show for the step to pass. */
  evidence: z.string().min(1),
  /** The task's outcomes that the step serves, numbered from 1. */
  outcomes: listOf(z.int(), 100).optional(),
  /** The steps that must pass first, and whose reports it gets. Absent, it gets those of all that have passed. */
  after: numbers.optional(),
  /**
   * The files and folders that it may change, relative to the workspace. Absent for all of it. Two steps whose
   * paths overlap never run together.
   */
  writes: listOf(z.string(), 100).optional(),
  /** Makes the step this one tool call, with no model. It meets every gate, and is judged by `check` alone. */
  call: z.strictObject({ tool: z.string(), input: z.json() as z.ZodType<Json> }).optional(),
  /** A command that must succeed for the step to pass. Unless the operator wrote it, it runs only in the sandbox. */
  check: z.string().min(1).optional(),
});
export type PlannedStep = Parsed<typeof plannedStep>;

/** One that is `completed` has passed its judges. It is `chosen` by the `adopt` action, and `adopted` once it is merged. */
export type AttemptStatus = Exclude<StepStatus, "pending" | "dropped"> | "discarded" | "chosen" | "adopted";

/** One try at a step, in a fork of the workspace. */
export interface AttemptView extends Pick<StepView, "tier" | "report" | "verdicts"> {
  /** From 1, across the task's steps. */
  readonly number: number;
  readonly status: AttemptStatus;
  /** Why it stopped. A discard keeps this. */
  readonly blockedBy?: Reason | undefined;
  /** Its work was rejected, stalled or given up, or passes only with its changes to the tests. An outage is no failure. */
  readonly hasFailed: boolean;
  /** Up to 32,000 characters of the change that its judges last saw. Untrusted. */
  readonly diff: string;
}

export interface StepView extends PlannedStep {
  /** From 1. */
  readonly number: number;
  readonly status: StepStatus;
  /** The worker's latest report. Untrusted. */
  readonly report?: string | undefined;
  /** Those from the last time that it was judged. */
  readonly verdicts: readonly (Pick<Judgment, "verdict" | "reason"> & { readonly judge: string })[];
  readonly blockedBy?: Reason | undefined;
  /** Set while the rules let this step be started again on that tier. */
  readonly mayMoveUpTo?: Tier | undefined;
  /** Oldest first. */
  readonly attempts: readonly AttemptView[];
  /**
   * True while the rules allow another attempt: none has acted outside the workspace, been denied by the operator, or
   * stopped without having failed. A task whose calls could reach outside has only one at a time.
   */
  readonly mayAttempt: boolean;
}

export type Answer = Pick<ModelReply, "text" | "finish">;

/** A task as plugins see it: frozen, and a function of its events alone. */
export interface TaskView extends Request {
  readonly id: string;
  readonly status: TaskStatus;
  readonly reason?: Reason | undefined;
  /** As in the task's summary. */
  readonly origin?: string | undefined;
  /** The tier that the operator named, if any. */
  readonly tier?: Tier | undefined;
  /** Answers to the strategy's questions, oldest first. A new plan clears them, as does an order such as `retry`. */
  readonly answers: readonly Answer[];
  /** The outcomes that the operator has waived, numbered from 1. */
  readonly waived: readonly number[];
  /** The steps that the operator wrote, if any. */
  readonly written?: readonly WrittenStep[] | undefined;
  /** The plan that the operator has sent back, until the next is saved. The last clarification says why. */
  readonly sentBack?: readonly PlannedStep[] | undefined;
  /** Empty until a plan is saved. A revision adds steps and drops others, so a number never changes its step. */
  readonly steps: readonly StepView[];
  readonly revisions: number;
  /**
   * True while the rules allow `revise`: no step is active or waiting, and only verdicts have blocked any, or workers
   * whose steps were planned before the latest clarification. A plan with attempts is never revised.
   */
  readonly mayRevise: boolean;
}
