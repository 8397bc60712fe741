import { codedError, failureOf } from "../contract/errors.js";
import type { Result } from "../contract/events.js";
import type { ToolSpec } from "../contract/model.js";
import type { Clock } from "../contract/plugin.js";
import { isWorthEasing } from "../task/context.js";
import { bounds } from "../task/rules.js";
import type { Step, Task } from "../task/state.js";
import { ask, type CallOptions, type Model, reasonForFailure } from "./model.js";
import { nextRequest } from "./request.js";
import { slipIn } from "./slips.js";
import { summaryIn, summaryQuestion } from "./summary-prompt.js";

export interface TurnSetting {
  readonly tools: readonly ToolSpec[];
  readonly clock: Clock;
  /** The wait before the first retry. It doubles each time. */
  readonly retryDelayMs: number;
  /** The share of the input limit at which context maintenance starts. */
  readonly maintainAt: number;
}

const maxPasses = 2;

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
  const canEase = step.messages.some((turn) => !turn.lasting);
  const { request, basis, expected } = nextRequest(task, step, model, tools);
  let bytes = 0;
  const measured = (size: number) => {
    bytes = size;
    // Bytes are a cautious guess at tokens, so the server's own count may show that there is room.
    const hasRoom = model.window !== undefined && expected !== undefined && expected.most < model.window * maintainAt;
    const isDue = size > limit * maintainAt && !hasRoom && room.passes === 0 && isWorthEasing(step, limit);
    const isOver = size > limit && room.passes < maxPasses && canEase;
    if (isDue || isOver) throw codedError("input_too_large", "The context is due for maintenance.");
  };
  try {
    if (room.summarise !== undefined) {
      const reply = await ask(model, summaryQuestion(step, room.summarise, limit), options);
      const text = summaryIn(reply, limit);
      return {
        type: "summarised",
        step: number,
        ms: clock.now() - started,
        text,
        failed: text === "" || undefined,
        usage: reply.usage,
      };
    }
    const reply = await model.complete(request, { measured, expected, ...options });
    const slip = slipIn(reply, tools);
    return { type: "model_replied", step: number, ms: clock.now() - started, ...reply, basis, slip };
  } catch (thrown) {
    options.signal.throwIfAborted();
    const now = clock.now();
    const { code, transient, retryAfterMs = 0 } = failureOf(thrown);
    const sent = code === "context_exceeded";
    const mayEase = sent ? !room.overflowed : code === "input_too_large" && room.passes < maxPasses;
    if (mayEase && bytes > 0 && canEase) {
      // The failed call may have shown the model's real window.
      const fitting = sent ? Math.min(Math.floor(bytes * 0.9), model.maxInputBytes) : limit;
      return { type: "context_full", step: number, ms: 0, bytes, limit: fitting, sent };
    }
    const failed = { type: "model_failed", step: step.number, ms: now - started } as const;
    const reason = reasonForFailure(thrown, step.tier, model);
    const gaveUp = (why: string) => ({ ...failed, reason: { ...reason, message: `${reason.message} (${why})` } });
    if (room.summaryFailed && reason.code === "input_too_large") {
      return gaveUp(`the model wrote no summary of its older turns; raise roles.${step.tier}.maxOutputTokens`);
    }
    if (!transient) return { ...failed, reason };
    if (failures >= bounds.modelRetries) return gaveUp(`tried ${failures + 1} times`);
    if (retryAfterMs > bounds.retryAfterMs) return gaveUp(`the server asks for a wait of ${retryAfterMs / 1000} s`);
    // Jitter keeps the tasks that one outage hit from all coming back at once.
    const backoffMs = retryDelayMs * 2 ** failures * (1 + Math.random() / 4);
    return { ...failed, reason, retryAt: now + Math.ceil(Math.max(backoffMs, retryAfterMs)) };
  }
}
