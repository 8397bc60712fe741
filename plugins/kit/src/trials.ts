import type { Caps, CommandContext, Operator, PlannedStep, Role, Tier, Worktrees } from "@docket-agent/core";
import type { Asked, Judged, Rehearsed, Work } from "@docket-agent/core/testing";

export type { Rehearsed, Work };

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

/** Models for the tiers, as `provider/model`. One that a role of the config has keeps that role's settings. */
export type TierModels = { readonly [Name in Tier]?: string | undefined };

export interface SeparateHost {
  /** A folder for its ledger and snapshots. Tasks are run in it once; opening it again is for reading and cancelling. */
  readonly home: string;
  readonly models?: TierModels | undefined;
  /** Files and folders that its tasks cannot read, beside the real home. */
  readonly hidden?: readonly string[] | undefined;
  /** No task's budget is above these. */
  readonly caps?: Caps | undefined;
  /** In place of this process's environment. */
  readonly env?: NodeJS.ProcessEnv | undefined;
  /** Its tasks' changes need no diff and no undo. */
  readonly withoutSnapshots?: boolean | undefined;
}

/**
 * Hosts for trying tasks out, with the home's config and plugins and a ledger of their own. A plugin that has a
 * service or a tool server is off, unless it taps a hook. No command is granted leave to run outside the sandbox. What
 * they spend counts towards the home's day.
 */
export interface SeparateHosts {
  readonly worktrees: Pick<Worktrees, "open" | "environment">;
  /** The settings of each role with those models in place. Throws if the strategy or a provider is unknown. */
  roles(strategy: string, models: TierModels): { readonly [Name in Role]?: { readonly model?: string | undefined } };
  /** The innermost project that holds a folder. A task that names it gets its setup, services, grants and budget. */
  projectAt(folder: string):
    | {
        readonly name: string;
        readonly path: string;
        readonly setup?: string | undefined;
        readonly checks: readonly string[];
        readonly hiddenChecks: readonly string[];
      }
    | undefined;
  isDaySpent(): Promise<boolean>;
  /** Throws if there is no sandbox. Only attended tasks run. */
  withHost<T>(host: SeparateHost, use: (operator: Operator) => Promise<T>): Promise<T>;
}

/** What the `docket` command adds to a command's context, for trying models out away from the home's ledger. */
export interface TrialContext extends CommandContext {
  withRehearsal<T>(use: (rehearsal: Rehearsal) => Promise<T>): Promise<T>;
  /** `interrupted` is as for `withWorkers`. */
  withSeparateHosts<T>(use: (hosts: SeparateHosts, interrupted: Promise<number>) => Promise<T>): Promise<T>;
}
