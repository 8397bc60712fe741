import type { Brief, CheckResult, Evidence, Judgment, Verdict } from "./judge.js";
import type { Tier } from "./model.js";
import type {
  Approval,
  AttemptStatus,
  Authority,
  PlannedStep,
  Reason,
  Request,
  StepStatus,
  TaskStatus,
} from "./task.js";
import type { WorktreeChanges } from "./worktree.js";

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
  /** Set when the workspace is in a worktree of the task's own: the folder that the operator named. */
  readonly worktreeOf?: string | undefined;
  /** The project whose settings it got. */
  readonly project?: string | undefined;
  /** `id@version`. */
  readonly strategy: string;
  readonly createdAt: string;
  readonly steps: readonly StepSummary[];
  /** The pending ones. Only `show` has the action, which must be read whole before it is approved. */
  readonly approvals: readonly Pick<Approval, "id" | "subject" | "step" | "attempt" | "tool" | "why" | "expiresAt">[];
  readonly origin?: string | undefined;
  /** The operator has closed it. */
  readonly closed?: true | undefined;
}

export interface StepDetail extends StepSummary, PlannedStep {
  readonly servedBy: string | null;
  readonly toolCalls: number;
  readonly report: string | null;
  /** Those from the last time that it was judged. */
  readonly verdicts: readonly (Judgment & { readonly judge: string })[];
  /** The operator's note, where the step was accepted over its judges. */
  readonly override: string | null;
  /** Present when it passed only with its changes to the checks. */
  readonly testsAllowedBy?: "request" | "operator" | undefined;
}

/** One try at a step, in a fork of the workspace. */
export interface AttemptDetail extends Omit<StepDetail, keyof PlannedStep | "status">, Pick<StepDetail, "tier"> {
  /** From 1, across the task's steps. */
  readonly number: number;
  readonly step: number;
  /** What its events and approvals have as their `step`. */
  readonly stepInEvents: number;
  readonly status: AttemptStatus;
  readonly blockedBy?: Reason | undefined;
  /** In its fork. */
  readonly filesChanged: readonly string[];
  readonly usage: Spent;
}

/** One verdict, and what its judge was given. */
export interface Judged extends Pick<Judgment, "verdict" | "reason"> {
  /** The number of its event, from 1. */
  readonly revision: number;
  readonly judge: string;
  readonly attempt?: number | undefined;
  readonly brief: Brief;
  readonly evidence: Evidence;
}

export interface Spent {
  readonly modelCalls: number;
  readonly workingMs: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null once any reply had no known cost. */
  readonly costUsd: number | null;
  /** Present once a server has left its counts out, so that the host estimated them. */
  readonly estimated?: true;
}

/** What the latest verdicts of one round prove. A follow-up or a fresh start begins a round. */
export interface Proof {
  /** `step` is set for a step's own check. */
  readonly checks: readonly (Omit<CheckResult, "now" | "hidden" | "output"> & {
    readonly step?: number | undefined;
    readonly now: CheckResult["now"] | "not_run";
  })[];
  readonly hiddenChecks: readonly (CheckResult["now"] | "not_run")[];
  /** Absent where no judge compared them. The checks pass only with the changes in `restsOn`. */
  readonly tests?:
    | {
        readonly changed: readonly string[];
        readonly restsOn: readonly string[];
        readonly allowedBy?: "request" | "operator" | undefined;
        /** The words of the request that allow them. */
        readonly quote?: string | undefined;
      }
    | undefined;
  readonly verdicts: readonly {
    readonly step: number;
    readonly judge: string;
    readonly verdict: Verdict;
    readonly model?: string | undefined;
    /** The judge for which the change was too large. */
    readonly insteadOf?: string | undefined;
  }[];
  /** The steps that the operator accepted over their judges. */
  readonly overrides: readonly { readonly step: number; readonly note: string }[];
  /** A step has gone on since its verdicts, so they may be about other files. */
  readonly isOutdated?: true | undefined;
}

/** What is proved of a task's whole change. It can be published, since it says of a hidden check only how that ended. */
export interface Receipt extends Proof {
  /** The number of the present round, where there are `earlier` ones. */
  readonly round?: number | undefined;
  /** The completed rounds whose work stands. The present round's judges took that work as given. */
  readonly earlier?: readonly (Proof & { readonly round: number; readonly report: string | null })[] | undefined;
  readonly waivers?: readonly { readonly outcome: string; readonly note: string }[] | undefined;
  readonly usage: Spent;
}

export interface OutcomeState {
  readonly text: string;
  /** `confirmed` by a judge, or `accepted` by the operator over one. Neither before the task is completed. */
  readonly state: "open" | "confirmed" | "accepted" | "waived";
  /** The steps that serve it. */
  readonly steps: readonly number[];
  /** What the judges said of those steps, or the operator's note. */
  readonly evidence: readonly string[];
}

/** The operations that change a task. `redo` is `undo` with that flag. */
export type OrderName =
  | "approve"
  | "deny"
  | "retry"
  | "recheck"
  | "accept"
  | "resolve"
  | "clarify"
  | "continue"
  | "amend"
  | "waive"
  | "editPlan"
  | "replan"
  | "apply"
  | "undo"
  | "redo"
  | "reopen"
  | "cancel"
  | "close";

export interface TaskDetail extends TaskSummary, Request {
  readonly key: string | null;
  readonly hiddenChecks?: readonly string[] | undefined;
  readonly authority: Authority;
  readonly generation: number;
  readonly book: readonly OutcomeState[];
  readonly approvals: readonly Approval[];
  /** The orders that the host would take now, less those that would change nothing. Bad input or a conflict can still refuse one. */
  readonly orders: readonly OrderName[];
  readonly steps: readonly StepDetail[];
  /** Absent for none. */
  readonly attempts?: readonly AttemptDetail[] | undefined;
  /** Why the task gets one attempt at a time, where its strategy wanted more. */
  readonly oneAttemptOnly?: string | undefined;
  /** The final report, once the task is completed. */
  readonly result: string | null;
  readonly filesChanged: readonly string[];
  /** Other tasks whose unfinished changes were in the workspace when this one wrote there. Absent for none. */
  readonly ranOn?: readonly string[] | undefined;
  /** What the operator has undone, and not taken back: steps by number, or `all`. Absent for nothing. */
  readonly undone?: readonly (number | "all")[] | undefined;
  /** The latest merge of its worktree into the checkout, by the checkout's commits. Absent once it is reopened. */
  readonly applied?: { readonly from: string; readonly to: string; readonly finished: boolean } | undefined;
  /** For a task in a worktree, and only from `show`. */
  readonly changes?: WorktreeChanges | undefined;
  readonly usage: Spent;
  /** Absent until a step has been judged. */
  readonly receipt?: Receipt | undefined;
  /** The packages that have worked on it, as `name@version`. Absent until one has. */
  readonly releases?: readonly string[] | undefined;
  /** How many events the task has. */
  readonly revision: number;
}
