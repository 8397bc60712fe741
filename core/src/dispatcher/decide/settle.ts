import { wentOutside } from "../../gates/outside-watch.js";
import { inScope, scopeOf } from "../../gates/scope-of.js";
import type { Toolbox } from "../../gates/toolbox.js";
import type { Draft } from "../../task/draft.js";
import type { Ending } from "../../task/events.js";
import { isLive, nameOf, type Task } from "../../task/state.js";
import { type Lane, questionLane } from "../call.js";

const outcomeUnknown =
  "The host stopped during this call, so its outcome is unknown. It was not repeated. Look before you go on.";

const cancelled = "Cancelled by the operator during this call. What it had changed by then is in the task's diff.";

const stepIn = (lane: Lane) => (lane === questionLane ? undefined : lane);
const openIn = (draft: Draft, lane: Lane) => (lane === questionLane ? draft.task : draft.step(lane)).open;

/** A call that has ended. It has no results if it was stopped. */
export interface Ended {
  readonly lane: Lane;
  readonly generation: number;
  readonly results: readonly Ending[];
  /** It was an attempt's, and changed nothing in the workspace. */
  readonly isInFork: boolean;
}

/** Drafts a call's results. One that the operator has overtaken is counted and not applied, unless it has changed files. */
export function record(draft: Draft, { lane, generation, results, isInFork }: Ended): void {
  const open = generation === draft.task.generation ? openIn(draft, lane) : undefined;
  for (const result of results) {
    if (
      open &&
      (result.type === "tool_returned" || result.type === "adoption_returned" || (isLive(draft.task) && !open.stale))
    ) {
      draft.add(result);
      continue;
    }
    const { ms, usage, servedBy, model = servedBy } = result;
    const cost = { result: result.type, ms, usage, servedBy, model };
    if (open) draft.add({ type: "discarded", step: stepIn(lane), ...cost });
    else
      draft.add({
        type: "late_result",
        ...cost,
        changed: !isInFork && "changed" in result ? result.changed : undefined,
      });
  }
}

/** The steps whose interrupted command could have reached a granted host, and is known not to have. */
export async function offlineLanes(task: Task, isUnderWay: (lane: Lane) => boolean, toolbox: Toolbox): Promise<Lane[]> {
  const lanes: Lane[] = [];
  for (const step of task.steps) {
    const intent = step.open?.intent;
    if (intent?.type !== "tool_called" || intent.reach !== "outside" || isUnderWay(step.number)) continue;
    const { access, at } = intent;
    const scope = scopeOf(inScope(task, step, toolbox.policy), toolbox.policy);
    // With a service, the sandbox would be asked about the whole task, and so could not show that this call ran in it.
    if (access.type !== "command" || access.service || scope.services?.length) continue;
    const ruling = { reach: intent.reach, confined: !access.outsideSandbox };
    if (!(await wentOutside(ruling, scope, { started: at, taskStart: task.createdAt }, toolbox.sandbox)))
      lanes.push(step.number);
  }
  return lanes;
}

/**
 * Settles each call that has an intent and will get no result.
 *
 * | The call could change | What follows                                          |
 * |-----------------------|-------------------------------------------------------|
 * | nothing               | it is made again, as a model's or a judge's is        |
 * | by an adoption        | it is made again, and merges what is left             |
 * | by an agent's turn    | it goes on, unless it could reach outside             |
 * | the workspace         | not repeated; the worker hears that it is uncertain   |
 * | something outside     | not repeated; the step blocks until the operator says |
 *
 * A command in one of the `offline` lanes could change only the workspace.
 */
export function recover(
  draft: Draft,
  isUnderWay: (lane: Lane) => boolean,
  ended: readonly Ended[],
  offline: readonly Lane[],
): void {
  const wasCancelled = (lane: Lane) =>
    draft.task.status.name === "cancelled" && ended.some((each) => each.lane === lane);
  for (let lane = questionLane; lane <= draft.task.steps.length; lane++) {
    const intent = openIn(draft, lane)?.intent;
    if (!intent || isUnderWay(lane)) continue;
    draft.add({ type: "interrupted", step: stepIn(lane) });
    if (intent.type === "model_called" && intent.reach === "outside") {
      const message = `${nameOf(draft.step(lane), true)} was interrupted while ${intent.model} was at work, which may or may not have had an effect outside the workspace.`;
      draft.add({ type: "step_blocked", step: lane, reason: { code: "effect_in_doubt", message } });
    }
    if (intent.type !== "tool_called") continue;
    const { tool, access, step, reach } = intent;
    if (reach === "workspace" || offline.includes(lane)) {
      // A call that is cancelled in this host ends now. When a host died is not known.
      const [ms, output] = wasCancelled(lane) ? [Math.max(0, draft.now - intent.at), cancelled] : [0, outcomeUnknown];
      draft.add({ type: "tool_returned", step, ms, outcome: "unknown", output });
    } else if (reach === "outside") {
      const call = access.type === "command" ? access.command : tool;
      const message = `${nameOf(draft.step(step), true)} was interrupted during this call, which may or may not have taken effect: ${call}`;
      draft.add({ type: "step_blocked", step, reason: { code: "effect_in_doubt", message } });
    }
  }
}
