import { codedError, failureOf } from "../contract/errors.js";
import type { ModelReply } from "../contract/model.js";
import type { Postponed, ProviderWatch } from "../contract/outage.js";
import type { Clock } from "../contract/plugin.js";
import type { Wait } from "../contract/task.js";
import { bounds } from "../task/rules.js";
import type { Task } from "../task/state.js";
import type { CallOptions } from "./model.js";

/** The first wait after a request's quick retries, in units of `dispatcher.retryDelay`. */
const firstWait = 30;
const longestRetryAfterMs = 86_400_000;

export const postponementOf = (thrown: unknown): Postponed | undefined => Object(thrown).postponed;

/** Decides how long a task waits for a provider. A serving host has a plugin that watches their health. */
export class Outages {
  /** Set by the dispatcher. */
  wakeTasks = async (): Promise<void> => {};
  /** Set once the ledger is open. */
  hasOtherNodes = false;
  #watch: ProviderWatch | undefined;
  readonly #clock: Clock;
  readonly #retryDelayMs: number;

  constructor(clock: Clock, retryDelayMs: number) {
    this.#clock = clock;
    this.#retryDelayMs = retryDelayMs;
  }

  use(watch: ProviderWatch) {
    this.#watch = watch;
    return { wakeTasks: () => this.wakeTasks() };
  }

  isDown(model = ""): boolean {
    return this.#watch?.isDown(model) ?? false;
  }

  call(model: string, options: CallOptions, send: () => Promise<ModelReply>): Promise<ModelReply> {
    if (!this.#watch) return send();
    const { interactive, signal, onSleep } = options;
    const sleep = (ms: number) => {
      const sleeping = this.#clock.sleep(ms, signal);
      onSleep?.(ms, sleeping);
      return sleeping;
    };
    return this.#watch.call({ model, interactive, signal, send, sleep }).then((outcome) => {
      if (!("cause" in outcome)) return outcome;
      throw Object.assign(codedError("http_status", outcome.message), { postponed: outcome });
    });
  }

  /** Undefined if waiting would not help, or if the task's own requests have failed too often: they may be the cause. */
  waitAfter(thrown: unknown, model: string, task: Task, isRetry = false): Wait | undefined {
    const [since, postponed] = [this.#clock.now(), postponementOf(thrown)];
    const failures = task.failures + Number(isRetry || (postponed?.wasSent ?? true));
    if (failures > bounds.rechecks) return undefined;
    if (postponed) return { cause: postponed.cause, since, until: postponed.until, model, failures };
    const { transient, outOfQuota, retryAfterMs = 0 } = failureOf(thrown);
    if (!transient && !outOfQuota) return undefined;
    // Where nothing serves, the next host that does can start on it at once.
    const delayMs = this.#watch || this.hasOtherNodes ? this.#retryDelayMs * firstWait * 2 ** task.failures : 0;
    const until = since + Math.ceil(Math.max(delayMs, Math.min(retryAfterMs, longestRetryAfterMs)));
    return { cause: "failure", since, until, model, failures };
  }
}
