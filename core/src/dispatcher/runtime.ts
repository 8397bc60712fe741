import type { Judge } from "../contract/judge.js";
import type { Tier } from "../contract/model.js";
import type { Clock } from "../contract/plugin.js";
import type { Strategy } from "../contract/strategy.js";
import type { Worker } from "../contract/worker.js";
import type { DailyCap } from "../gates/daily-cap.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import type { Toolbox } from "../gates/toolbox.js";
import type { Judges } from "../task/judging/judging.js";
import type { Task } from "../task/state.js";
import type { Models } from "./model.js";
import type { Outages } from "./outages.js";

/** Everything that running a task takes from the host. */
export interface Runtime extends Judges {
  /** Loads the strategy on first use. Undefined when it is not installed. */
  strategy(id: string): Promise<Strategy | undefined>;
  readonly workers: { readonly [Name in Tier]?: Worker };
  /** Takes the place of a judge that has no room for a diff. It is loaded on first use. */
  largeChangeJudge(): Promise<Judge | undefined>;
  readonly models: Models;
  readonly toolbox: Toolbox;
  readonly secrets: Secrets;
  readonly dailyCap: DailyCap;
  readonly outages: Outages;
  readonly clock: Clock;
  /** Core and the packages of that strategy, the workers and the judges, as `name@version`. */
  releases(strategy: string): readonly string[];
  /** Readies the worktree and the tools of a task that this host takes up. A throw blocks the task. */
  prepare(task: Task, signal: AbortSignal): Promise<unknown> | undefined;
  /** What plugins add for a starting step's worker or, given the room for it, for a planner. */
  context(task: Task, plannerBytes?: number): Promise<string | undefined>;
  readonly capacity: number;
  readonly retryDelayMs: number;
  readonly recheckDelayMs: number;
  readonly evidenceBytes: number;
  readonly approvalTimeoutMs: number;
}
