import type { TaskEvent } from "./events.js";
import type { Judgment } from "./judge.js";
import type { Tier } from "./model.js";
import type { TaskInput } from "./submission.js";
import type { Authority, PlannedStep, Reason, Request, StepStatus, TaskStatus } from "./task.js";

export interface StepSummary {
  readonly tier: Tier;
  /** `provider/model` as it was asked for; null until the step has called one. */
  readonly model: string | null;
  readonly status: StepStatus;
}

/** A task in a list. Nothing in it depends on the current time. */
export interface TaskSummary {
  readonly id: string;
  readonly status: TaskStatus;
  /** `next` is the command that moves the task on. */
  readonly reason: (Reason & { readonly next: string }) | null;
  /** The start of the request. */
  readonly title: string;
  readonly workspace: string;
  /** `id@version`. */
  readonly strategy: string;
  readonly createdAt: string;
  readonly steps: readonly StepSummary[];
  readonly approvals: readonly { readonly id: string }[];
}

export interface StepDetail extends StepSummary, PlannedStep {
  readonly servedBy: string | null;
  readonly toolCalls: number;
  readonly report: string | null;
  /** Those of the latest check. */
  readonly verdicts: readonly (Judgment & { readonly judge: string })[];
  /** The operator's note, where the step was accepted over its judges. */
  readonly override: string | null;
}

export interface Spent {
  readonly modelCalls: number;
  readonly workingMs: number;
  /** As far as servers reported them. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null once any reply had no known cost. */
  readonly costUsd: number | null;
}

export interface TaskDetail extends TaskSummary, Request {
  readonly key: string | null;
  readonly authority: Authority;
  readonly steps: readonly StepDetail[];
  /** The final report, once the task is completed. */
  readonly result: string | null;
  readonly filesChanged: readonly string[];
  readonly usage: Spent;
  /** How many events the task has. */
  readonly revision: number;
}

type ById<More = unknown> = { readonly id: string } & More;

/** Everything an operator can ask or order. An order is durable before it is answered. */
export interface Operator {
  /**
   * Validates all before it saves any. A key that is already taken gives its task back. With a random `attempt`,
   * a call whose answer was lost can be made again without doubling its tasks.
   */
  submit(input: { readonly tasks: readonly TaskInput[]; readonly attempt?: string | undefined }): Promise<TaskDetail[]>;
  /** Newest first. */
  list(input: {
    readonly limit?: number | undefined;
    readonly cursor?: string | undefined;
    readonly unfinished?: boolean | undefined;
  }): Promise<{ tasks: TaskSummary[]; next?: string | undefined }>;
  show(input: ById): Promise<TaskDetail>;
  /** The events after the first `from`. If there are none yet, it waits up to `waitMs` for some. */
  events(
    input: ById<{ readonly from?: number | undefined; readonly waitMs?: number | undefined }>,
  ): Promise<{ events: TaskEvent[]; revision: number; status: TaskStatus }>;
  /** Answers once the task is completed, cancelled or blocked, or else after `waitMs`. */
  wait(input: ById<{ readonly waitMs: number }>): Promise<TaskDetail>;
  cancel(input: ById): Promise<TaskDetail>;
  /** Goes on from where the task blocked. */
  retry(input: ById): Promise<TaskDetail>;
  /** Judges the saved evidence again, with no worker call. */
  recheck(input: ById): Promise<TaskDetail>;
  /** Passes a step over its judges. */
  accept(input: ById<{ readonly note: string }>): Promise<TaskDetail>;
  /** Says whether an interrupted command took effect. */
  resolve(input: ById<{ readonly happened: boolean }>): Promise<TaskDetail>;
  /** Adds to the request, and retries a task that this may unblock. */
  clarify(input: ById<{ readonly text: string }>): Promise<TaskDetail>;
  /** Says that a person now waits for the task, or no longer does. A host that is not serving runs only those. */
  attend(input: ById<{ readonly waiting: boolean }>): Promise<TaskDetail>;
  /** `serving` is true when this host runs every task. */
  status(): Promise<{ serving: boolean }>;
  compact(): Promise<{ compacted: boolean }>;
}
