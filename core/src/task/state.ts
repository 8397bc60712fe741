import type { BookEntry, Intent } from "../contract/events.js";
import type { Evidence, Judgment, RecordedCall } from "../contract/judge.js";
import type { Message, Tier, ToolCall } from "../contract/model.js";
import type { Spent } from "../contract/operator.js";
import type { Answer, PlannedStep, Reason } from "../contract/task.js";

/** What the worker says of its own step. */
export type SelfReport = "complete" | "blocked" | "inadequate" | "none";

export type Phase =
  | { readonly name: "pending" }
  /** `failures` and `cutOffs` count those in a row. */
  | { readonly name: "thinking"; readonly failures: number; readonly cutOffs: number; readonly retryAt: number }
  /** `calls` are those of the last reply that have no result yet. */
  | { readonly name: "acting"; readonly calls: readonly ToolCall[] }
  /** `final` is set once the first judge of this check has been called. */
  | { readonly name: "judging"; readonly says: SelfReport; readonly final?: boolean }
  | { readonly name: "blocked"; readonly reason: Reason; readonly before: Phase }
  | { readonly name: "passed" };

/** A call whose intent is saved and whose result is not. `stale` once the operator has changed what it is about. */
export interface OpenCall {
  readonly intent: Intent;
  readonly stale: boolean;
}

export type JudgeVerdict = Judgment & { readonly judge: string };

export interface Step {
  readonly number: number;
  readonly plan: PlannedStep;
  readonly tier: Tier;
  readonly escalated: boolean;
  readonly phase: Phase;
  readonly open: OpenCall | undefined;
  readonly model: string | undefined;
  readonly servedBy: string | undefined;
  /** What plugins added to the system text, and the steps that had passed, when this one started. */
  readonly context: string | undefined;
  readonly given: Evidence["passedSteps"];
  /** The conversation after the opening brief. Append-only. */
  readonly messages: readonly Message[];
  /** How many of the task's clarifications are in `messages`. */
  readonly told: number;
  readonly record: readonly RecordedCall[];
  readonly report: string | undefined;
  readonly verdicts: readonly JudgeVerdict[];
  /** A digest of the evidence behind each correction so far. */
  readonly rejected: readonly string[];
  /** A completed task's judgment was reopened, so a rejection blocks and does not wake the worker. */
  readonly reopened: boolean;
  readonly rechecks: number;
  readonly override: string | undefined;
}

export type Standing =
  | { readonly status: "queued" | "running" | "completed" | "cancelled" }
  | { readonly status: "blocked"; readonly reason: Reason; readonly wakeAt?: number | undefined };

export interface Task {
  readonly id: string;
  readonly revision: number;
  readonly createdAt: number;
  readonly entry: BookEntry;
  readonly clarifications: readonly string[];
  readonly standing: Standing;
  /** The strategy's question. */
  readonly open: OpenCall | undefined;
  readonly answers: readonly Answer[];
  /** Why the last question has no answer. */
  readonly unanswered: Reason | undefined;
  readonly steps: readonly Step[];
  /** The step whose verdict covered the whole task. */
  readonly finalStep: number | undefined;
  readonly filesChanged: readonly string[];
  readonly spent: Spent;
  /** How many times the operator has granted the budget. */
  readonly budgets: number;
}

/** A task before its first event. It has no authority. */
export function blankTask(id: string): Task {
  const authority = { workspace: "", allow: [], secrets: [], budget: { modelCalls: 0, workingMs: 0 } };
  return {
    id,
    revision: 0,
    createdAt: 0,
    entry: { task: "", outcomes: [], checks: [], authority, strategy: { id: "unknown", version: 0 } },
    clarifications: [],
    standing: { status: "queued" },
    open: undefined,
    answers: [],
    unanswered: undefined,
    steps: [],
    finalStep: undefined,
    filesChanged: [],
    spent: { modelCalls: 0, workingMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 },
    budgets: 1,
  };
}

export function pendingStep(plan: PlannedStep, number: number): Step {
  return {
    number,
    plan,
    tier: plan.tier,
    escalated: false,
    phase: { name: "pending" },
    open: undefined,
    model: undefined,
    servedBy: undefined,
    context: undefined,
    given: [],
    messages: [],
    told: 0,
    record: [],
    report: undefined,
    verdicts: [],
    rejected: [],
    reopened: false,
    rechecks: 0,
    override: undefined,
  };
}

export const isLive = ({ standing }: Task): boolean => standing.status === "queued" || standing.status === "running";
export const isOver = ({ standing }: Task): boolean =>
  standing.status === "completed" || standing.status === "cancelled";
export const isActive = ({ phase }: Step): boolean =>
  phase.name === "thinking" || phase.name === "acting" || phase.name === "judging";
export const hasPassed = (step: Step): boolean => step.phase.name === "passed";
export const reasonOf = ({ phase }: Step): Reason | undefined => (phase.name === "blocked" ? phase.reason : undefined);

export const passedSteps = (task: Task): Evidence["passedSteps"] =>
  task.steps.filter(hasPassed).map((step) => ({ step: step.number, task: step.plan.task, report: step.report ?? "" }));
