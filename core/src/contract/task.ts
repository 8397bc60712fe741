import type { ReasonCode } from "./errors.js";
import type { Judgment } from "./judge.js";
import type { Json, Tier } from "./model.js";
import type { Worktree } from "./worktree.js";

export type TaskStatus = "queued" | "running" | "waiting" | "blocked" | "completed" | "cancelled";
/** A `dropped` step was replaced by a revision of the plan. */
export type StepStatus =
  "pending" | "running" | "judging" | "waiting" | "blocked" | "completed" | "dropped" | "cancelled";

export interface Reason {
  readonly code: ReasonCode;
  readonly message: string;
}

/** What a task may do. Fixed at submission. */
export interface Authority {
  /** A real path. */
  readonly workspace: string;
  /** Set when the workspace is in a worktree of the task's own. */
  readonly worktree?: Worktree | undefined;
  /** The only tools that may be called. Absent for all of them. */
  readonly tools?: readonly string[] | undefined;
  /** Exact commands that need no approval where there is no sandbox. */
  readonly allow: readonly string[];
  /** Exact commands that need no approval to run outside the sandbox. */
  readonly allowOutside: readonly string[];
  /** The hosts that sandboxed commands may reach. */
  readonly network: readonly string[];
  /** The variables that commands get although they hold secrets. */
  readonly secrets: readonly string[];
  /** How long it lasts after the task is opened or reopened. Absent for as long as the task does. */
  readonly lifetimeMs?: number | undefined;
  readonly budget: Caps & { readonly modelCalls: number; readonly workingMs: number };
}

export interface Caps {
  /** Input and output together. */
  readonly tokens?: number | undefined;
  readonly costUsd?: number | undefined;
}

/** A request for the operator's consent to one exact thing, once. */
export interface Approval {
  /** The task's id, a hyphen and a number. */
  readonly id: string;
  readonly subject: "call" | "plan" | "step";
  readonly step?: number | undefined;
  readonly tool?: string | undefined;
  /** The whole command, the call's whole arguments as JSON, or the plan or step in words. Untrusted text. */
  readonly action: string;
  /** Why it needs consent. */
  readonly why: string;
  /** Covers the task, its generation, the step and all of the subject. Consent holds for this hash alone. */
  readonly hash: string;
  /** In epoch milliseconds. */
  readonly expiresAt: number;
}

/** A step as the operator wrote it in a task file: a brief for a tier, or a command with its check. */
export type WrittenStep = { readonly outcomes?: readonly number[] | undefined } & (
  | {
      readonly task: string;
      readonly tier?: Tier | undefined;
      readonly evidence?: string | undefined;
      readonly check?: string | undefined;
    }
  | {
      readonly command: string;
      readonly check: string;
      readonly name?: string | undefined;
      readonly outsideSandbox?: boolean | undefined;
      readonly timeoutMs?: number | undefined;
    }
);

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
  /** The steps that must pass first, and whose reports it gets. Absent, it gets those of all that have passed. */
  readonly after?: readonly number[] | undefined;
  /**
   * The files and folders that it may change, relative to the workspace. Absent for all of it. Two steps whose
   * paths overlap never run together.
   */
  readonly writes?: readonly string[] | undefined;
  /** Makes the step this one tool call, with no model. It meets every gate, and is judged by `check` alone. */
  readonly call?: { readonly tool: string; readonly input: Json } | undefined;
  /** A command that must succeed for the step to pass. Unless the operator wrote it, it runs only in the sandbox. */
  readonly check?: string | undefined;
}

export interface StepView extends PlannedStep {
  /** From 1. */
  readonly number: number;
  readonly status: StepStatus;
  /** The worker's latest report. Untrusted. */
  readonly report?: string | undefined;
  /** Those of its latest check. */
  readonly verdicts: readonly (Pick<Judgment, "verdict" | "reason"> & { readonly judge: string })[];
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
  /** Answers to the strategy's questions, oldest first. A new plan clears them, as does an order such as `retry`. */
  readonly answers: readonly Answer[];
  /** The outcomes that the operator has waived, numbered from 1. */
  readonly waived: readonly number[];
  /** The steps that the operator wrote, if any. */
  readonly written?: readonly WrittenStep[] | undefined;
  /** Empty until a plan is saved. A revision adds steps and drops others, so a number never changes its step. */
  readonly steps: readonly StepView[];
  readonly revisions: number;
  /** True while the rules allow `revise`: no step is active or waiting, and only verdicts have blocked any. */
  readonly mayRevise: boolean;
}
