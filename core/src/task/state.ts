import type { BookEntry } from "../contract/events.js";
import type { Evidence, Judgment, RecordedCall } from "../contract/judge.js";
import type { Tier, ToolCall } from "../contract/model.js";
import type { Answer, Approval, EarlierWork, PlannedStep, Reason } from "../contract/task.js";
import type { Receipt, Spent } from "../contract/task-views.js";
import type { Access } from "../contract/tool.js";
import { prefixesOf } from "./declared-paths.js";
import type { EventOf } from "./events.js";
import { noWrites, type Writes } from "./writes.js";

export type Phase =
  | { readonly name: "pending" }
  /** The worker has the next move. `failures` counts its model's failures in a row. */
  | { readonly name: "working"; readonly failures: number; readonly retryAt: number }
  /** `calls` are the requested ones that have no result yet. `vetted` once no hook has vetoed the first. */
  | {
      readonly name: "acting";
      readonly calls: readonly ToolCall[];
      readonly maxShown?: number | undefined;
      readonly vetted?: boolean;
    }
  /** `says` is the worker's own claim. `final` is set once the first judge has been called. */
  | { readonly name: "judging"; readonly says: EventOf<"reported">["status"]; readonly final?: boolean }
  /** Attempts do its work. */
  | { readonly name: "trying" }
  /** `from` is the chosen attempt, as a step. `tries` counts the merges begun. `isOutdated` once the request has changed. */
  | { readonly name: "adopting"; readonly from: number; readonly tries: number; readonly isOutdated?: boolean }
  | { readonly name: "blocked"; readonly reason: Reason; readonly before: Phase }
  /** `final` as it was judged. */
  | { readonly name: "passed"; readonly final?: boolean | undefined }
  | { readonly name: "dropped" };

export type ApprovalState = { readonly request: Approval } & (
  | { readonly state: "pending" }
  | { readonly state: "granted"; readonly expiresAt: number }
  | { readonly state: "denied"; readonly note: string | undefined }
);

/** A call whose intent is saved and whose result is not. `stale` once the operator has changed what it is about. */
export interface OpenCall {
  readonly intent: EventOf<
    "asked" | "model_called" | "tool_called" | "judge_called" | "veto_asked" | "setup_called" | "adoption_called"
  > & {
    readonly at: number;
  };
  readonly stale: boolean;
}

export type JudgeVerdict = Judgment & { readonly judge: string; readonly insteadOf?: string | undefined };

/** What an attempt has in place of the task's own. */
export type OwnWork = Pick<Task, "writes" | "filesChanged" | "services">;

export interface Attempt {
  /** From 1, across the task's steps. */
  readonly number: number;
  /** The step that it is an attempt at. */
  readonly of: number;
  readonly maxModelCalls: number | undefined;
  /** `start` is the first snapshot of it, and `madeAt` when it was last made. */
  readonly fork?: Omit<EventOf<"fork_made">, "type" | "step" | "snapshot"> & {
    readonly start: string;
    readonly madeAt: number;
  };
  readonly own: OwnWork;
  readonly spent: Spent;
  /** The task's revision at its latest event. */
  readonly changedAt: number;
  /** How many of its calls may have had an effect outside the workspace. */
  readonly outsideCalls: number;
  /** The change that its judges last saw, and the snapshot that they passed. */
  readonly diff: string;
  readonly passedAt?: string | undefined;
  /** Set once its phase is `dropped`, with the task's revision then, why it had stopped, and some files that it had changed. */
  readonly end?: {
    readonly status: "discarded" | "adopted";
    readonly revision: number;
    readonly reason: Reason | undefined;
    readonly changed: readonly string[];
  };
}

/** A step of the plan, or an attempt at one. Attempts are numbered on from the plan's last step. */
export interface Step {
  readonly number: number;
  readonly attempt: Attempt | undefined;
  readonly plan: PlannedStep;
  /** Of the paths that it may change. */
  readonly prefixes: readonly string[];
  readonly tier: Tier;
  readonly escalated: boolean;
  readonly phase: Phase;
  readonly open: OpenCall | undefined;
  readonly approval: ApprovalState | undefined;
  /** The operator has denied one of its calls. */
  readonly denied: boolean;
  /** The revision at which it last became active. Of two steps with a path in common, the earlier one runs. */
  readonly activeSince: number;
  readonly model: string | undefined;
  readonly servedBy: string | undefined;
  /** The task's revision when the present attempt started, and whether its worker has asked for anything yet. */
  readonly startedAt: number;
  readonly hasHistory: boolean;
  /** What plugins added for the worker, and the steps that had passed when this one started. */
  readonly context: string | undefined;
  readonly passedSteps: Evidence["passedSteps"];
  /** How many of the task's clarifications the worker had at its last model call. */
  readonly told: number;
  /** The worker's requests since its last model reply. No budget counts these. */
  readonly freeRequests: number;
  readonly record: readonly RecordedCall[];
  /** What tools have noted of the files that the worker has seen. */
  readonly seen: readonly NonNullable<EventOf<"tool_returned">["seen"]>[];
  /** The characters of all its calls so far. */
  readonly recordLength: number;
  /** Where in the record each of the latest requests for tools begins, since the worker was last told something new. */
  readonly rounds: readonly number[];
  readonly report: string | undefined;
  readonly verdicts: readonly JudgeVerdict[];
  /** A digest of the evidence behind each correction so far. */
  readonly rejected: readonly string[];
  /** A completed task's judgment was reopened, so a rejection blocks and does not wake the worker. */
  readonly reopened: boolean;
  readonly rechecks: number;
  readonly override: string | undefined;
  readonly testsAllowedBy: EventOf<"step_passed">["testsAllowedBy"];
  /** The diff of the tests that the operator allowed in the attempt which it adopted. */
  readonly testsAllowed: string | undefined;
}

/** A service that a worker has started. It keeps to the paths of the step that started it. */
export interface StartedService {
  readonly name: string;
  readonly port?: number | undefined;
  readonly tool: string;
  readonly access: Extract<Access, { type: "command" }>;
  readonly writes: readonly string[] | undefined;
}

/** A round that was completed, and then followed by another. */
export interface Round {
  readonly receipt: NonNullable<Receipt["earlier"]>[number];
  /** How many stretches of writing the task had by its end. */
  readonly stretches: number;
}

export type Status =
  | { readonly name: "queued" | "running" | "completed" | "cancelled" }
  /** One that is `queued` with a reason sleeps: it holds no slot, and needs no operator. */
  | { readonly name: "blocked" | "waiting" | "queued"; readonly reason: Reason; readonly wakeAt?: number | undefined };

export interface Task {
  readonly id: string;
  readonly revision: number;
  readonly createdAt: number;
  readonly entry: BookEntry;
  /** The entry as it was submitted, once the operator has amended it. */
  readonly original: BookEntry | undefined;
  readonly clarifications: readonly string[];
  /** The positions of those that are not the operator's own words. */
  readonly relayed: readonly number[];
  /** How many clarifications the strategy had when it last made a plan. */
  readonly plannedWith: number;
  /** The plan that the operator last sent back, until the next is made. */
  readonly sentBack: readonly PlannedStep[] | undefined;
  readonly earlier: readonly EarlierWork[] | undefined;
  readonly rounds: readonly Round[];
  /** The operator's note, by the number of the outcome. */
  readonly waived: Readonly<Record<number, string>>;
  readonly generation: number;
  /** When this generation began. */
  readonly openedAt: number;
  readonly closed: boolean;
  /** A repair set part of its record aside. */
  readonly damaged: boolean;
  readonly status: Status;
  /** The revision at which it was last reopened, or queued after a stop. */
  readonly liveSince: number;
  /** The approval of the plan. */
  readonly approval: ApprovalState | undefined;
  readonly approvalsAsked: number;
  readonly revisions: number;
  /** The strategy's question. */
  readonly open: OpenCall | undefined;
  readonly answers: readonly Answer[];
  /** Why the strategy is not to be asked again: it or its question failed, or its plan's approval lapsed. */
  readonly halt: Reason | undefined;
  /** See `Wait.failures`. A reply to its planner or to a worker starts the count again. */
  readonly failures: number;
  readonly steps: readonly Step[];
  /** Why it gets one attempt at a time. */
  readonly oneAttemptOnly: string | undefined;
  /** The step whose verdict covered the whole task. */
  readonly finalStep: number | undefined;
  readonly filesChanged: readonly string[];
  readonly writes: Writes;
  /** The checks that the operator has let run unconfined. */
  readonly checksAllowed: readonly string[];
  readonly services: readonly StartedService[];
  /** The packages that have worked on it. */
  readonly releases: readonly string[];
  readonly spent: Spent;
  /** What it has spent since the operator last granted the budget. */
  readonly used: Spent;
}

export const nothingSpent: Spent = { modelCalls: 0, workingMs: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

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
    original: undefined,
    clarifications: [],
    relayed: [],
    plannedWith: 0,
    sentBack: undefined,
    earlier: undefined,
    rounds: [],
    waived: {},
    generation: 1,
    openedAt: 0,
    closed: false,
    damaged: false,
    status: { name: "queued" },
    liveSince: 0,
    approval: undefined,
    approvalsAsked: 0,
    revisions: 0,
    open: undefined,
    answers: [],
    halt: undefined,
    failures: 0,
    steps: [],
    oneAttemptOnly: undefined,
    finalStep: undefined,
    filesChanged: [],
    writes: noWrites,
    checksAllowed: [],
    services: [],
    releases: [],
    spent: nothingSpent,
    used: nothingSpent,
  };
}

export function pendingStep(plan: PlannedStep, number: number): Step {
  return {
    number,
    attempt: undefined,
    plan,
    prefixes: prefixesOf(plan),
    tier: plan.tier,
    escalated: false,
    phase: { name: "pending" },
    open: undefined,
    approval: undefined,
    denied: false,
    activeSince: 0,
    model: undefined,
    servedBy: undefined,
    startedAt: 0,
    hasHistory: false,
    context: undefined,
    passedSteps: [],
    told: 0,
    freeRequests: 0,
    record: [],
    seen: [],
    recordLength: 0,
    rounds: [],
    report: undefined,
    verdicts: [],
    rejected: [],
    reopened: false,
    rechecks: 0,
    override: undefined,
    testsAllowedBy: undefined,
    testsAllowed: undefined,
  };
}

export const isLive = ({ status }: Task): boolean => status.name === "queued" || status.name === "running";
export const isOver = ({ status }: Task): boolean => status.name === "completed" || status.name === "cancelled";
export const isActive = ({ phase: { name }, approval }: Step): boolean =>
  (name === "working" || name === "acting" || name === "judging" || name === "adopting") &&
  approval?.state !== "pending";
export const hasPassed = (step: Step): boolean => step.phase.name === "passed";
/** It has neither passed nor been dropped. */
export const isOutstanding = ({ phase }: Step): boolean => phase.name !== "passed" && phase.name !== "dropped";
export const reasonOf = ({ phase }: Step): Reason | undefined => (phase.name === "blocked" ? phase.reason : undefined);
/** For a blocked step, the phase in which it stopped. */
export const phaseReached = ({ phase }: Step): Phase => (phase.name === "blocked" ? phase.before : phase);
export const whyHalted = ({ status }: Task): Reason | undefined => ("reason" in status ? status.reason : undefined);

export const hasAttempts = ({ steps }: Task): boolean => steps.at(-1)?.attempt !== undefined;
/** The steps without the attempts at them. */
export const planOf = (task: Task): readonly Step[] =>
  hasAttempts(task) ? task.steps.filter(({ attempt }) => !attempt) : task.steps;
/** For an attempt, the number of its step. */
export const numberInPlan = ({ number, attempt }: Step): number => attempt?.of ?? number;
/** As messages call it, such as "step 2" or "Attempt 1". */
export const nameOf = ({ number, attempt }: Step, isFirstWord = false): string =>
  attempt ? `${isFirstWord ? "A" : "a"}ttempt ${attempt.number}` : `${isFirstWord ? "S" : "s"}tep ${number}`;

export const passedSteps = (task: Task, only?: readonly number[]): Evidence["passedSteps"] =>
  planOf(task)
    .filter((step) => hasPassed(step) && (only?.includes(step.number) ?? true))
    .map((step) => ({ step: step.number, task: step.plan.task, report: step.report ?? "" }));

/** The clarifications that are the operator's own words. */
export const ownClarifications = ({ clarifications, relayed }: Task): string[] =>
  clarifications.filter((_, position) => !relayed.includes(position));

export const authorityEndsAt = ({ entry, openedAt }: Task): number =>
  openedAt + (entry.authority.lifetimeMs ?? Number.POSITIVE_INFINITY);

export function pendingApprovals(task: Task): Approval[] {
  if (task.approvalsAsked === 0 || isOver(task) || task.damaged) return [];
  return [task, ...task.steps].flatMap(({ approval }) => (approval?.state === "pending" ? approval.request : []));
}

/** The text of the outcomes with these numbers, or of all, less those that are waived. */
export const requiredOutcomes = ({ entry, waived }: Task, numbers?: readonly number[]): string[] =>
  entry.outcomes.filter((_, index) => !(index + 1 in waived) && (numbers?.includes(index + 1) ?? true));
