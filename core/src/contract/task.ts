import type { ReasonCode } from "./errors.js";
import type { Tier } from "./model.js";

export type TaskStatus = "queued" | "running" | "blocked" | "completed" | "cancelled";
export type StepStatus = "pending" | "running" | "judging" | "blocked" | "completed" | "cancelled";

export interface Reason {
  readonly code: ReasonCode;
  readonly message: string;
}

/** What a task may do. Fixed at submission. */
export interface Authority {
  /** A real path. */
  readonly workspace: string;
  /** The exact commands that a worker may run. */
  readonly allow: readonly string[];
  /** The variables that commands get although they hold secrets. */
  readonly secrets: readonly string[];
  readonly budget: { readonly modelCalls: number; readonly workingMs: number };
}

/** What the operator asked for. It is never cut to fit a budget. */
export interface Request {
  readonly task: string;
  readonly clarifications: readonly string[];
  readonly outcomes: readonly string[];
  readonly checks: readonly string[];
}

export interface PlannedStep {
  readonly task: string;
  readonly tier: Tier;
  /** Why that tier. */
  readonly reason: string;
  /** What the record must show for the step to pass. */
  readonly evidence: string;
  /** The task's outcomes that the step serves, numbered from 1. */
  readonly outcomes?: readonly number[] | undefined;
}

export interface StepView extends PlannedStep {
  /** From 1. */
  readonly number: number;
  readonly status: StepStatus;
  /** The worker's latest report. Untrusted. */
  readonly report?: string | undefined;
  readonly blockedBy?: Reason | undefined;
  /** Set while the rules let this step be started again on that tier. */
  readonly mayMoveUpTo?: Tier | undefined;
}

export interface Answer {
  readonly text: string;
  readonly finish: "stop" | "length" | "refused";
}

/** A task as plugins see it: frozen, and a function of its events alone. */
export interface TaskView extends Request {
  readonly id: string;
  readonly status: TaskStatus;
  readonly reason?: Reason | undefined;
  /** The tier that the operator named, if any. */
  readonly tier?: Tier | undefined;
  /** Answers to the strategy's questions, oldest first. Saving a plan, or `docket retry`, clears them. */
  readonly answers: readonly Answer[];
  /** Empty until a plan is saved. */
  readonly steps: readonly StepView[];
}
