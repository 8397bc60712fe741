import type { LedgerStore } from "./ledger.js";
import type { Usage } from "./model.js";
import type { DayUsage } from "./operator.js";

/** US dollars a token, by model and by role, for calls that were counted before their model had a price. */
export type Rates = ReadonlyMap<string, { readonly input: number; readonly output: number }>;

export interface OpenMeter {
  /** Counts one model call. `role` is as in `DayUsage`, and `project` is the name of the task's, if it has one. */
  add(role: string, model: string, usage: Usage | undefined, project?: string): void;
  /** What every node has spent in this UTC day, for the daily cap. A null cost is unknown. */
  today(): { readonly day: string; readonly tokens: number; readonly costUsd: number | null };
  /** The last `limit` days on which anything was spent, newest first. */
  days(limit: number): Promise<DayUsage[]>;
  /** Saves what it has not yet saved. */
  close(): Promise<void>;
}

/** Keeps the totals of each day, in streams whose kind is its `id`. No service may write to those but one with that id. */
export interface Meter {
  readonly id: string;
  /** With `capped`, the host calls `today` before each model call, so it must be up to date. */
  open(
    store: LedgerStore,
    options: { readonly capped: boolean; readonly rates?: Rates | undefined },
  ): Promise<OpenMeter>;
}
