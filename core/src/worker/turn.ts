import { failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import type { ToolSpec } from "../contract/model.js";
import type { Clock } from "../contract/plugin.js";
import { bounds } from "../task/rules.js";
import type { Step, Task } from "../task/state.js";
import { type CallOptions, type Model, reasonForFailure } from "./model.js";
import { openingBrief, systemText } from "./prompt.js";

export interface TurnSetting {
  readonly tools: readonly ToolSpec[];
  readonly clock: Clock;
  /** The wait before the first retry. It doubles each time. */
  readonly retryDelayMs: number;
}

/** One request of a step's worker. A failure never leads to another model. */
export async function takeTurn(
  task: Task,
  step: Step,
  model: Model,
  { tools, clock, retryDelayMs }: TurnSetting,
  options: CallOptions,
): Promise<Result> {
  const { failures, retryAt } = step.phase.name === "thinking" ? step.phase : { failures: 0, retryAt: 0 };
  const waitMs = Math.min(retryAt - clock.now(), bounds.retryAfterMs);
  if (waitMs > 0) await clock.sleep(waitMs, options.signal);
  const started = clock.now();
  try {
    const messages = [{ role: "user", text: openingBrief(task, step) } as const, ...step.messages];
    const reply = await model.complete({ system: systemText(step), messages, tools }, options);
    return { type: "model_replied", step: step.number, ms: clock.now() - started, ...reply };
  } catch (thrown) {
    options.signal.throwIfAborted();
    const now = clock.now();
    const failed = { type: "model_failed", step: step.number, ms: now - started } as const;
    const reason = reasonForFailure(thrown, step.tier, model);
    const gaveUp = (why: string) => ({ ...failed, reason: { ...reason, message: `${reason.message} (${why})` } });
    const { transient, retryAfterMs = 0 } = failureOf(thrown);
    if (!transient) return { ...failed, reason };
    if (failures >= bounds.modelRetries) return gaveUp(`tried ${failures + 1} times`);
    if (retryAfterMs > bounds.retryAfterMs) return gaveUp(`the server asks for a wait of ${retryAfterMs / 1000} s`);
    // Jitter keeps the tasks that one outage hit from all coming back at once.
    const backoffMs = retryDelayMs * 2 ** failures * (1 + Math.random() / 4);
    return { ...failed, reason, retryAt: now + Math.ceil(Math.max(backoffMs, retryAfterMs)) };
  }
}
