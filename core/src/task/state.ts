import type { BookEntry, Intent, Slip } from "../contract/events.js";
import type { Evidence, Judgment, RecordedCall } from "../contract/judge.js";
import type { Message, Tier, ToolCall } from "../contract/model.js";
import type { Spent } from "../contract/operator.js";
import type { Answer, Approval, PlannedStep, Reason } from "../contract/task.js";
import { prefixesOf } from "./declared-paths.js";

/** What the worker says of its own step. */
export type SelfReport = "complete" | "blocked" | "inadequate" | "none";

export type Slips = readonly (Slip | "cut_off")[];

export type Phase =
  | { readonly name: "pending" }
  /** `failures` counts those in a row, and `slips` lists the replies in a row that could not be used. */
  | {
      readonly name: "thinking";
      readonly failures: number;
      readonly slips: Slips;
      readonly retryAt: number;
    }
  /** `calls` are those of the last reply that have no result yet. */
  | { readonly name: "acting"; readonly calls: readonly ToolCall[] }
  /** `final` is set once the first judge of this check has been called. */
  | { readonly name: "judging"; readonly says: SelfReport; readonly final?: boolean }
  | { readonly name: "blocked"; readonly reason: Reason; readonly before: Phase }
  | { readonly name: "passed" }
  | { readonly name: "dropped" };

/** A message, with what context maintenance needs to know of it. */
export type Turn = Message & {
  /** A host's note that outlasts a summary. */
  readonly lasting?: "clarification" | "feedback";
  /** The number under which a tool's whole output can be read back. */
  readonly output?: number;
  /** What a reply's signatures are bound to. See the `model_replied` event. */
  readonly basis?: string | undefined;
};

/** How a step's conversation stands against its model's input limit. */
export interface Room {
  /** The request that calls for a maintenance pass. */
  readonly full?: { readonly bytes: number; readonly limit: number } | undefined;
  /** The next request summarises this many messages. */
  readonly summarise?: number | undefined;
  /** Passes, and whether the server has refused a request as too long, since the last reply. */
  readonly passes: number;
  readonly overflowed: boolean;
  /** A limit below the configured one, which the server has shown by refusing a request. */
  readonly window?: number | undefined;
  /** The server's count of the last request, while the conversation has only grown since. */
  readonly counted?: { readonly tokens: number; readonly basis: string } | undefined;
  /** The model has failed to write a summary since its last reply. */
  readonly summaryFailed?: boolean | undefined;
}

export type Consent = { readonly request: Approval } & (
  | { readonly state: "pending" }
  | { readonly state: "granted"; readonly expiresAt: number }
  | { readonly state: "denied"; readonly note: string | undefined }
);

/** A call whose intent is saved and whose result is not. `stale` once the operator has changed what it is about. */
export interface OpenCall {
  readonly intent: Intent;
  readonly stale: boolean;
}

export type JudgeVerdict = Judgment & { readonly judge: string };

export interface Step {
  readonly number: number;
  readonly plan: PlannedStep;
  /** Of the paths that it may change. */
  readonly prefixes: readonly string[];
  readonly tier: Tier;
  readonly escalated: boolean;
  readonly phase: Phase;
  readonly open: OpenCall | undefined;
  readonly consent: Consent | undefined;
  /** The operator has denied one of its calls. */
  readonly denied: boolean;
  /** The revision at which it last became active. Of two steps with a path in common, the earlier one runs. */
  readonly activeSince: number;
  readonly model: string | undefined;
  readonly servedBy: string | undefined;
  /** What plugins added to the system text, and the steps that had passed, when this one started. */
  readonly context: string | undefined;
  readonly given: Evidence["passedSteps"];
  /** The conversation after the opening brief. Append-only between maintenance passes. */
  readonly messages: readonly Turn[];
  readonly room: Room;
  /** How many of the task's clarifications are in `messages`. */
  readonly told: number;
  readonly record: readonly RecordedCall[];
  /** Where in the record each of the latest replies' calls begin, since the worker was last told something new. */
  readonly replies: readonly number[];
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
  | { readonly status: "blocked" | "waiting"; readonly reason: Reason; readonly wakeAt?: number | undefined };

export interface Task {
  readonly id: string;
  readonly revision: number;
  readonly createdAt: number;
  readonly entry: BookEntry;
  readonly clarifications: readonly string[];
  /** The operator's note, by the number of the outcome. */
  readonly waived: Readonly<Record<number, string>>;
  readonly generation: number;
  /** When this generation began. */
  readonly openedAt: number;
  readonly closed: boolean;
  /** A repair set part of its record aside. */
  readonly damaged: boolean;
  readonly standing: Standing;
  /** Consent to the plan. */
  readonly consent: Consent | undefined;
  readonly approvalsAsked: number;
  readonly revisions: number;
  /** The strategy's question. */
  readonly open: OpenCall | undefined;
  readonly answers: readonly Answer[];
  /** Why the strategy is not to be asked again: it or its question failed, or consent to its plan lapsed. */
  readonly halt: Reason | undefined;
  readonly steps: readonly Step[];
  /** The step whose verdict covered the whole task. */
  readonly finalStep: number | undefined;
  readonly filesChanged: readonly string[];
  readonly spent: Spent;
  /** What it has spent since the operator last granted the budget. */
  readonly used: Spent;
}

export const nothingSpent: Spent = { modelCalls: 0, workingMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };
export const ampleRoom: Room = { passes: 0, overflowed: false };

/** A task before its first event. It has no authority. */
export function blankTask(id: string): Task {
  const authority = {
    workspace: "",
    allow: [],
    allowOutside: [],
    network: [],
    secrets: [],
    budget: { modelCalls: 0, workingMs: 0 },
  };
  return {
    id,
    revision: 0,
    createdAt: 0,
    entry: { task: "", outcomes: [], checks: [], authority, strategy: { id: "unknown", version: 0 } },
    clarifications: [],
    waived: {},
    generation: 1,
    openedAt: 0,
    closed: false,
    damaged: false,
    standing: { status: "queued" },
    consent: undefined,
    approvalsAsked: 0,
    revisions: 0,
    open: undefined,
    answers: [],
    halt: undefined,
    steps: [],
    finalStep: undefined,
    filesChanged: [],
    spent: nothingSpent,
    used: nothingSpent,
  };
}

export function pendingStep(plan: PlannedStep, number: number): Step {
  return {
    number,
    plan,
    prefixes: prefixesOf(plan),
    tier: plan.tier,
    escalated: false,
    phase: { name: "pending" },
    open: undefined,
    consent: undefined,
    denied: false,
    activeSince: 0,
    model: undefined,
    servedBy: undefined,
    context: undefined,
    given: [],
    messages: [],
    room: ampleRoom,
    told: 0,
    record: [],
    replies: [],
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
export const isActive = ({ phase, consent }: Step): boolean =>
  (phase.name === "thinking" || phase.name === "acting" || phase.name === "judging") && consent?.state !== "pending";
export const hasPassed = (step: Step): boolean => step.phase.name === "passed";
/** It has neither passed nor been dropped. */
export const isOutstanding = ({ phase }: Step): boolean => phase.name !== "passed" && phase.name !== "dropped";
export const reasonOf = ({ phase }: Step): Reason | undefined => (phase.name === "blocked" ? phase.reason : undefined);
export const whyHalted = ({ standing }: Task): Reason | undefined =>
  "reason" in standing ? standing.reason : undefined;

export const passedSteps = (task: Task, only?: readonly number[]): Evidence["passedSteps"] =>
  task.steps
    .filter((step) => hasPassed(step) && (only?.includes(step.number) ?? true))
    .map((step) => ({ step: step.number, task: step.plan.task, report: step.report ?? "" }));

export function pendingApprovals(task: Task): Approval[] {
  if (task.approvalsAsked === 0 || isOver(task) || task.damaged) return [];
  return [task, ...task.steps].flatMap(({ consent }) => (consent?.state === "pending" ? consent.request : []));
}

/** The text of the outcomes with these numbers, or of all, less those that are waived. */
export const requiredOutcomes = ({ entry, waived }: Task, numbers?: readonly number[]): string[] =>
  entry.outcomes.filter((_, index) => !(index + 1 in waived) && (numbers?.includes(index + 1) ?? true));
