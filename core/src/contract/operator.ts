import type { TaskEvent } from "./events.js";
import type { Brief, CheckResult, Evidence, Judgment, Verdict } from "./judge.js";
import type { Tier } from "./model.js";
import type { Amendment, TaskInput } from "./submission.js";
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
import type { Diff } from "./workspace.js";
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

export interface Clarification {
  readonly text: string;
  /**
   * Who passes it on, where a model or anybody but the operator chose it. Workers and judges get it all the same, but it
   * allows no change to the tests, and follows up no cancelled task.
   */
  readonly origin?: string | undefined;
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

/** Something of a task's that a service holds back until the operator allows it, with the command `next`. */
export interface Hold {
  readonly task: string;
  readonly title: string;
  readonly why: string;
  readonly next: string;
}

/** What one role spent on one model in one UTC day. */
export interface DayUsage {
  readonly day: string;
  /** A tier, `dispatcher`, `judge`, or the id of a service. */
  readonly role: string;
  readonly model: string;
  readonly calls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null when any call's cost is unknown. */
  readonly costUsd: number | null;
  /** Present when any call's counts are estimates. */
  readonly estimated?: true;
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

/** `files` and `refs` say what the undo does to the workspace. */
export interface Undone extends Omit<Diff, "patch"> {
  readonly task: TaskDetail;
}

/** `files` says what the merge does to the checkout, by their paths from its root. */
export interface Applied extends Pick<Diff, "files" | "notes"> {
  readonly task: TaskDetail;
}

export interface OrderedMany {
  /** The tasks that took the order. */
  readonly done: readonly string[];
  readonly refused: readonly { readonly id: string; readonly code: string; readonly message: string }[];
}

export interface TaskPage {
  tasks: TaskSummary[];
  /** The `cursor` of the next page, with the same filters. Absent on the last. */
  next?: string | undefined;
}

/** Which tool calls keep their `output`, most of a task's bytes. The others have it empty, and no images. */
export type Outputs = "all" | "failed" | "none";

type Part = { readonly step?: number | undefined; readonly attempt?: number | undefined };
type ById<More = unknown> = { readonly id: string } & More;

/**
 * With `ifRevision`, an order fails with `task_changed` unless that is still the task's. Work that has gone on with no
 * stop since then does not hold up a cancel, an undo, or the accepting of an attempt that took no part in it.
 */
type Order<More = unknown> = ById<{ readonly ifRevision?: number | undefined } & More>;

/** Everything an operator can ask or order. An order is durable before it is answered. An id may be a unique prefix. */
export interface Operator {
  /**
   * Validates all before it saves any. A key that is already taken gives its task back, and so does a new key
   * for a request that is already blocked. With a random `attempt`,
   * a call whose answer was lost can be made again without doubling its tasks.
   */
  submit(input: {
    readonly tasks: readonly TaskInput[];
    readonly attempt?: string | undefined;
    readonly origin?: string | undefined;
    /** With an `origin`: the operator wrote these words, and no model or stranger did. */
    readonly verbatim?: boolean | undefined;
    /** The full id of the commit that the tasks' worktrees start from, in place of the checkout's. */
    readonly base?: string | undefined;
  }): Promise<TaskDetail[]>;
  /** Newest first. A task must pass every filter that is given. */
  list(input: {
    readonly limit?: number | undefined;
    readonly cursor?: string | undefined;
    readonly unfinished?: boolean | undefined;
    /** Each word must occur in the task's request or reports, in any letter case. The start of its id will do too. */
    readonly search?: string | undefined;
    readonly status?: TaskStatus | readonly TaskStatus[] | undefined;
    readonly project?: string | undefined;
    /** When it was submitted: an ISO time, or a UTC day. Both ends count. */
    readonly since?: string | undefined;
    readonly until?: string | undefined;
  }): Promise<TaskPage>;
  show(input: ById): Promise<TaskDetail>;
  /**
   * The events after the first `from`. If there are none yet, it waits up to `waitMs` for some. `revision` is the next
   * `from`. An answer ends at `limit` events or about 8 MiB, and says if there is `more`.
   */
  events(
    input: ById<{
      readonly from?: number | undefined;
      readonly limit?: number | undefined;
      readonly waitMs?: number | undefined;
      readonly outputs?: Outputs | undefined;
    }>,
  ): Promise<{ events: TaskEvent[]; revision: number; status: TaskStatus; more?: true }>;
  /** The latest 20 verdicts on the task, or on one step or attempt, oldest first. */
  evidence(input: ById<Part>): Promise<Judged[]>;
  /** Answers once the task is neither queued nor running, or else after `waitMs`. */
  wait(input: ById<{ readonly waitMs: number }>): Promise<TaskDetail>;
  cancel(input: Order): Promise<TaskDetail>;
  /** Goes on from where the task blocked. */
  retry(input: Order): Promise<TaskDetail>;
  /** Judges the saved evidence again, with no worker call. */
  recheck(input: Order): Promise<TaskDetail>;
  /** Passes a step over its judges, or else an attempt, which is then adopted. Of several, name one. */
  accept(input: Order<{ readonly note: string; readonly attempt?: number | undefined }>): Promise<TaskDetail>;
  /** Says whether an interrupted command took effect. */
  resolve(input: Order<{ readonly happened: boolean }>): Promise<TaskDetail>;
  /** Adds to the request, and retries a task that this may unblock. */
  clarify(input: Order<Clarification>): Promise<TaskDetail>;
  /** Clarifies an unfinished task. A finished one goes on from its earlier work, with `text` as the follow-up. */
  continue(input: Order<Clarification>): Promise<TaskDetail>;
  /** Replaces checks, grants or budget. A blocked task is queued again, and a completed one with new checks judged again. */
  amend(input: Order<Amendment>): Promise<TaskDetail>;
  /** `id` is an approval's. */
  approve(input: ById): Promise<TaskDetail>;
  deny(input: ById<{ readonly note?: string | undefined }>): Promise<TaskDetail>;
  waive(input: Order<{ readonly outcome: number; readonly note: string }>): Promise<TaskDetail>;
  /** Replaces a plan of which no step has started. */
  editPlan(input: Order<{ readonly steps: readonly PlannedStep[] }>): Promise<TaskDetail>;
  /** Drops a plan of which no step has started. The strategy plans again, with the note as a clarification. */
  replan(input: Order<{ readonly note: string }>): Promise<TaskDetail>;
  /**
   * Gives one order to the tasks in `ids`, or to `all`: every blocked task for a retry, every unfinished one for a
   * cancel, every finished one for a close. `code` picks instead the tasks that have stopped for that reason. One
   * task's refusal does not stop the others.
   */
  orderMany(input: {
    readonly order: "retry" | "cancel" | "close";
    readonly ids?: readonly string[] | undefined;
    readonly all?: boolean | undefined;
    readonly code?: string | undefined;
    /** For a close. */
    readonly note?: string | undefined;
  }): Promise<OrderedMany>;
  /** Takes a task off the book, and cancels it if it is unfinished. */
  close(input: Order<{ readonly note?: string | undefined }>): Promise<TaskDetail>;
  /** Starts a task afresh, with `text` as a clarification. Older approvals and results no longer count. */
  reopen(input: Order<{ readonly text?: string | undefined }>): Promise<TaskDetail>;
  /** What the task, or one step or attempt, has changed. Secrets are masked. With `summary`, the patch is left empty. */
  diff(input: ById<Part & { readonly summary?: boolean | undefined }>): Promise<Diff>;
  /**
   * Takes that change back, and cancels the task if it is unfinished. With `redo`, it takes back the latest undo
   * instead. With `dryRun`, it only says what it would do.
   */
  undo(
    input: Order<{
      readonly step?: number | undefined;
      readonly redo?: boolean | undefined;
      readonly dryRun?: boolean | undefined;
    }>,
  ): Promise<Undone>;
  /** Merges a completed task's worktree into the checkout, and removes it. On a conflict it changes nothing. */
  apply(input: Order): Promise<Applied>;
  /** What services hold back for the operator. These are no approvals: each names its own command. */
  holds(): Promise<Hold[]>;
  /** The last `days` days on which anything was spent, newest first. */
  usage(input: { readonly days?: number | undefined }): Promise<DayUsage[]>;
  /** Calls a plugin's service by its id. */
  callService(input: ById<{ readonly name: string; readonly input?: unknown }>): Promise<{ result: unknown }>;
  /** Says that a person now waits for the task, or no longer does. A host that is not serving runs only those. */
  attend(input: ById<{ readonly waiting: boolean }>): Promise<TaskDetail>;
  /** `serving` is true when this host runs every task. `noSandbox` says why commands cannot be confined. */
  status(): Promise<{ serving: boolean; noSandbox?: string | undefined }>;
  compact(): Promise<{ compacted: boolean }>;
}
