import type { ChangeEvidence, Judgment, RecordedCall, Verdict } from "./judge.js";
import type { PlannedStep, Reason, Request } from "./task.js";
import type { Spent } from "./task-views.js";

export type Asked = Pick<Request, "task" | "outcomes">;

/** A worker's turn at the first of the steps, as the host would have recorded it. */
export interface Work extends Asked {
  readonly steps: readonly Pick<PlannedStep, "task" | "evidence" | "outcomes">[];
  readonly calls: readonly Omit<RecordedCall, "step">[];
  readonly report: string;
  /** What the host's snapshots would have shown. There are no files, so no judge can read or fork them. */
  readonly change?: Pick<ChangeEvidence, "files" | "diff"> | undefined;
}

/** Either `result` or `failure` is set. */
export interface Rehearsed<Result> {
  readonly result: Result | undefined;
  readonly failure: Reason | undefined;
  readonly spent: Spent;
}

export interface Judged {
  readonly verdict: Verdict;
  readonly verdicts: readonly (Judgment & { readonly judge: string })[];
}

/** The home's planner and judges, asked as a task would ask them. No ledger is opened, and no tool or check runs. */
export interface Rehearsal {
  /** How many steps the config lets run at once. */
  readonly capacity: number;
  /** That strategy's planner, or else the home's usual one. Throws if there is none. */
  planner(strategy?: string): Promise<{
    readonly model: string;
    /** `id@version`. */
    readonly strategy: string;
    plan(asked: Asked): Promise<Rehearsed<PlannedStep[]>>;
  }>;
  /** That judge alone, or else the configured ones. */
  judges(only?: string): Promise<{ readonly ids: readonly string[]; judge(work: Work): Promise<Rehearsed<Judged>> }>;
}
