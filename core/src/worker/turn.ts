import { codedError, failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import type { ToolSpec } from "../contract/model.js";
import type { Clock } from "../contract/plugin.js";
import { clip } from "../task/clip.js";
import { isWorthEasing, summaryLength } from "../task/context.js";
import { bounds } from "../task/rules.js";
import type { Step, Task } from "../task/state.js";
import { ask, type CallOptions, type Model, reasonForFailure } from "./model.js";
import { openingBrief, systemText } from "./prompt.js";
import { summaryQuestion } from "./summary-prompt.js";

export interface TurnSetting {
  readonly tools: readonly ToolSpec[];
  readonly clock: Clock;
  /** The wait before the first retry. It doubles each time. */
  readonly retryDelayMs: number;
  /** The share of the input limit at which context maintenance starts. */
  readonly maintainAt: number;
}

export const inputLimit = (step: Step, model: Model): number =>
  Math.min(model.maxInputBytes, step.room.window ?? model.maxInputBytes);

/** One request of a step's worker. A failure never leads to another model. */
export async function takeTurn(
  task: Task,
  step: Step,
  model: Model,
  { tools, clock, retryDelayMs, maintainAt }: TurnSetting,
  options: CallOptions,
): Promise<Result> {
  const { failures, retryAt } = step.phase.name === "thinking" ? step.phase : { failures: 0, retryAt: 0 };
  const waitMs = Math.min(retryAt - clock.now(), bounds.retryAfterMs);
  if (waitMs > 0) await clock.sleep(waitMs, options.signal);
  const started = clock.now();
  const { room, number } = step;
  const limit = inputLimit(step, model);
  let bytes = 0;
  const measured = (size: number) => {
    bytes = size;
    const isDue = size > limit * maintainAt && room.passes === 0 && isWorthEasing(step, limit);
    if (isDue) throw codedError("input_too_large", "The context is due for maintenance.");
  };
  try {
    if (room.summarise !== undefined) {
      const { text, usage } = await ask(model, summaryQuestion(step, room.summarise, limit), options);
      return {
        type: "summarised",
        step: number,
        ms: clock.now() - started,
        text: clip(text, summaryLength(limit)),
        usage,
      };
    }
    const messages = [{ role: "user", text: openingBrief(task, step) } as const, ...step.messages];
    const reply = await model.complete({ system: systemText(step), messages, tools }, { measured, ...options });
    return { type: "model_replied", step: number, ms: clock.now() - started, ...reply };
  } catch (thrown) {
    options.signal.throwIfAborted();
    const now = clock.now();
    const { code, transient, retryAfterMs = 0 } = failureOf(thrown);
    const sent = code === "context_exceeded";
    const mayEase = sent ? !room.overflowed : code === "input_too_large" && room.passes < 2;
    if (mayEase && bytes > 0 && step.messages.some((turn) => !turn.lasting)) {
      return { type: "context_full", step: number, ms: 0, bytes, limit: sent ? Math.floor(bytes * 0.9) : limit, sent };
    }
    const failed = { type: "model_failed", step: step.number, ms: now - started } as const;
    const reason = reasonForFailure(thrown, step.tier, model);
    const gaveUp = (why: string) => ({ ...failed, reason: { ...reason, message: `${reason.message} (${why})` } });
    if (!transient) return { ...failed, reason };
    if (failures >= bounds.modelRetries) return gaveUp(`tried ${failures + 1} times`);
    if (retryAfterMs > bounds.retryAfterMs) return gaveUp(`the server asks for a wait of ${retryAfterMs / 1000} s`);
    // Jitter keeps the tasks that one outage hit from all coming back at once.
    const backoffMs = retryDelayMs * 2 ** failures * (1 + Math.random() / 4);
    return { ...failed, reason, retryAt: now + Math.ceil(Math.max(backoffMs, retryAfterMs)) };
  }
}
