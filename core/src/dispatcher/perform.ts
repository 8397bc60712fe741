import type { Result } from "../contract/events.js";
import type { Step, Task } from "../task/state.js";
import { ask, type CallOptions, reasonForFailure } from "../worker/model.js";
import { takeTurn } from "../worker/turn.js";
import { askJudge } from "./ask-judge.js";
import type { Call } from "./call.js";
import type { Runtime } from "./runtime.js";

/** Makes a call whose intent is durable. Every failure is a result; it throws only once the signal has fired. */
export async function perform(call: Call, task: Task, runtime: Runtime, options: CallOptions): Promise<Result> {
  const { clock, toolbox, retryDelayMs } = runtime;
  const { authority } = task.entry;
  const started = clock.now();
  switch (call.type) {
    case "ask":
      try {
        const { text, finish, usage, servedBy } = await ask(call.model, call.question, options);
        return { type: "answered", ms: clock.now() - started, text, finish, usage, servedBy };
      } catch (thrown) {
        options.signal.throwIfAborted();
        const reason = reasonForFailure(thrown, call.role, call.model);
        return { type: "ask_failed", ms: clock.now() - started, reason };
      }
    case "turn": {
      const step = task.steps[call.lane - 1] as Step;
      return takeTurn(task, step, call.model, { tools: toolbox.specs, clock, retryDelayMs }, options);
    }
    case "tool": {
      const outcome = await toolbox.run(call.admitted, task.id, authority, options.signal);
      return { type: "tool_returned", step: call.lane, ms: clock.now() - started, ...outcome };
    }
    case "judge":
      return askJudge(call, authority, runtime, options);
  }
}
