import type { Reason } from "../../contract/task.js";
import { reachOfAgent } from "../../gates/rules.js";
import { hasUsedItsCalls } from "../../task/attempts/rules.js";
import { clip } from "../../task/clip.js";
import { cycleOf, repeatsOfCycle } from "../../task/judging/progress.js";
import { bounds } from "../../task/rules.js";
import { nameOf, type Step } from "../../task/state.js";
import { mayNotCall, type Round } from "../call.js";
import { type Model, notConfigured } from "../model.js";
import type { ModelCall } from "../sessions/worker-session.js";
import { mayWrite } from "./may-write.js";

/** Starts a step's worker, or decides on what it has asked for. Returns why the step must block. */
export function moveWorker(round: Round, step: Step): Reason | undefined {
  const { draft, runtime, sessions, calls, takeSlot } = round;
  const { number, tier } = step;
  const session = sessions.get(number);
  if (!session) {
    const worker = runtime.workers[tier];
    if (!worker) return notConfigured(tier);
    if (takeSlot(number)) sessions.start(draft, step, worker);
    return undefined;
  }

  const { request } = session;
  if (!request) return undefined;
  for (const event of session.unsaved.splice(0)) draft.add(event);
  if (request.type === "failure") return request.reason;
  // Calls that a model has already written still run. All else waits until the worker has the operator's news.
  if (request.type !== "tools_requested" && session.isOutdated(draft.task)) {
    sessions.stop(number);
    return moveWorker(round, draft.step(number));
  }
  if (request.type === "reported") {
    sessions.stop(number);
    draft.add(request);
    return undefined;
  }
  const stuck = goesNowhere(step);
  if (stuck) return stuck;
  if (request.type === "tools_requested") {
    draft.add(request);
    return undefined;
  }

  if (hasUsedItsCalls(step))
    return {
      code: "no_progress",
      message: `${nameOf(step, true)} has not passed in its ${step.attempt?.maxModelCalls} model calls.`,
    };
  const model = runtime.models[tier];
  if (!model) return notConfigured(tier);
  const spentOut = mayNotCall(draft, runtime, true);
  if (spentOut) return spentOut;
  if (model.agent) return callAgent(round, step, model, request);
  if (!takeSlot(number)) return undefined;
  draft.add({ type: "model_called", step: number, model: model.name });
  calls.push({ type: "model", lane: number, model, request });
  return undefined;
}

/** An agent's turn is as a long command is: it may write, and may reach whatever the task's commands may. */
function callAgent(round: Round, step: Step, model: Model, request: ModelCall): Reason | undefined {
  const { draft, runtime, calls, takeSlot, snapshot } = round;
  const { authority } = draft.task.entry;
  if (authority.tools) {
    const message = `The task may use only some tools, and ${model.name} has tools of its own. Give it a tier that has a model.`;
    return { code: "model_unavailable", message };
  }
  if (!mayWrite(round, step.number) || !takeSlot(step.number)) return undefined;
  const reach = reachOfAgent(authority, runtime.toolbox.policy);
  draft.add({ type: "model_called", step: step.number, model: model.name, reach });
  calls.push({ type: "agent", lane: step.number, model, request, saved: snapshot(step) });
  return undefined;
}

function goesNowhere(step: Step): Reason | undefined {
  if (step.freeRequests >= bounds.freeRequests) {
    const what = `made ${bounds.freeRequests} requests with no reply from a model between them`;
    return { code: "worker_failed", message: `The worker of ${nameOf(step)} ${what}.` };
  }
  const cycle = cycleOf(step);
  if (!cycle) return undefined;
  const what = cycle.map(({ tool, arguments: input }) => `${tool} ${clip(input, 200)}`).join(", ");
  const message = `${nameOf(step, true)} got the same results ${repeatsOfCycle} times in a row from: ${what}`;
  return { code: "no_progress", message };
}
