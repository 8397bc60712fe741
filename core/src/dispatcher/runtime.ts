import type { Clock } from "../contract/plugin.js";
import type { Strategy } from "../contract/strategy.js";
import type { Authority, TaskView } from "../contract/task.js";
import type { Bench } from "../task/judging.js";
import type { Models } from "../worker/model.js";
import type { Secrets } from "../worker/secrets.js";
import type { Toolbox } from "../worker/toolbox.js";
import type { Meter } from "./meter.js";

/** Everything that running a task takes from the host. */
export interface Runtime extends Bench {
  /** Loads the strategy on first use. Undefined when it is not installed. */
  strategy(id: string): Promise<Strategy | undefined>;
  readonly models: Models;
  readonly toolbox: Toolbox;
  readonly secrets: Secrets;
  readonly meter: Meter;
  readonly clock: Clock;
  /** Readies the worktree and the tools of a task that a worker takes up. A throw blocks the task. */
  prepare?(authority: Authority, signal: AbortSignal): Promise<unknown> | undefined;
  /** What plugins add to a starting step's system text. */
  workerContext(task: TaskView, authority: Authority): string | undefined;
  readonly capacity: number;
  readonly retryDelayMs: number;
  readonly recheckDelayMs: number;
  readonly evidenceBytes: number;
  readonly approvalTimeoutMs: number;
  readonly maintainAt: number;
}
