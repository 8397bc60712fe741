import type { TaskEvent } from "./events.js";
import type { Amendment, TaskInput } from "./submission.js";
import type { PlannedStep, TaskStatus } from "./task.js";
import type { Judged, Spent, TaskDetail, TaskSummary } from "./task-views.js";
import type { Diff } from "./workspace.js";

export interface Clarification {
  readonly text: string;
  /**
   * Who passes it on, where a model or anybody but the operator chose it. Workers and judges get it all the same, but it
   * allows no change to the tests, and follows up no cancelled task.
   */
  readonly origin?: string | undefined;
}

/** Something of a task's that a service holds back until the operator allows it, with the command `next`. */
export interface Hold {
  readonly task: string;
  readonly title: string;
  readonly why: string;
  readonly next: string;
  /** Set if it is the push of this commit, which the operator can approve. */
  readonly commit?: string | undefined;
}

/** What one role spent on one model in one UTC day. */
export interface DayUsage extends Omit<Spent, "modelCalls" | "workingMs"> {
  readonly day: string;
  /** A tier, `dispatcher`, `judge`, or the id of a service. */
  readonly role: string;
  readonly model: string;
  readonly calls: number;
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
    /** By whole id. A task refuses the order if it now has another status, but for queued and running. */
    readonly ifStatus?: Readonly<Record<string, TaskStatus>> | undefined;
    /** For a close. */
    readonly note?: string | undefined;
  }): Promise<OrderedMany>;
  /** Takes a task off the book, and cancels it if it is unfinished. */
  close(input: Order<{ readonly note?: string | undefined }>): Promise<TaskDetail>;
  /** Starts a task afresh, with `text` as a clarification. Older approvals and results no longer count. */
  reopen(input: Order<{ readonly text?: string | undefined }>): Promise<TaskDetail>;
  /**
   * What the task, or one step or attempt, has changed. Secrets are masked. With `summary`, the patch is left empty.
   * Without `all`, what the setup installed and the checks' output are only named.
   */
  diff(
    input: ById<Part & { readonly summary?: boolean | undefined; readonly all?: boolean | undefined }>,
  ): Promise<Diff>;
  /**
   * Takes that change back, and cancels the task if it is unfinished. With `redo`, it takes back the latest undo
   * instead. With `dryRun`, it only says what it would do. It leaves the files and folders in `keep` as they are.
   */
  undo(
    input: Order<{
      readonly step?: number | undefined;
      readonly redo?: boolean | undefined;
      readonly dryRun?: boolean | undefined;
      /** From the workspace. */
      readonly keep?: readonly string[] | undefined;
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
