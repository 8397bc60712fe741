import type { Result } from "../contract/events.js";
import type { Strategy } from "../contract/strategy.js";
import type { Reason } from "../contract/task.js";
import type { Draft } from "../task/draft.js";
import { notes } from "../task/notes.js";
import { bounds, isJudgeOutage } from "../task/rules.js";
import { isActive, isLive, reasonOf, type Task } from "../task/state.js";
import { type Lane, questionLane, type Round } from "./call.js";
import { consult } from "./consult.js";
import { moveStep } from "./move-step.js";

const stepIn = (lane: Lane) => (lane === questionLane ? undefined : lane);
const openIn = (draft: Draft, lane: Lane) => (lane === questionLane ? draft.task : draft.step(lane)).open;

/** Drafts a call's result. One that the operator has overtaken is counted and not applied, unless it is a tool's. */
export function record(draft: Draft, lane: Lane, result: Result): void {
  if (result.type === "tool_returned" || (isLive(draft.task) && !openIn(draft, lane)?.stale)) {
    draft.add(result);
  } else {
    const { ms, usage, servedBy, model = servedBy } = result;
    draft.add({ type: "discarded", step: stepIn(lane), result: result.type, ms, usage, servedBy, model });
  }
}

/**
 * Settles each call that has an intent and will get no result.
 *
 * | The call              | What follows                                             |
 * |-----------------------|----------------------------------------------------------|
 * | model, judge or read  | it is made again                                         |
 * | write                 | not repeated; the worker hears that it is uncertain      |
 * | command               | not repeated; it may have reached outside, so step blocks |
 */
export function recover(draft: Draft, isUnderWay: (lane: Lane) => boolean): void {
  for (let lane = questionLane; lane <= draft.task.steps.length; lane++) {
    const intent = openIn(draft, lane)?.intent;
    if (!intent || isUnderWay(lane)) continue;
    draft.add({ type: "interrupted", step: stepIn(lane) });
    if (intent.type !== "tool_called") continue;
    const { access, step } = intent;
    if (access.type === "write") {
      draft.add({ type: "tool_returned", step, ms: 0, outcome: "unknown", output: notes.outcomeUnknown });
    } else if (access.type === "command") {
      const message = `Step ${step} was interrupted while this command ran, and it may or may not have taken effect: ${access.command}`;
      draft.add({ type: "step_blocked", step, reason: { code: "effect_in_doubt", message } });
    }
  }
}

export const fits = (strategy: Strategy | undefined, task: Task): strategy is Strategy =>
  strategy?.version === task.entry.strategy.version;

const activeSteps = (task: Task) => task.steps.reduce((count, step) => count + Number(isActive(step)), 0);

/**
 * Drafts everything that can happen now without a call. `newsForStrategy` is false when all that changed since
 * it was last asked lies inside a step that is still active.
 */
export function advance(round: Round, newsForStrategy: boolean, wantsSlot: () => boolean): void {
  const { draft, strategy } = round;
  if (!isLive(draft.task)) return;
  if (!fits(strategy, draft.task)) {
    draft.add({ type: "blocked", reason: strategyMissing(draft.task, strategy), wakeAt: draft.now });
    return;
  }

  let stop = draft.task.unanswered;
  let news = newsForStrategy;
  for (let revision = -1; revision !== draft.task.revision && isLive(draft.task); ) {
    revision = draft.task.revision;
    const before = activeSteps(draft.task);
    for (const { number } of draft.task.steps) moveStep(round, number);
    const active = activeSteps(draft.task);
    if (stop || draft.task.open || !(news || active < before || active === 0)) continue;
    stop = consult(round, strategy);
    news = false;
  }

  const { task } = draft;
  if (isLive(task) && !task.open && activeSteps(task) === 0 && (stop || !wantsSlot())) block(round, stop);
}

/** A command in doubt comes first, since nothing else may move until the operator has settled it. */
function block({ draft, runtime }: Round, stop: Reason | undefined): void {
  const { steps, entry } = draft.task;
  const inDoubt = steps.find((step) => reasonOf(step)?.code === "effect_in_doubt");
  const step = inDoubt ?? (stop ? undefined : steps.find(reasonOf));
  const idle = `The ${entry.strategy.id} strategy has nothing to do, and has not finished the task.`;
  const reason = (step && reasonOf(step)) ?? stop ?? { code: "strategy_failed", message: idle };
  const mayWake = step && isJudgeOutage(reason.code) && step.rechecks < bounds.rechecks;
  const wakeAt = mayWake ? draft.now + runtime.recheckDelayMs * 2 ** step.rechecks : undefined;
  draft.add({ type: "blocked", reason, wakeAt });
}

function strategyMissing(task: Task, installed: Strategy | undefined): Reason {
  const { id, version } = task.entry.strategy;
  const found = installed ? `only ${id}@${installed.version} is installed` : "it is not installed";
  const message = `The task began under strategy ${id}@${version}, and ${found}. It continues once that version is back.`;
  return { code: "strategy_missing", message };
}
