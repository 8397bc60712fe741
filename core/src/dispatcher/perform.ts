import type { Result } from "../contract/events.js";
import type { Lease } from "../contract/ledger.js";
import { shownLength } from "../task/context.js";
import { isBilled } from "../task/spend.js";
import type { Step, Task } from "../task/state.js";
import { ask, type CallOptions, reasonForFailure } from "../worker/model.js";
import { inputLimit, takeTurn } from "../worker/turn.js";
import { askJudge } from "./ask-judge.js";
import type { Call } from "./call.js";
import type { Runtime } from "./runtime.js";

type Of<Type> = Extract<Call, { type: Type }>;

/**
 * Makes a call whose intent is durable. Every failure is a result, and it throws only once the signal has fired.
 * A call that gives no result counts as interrupted.
 */
export async function perform(
  call: Call,
  task: Task,
  runtime: Runtime,
  options: CallOptions,
  lease?: Lease,
): Promise<Result[]> {
  const { clock, toolbox, retryDelayMs, maintainAt, meter } = runtime;
  const { authority, checks, steps: written = [] } = task.entry;
  const step = task.steps[call.lane - 1] as Step;
  const metered = (role: string, model: string, result: Result) => {
    if (isBilled(result)) meter.add(role, result.model ?? model, result.usage);
    return [result];
  };
  switch (call.type) {
    case "ask":
      return metered(call.role, call.model.name, await askRole(call, runtime, options));
    case "turn": {
      const setting = { tools: toolbox.specsFor(authority), clock, retryDelayMs, maintainAt };
      return metered(step.tier, call.model.name, await takeTurn(task, step, call.model, setting, options));
    }
    case "tool":
      return runTools(call, task.id, step, runtime, options.signal, lease);
    case "judge": {
      lease?.check();
      const own = [...checks, ...written.flatMap(({ check }) => check ?? [])];
      const run = toolbox.checkRunner(own, step.plan.check, authority, options.signal);
      return metered("judge", call.judge.id, await askJudge(call, run, runtime, options));
    }
  }
}

async function askRole(
  { role, model, question }: Of<"ask">,
  { clock }: Runtime,
  options: CallOptions,
): Promise<Result> {
  const started = clock.now();
  try {
    const { text, finish, usage, servedBy } = await ask(model, question, options);
    return { type: "answered", ms: clock.now() - started, text, finish, usage, servedBy };
  } catch (thrown) {
    options.signal.throwIfAborted();
    return { type: "ask_failed", ms: clock.now() - started, reason: reasonForFailure(thrown, role, model) };
  }
}

async function runTools(
  { admitted }: Of<"tool">,
  taskId: string,
  step: Step,
  runtime: Runtime,
  signal: AbortSignal,
  lease: Lease | undefined,
): Promise<Result[]> {
  const { clock, toolbox, models } = runtime;
  const started = clock.now();
  const model = step.plan.call ? undefined : models[step.tier];
  const most = model && shownLength(inputLimit(step, model), admitted.length);
  const worker = { maxShown: model && shownLength(inputLimit(step, model), 1), guided: model?.guided };
  const outcomes = await Promise.all(admitted.map((call) => toolbox.run(call, taskId, signal, lease, worker)));
  if (admitted[0]?.reach === "outside" && outcomes[0]?.outcome === "unknown") return [];
  return outcomes.map((outcome, index) => ({
    type: "tool_returned",
    step: step.number,
    ms: index === 0 ? clock.now() - started : 0,
    ...outcome,
    shown: most && outcome.output.length > most ? most : undefined,
  }));
}
