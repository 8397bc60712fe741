import { failureOf } from "../contract/errors.js";
import type { Reason } from "../contract/task.js";
import { clip } from "../task/clip.js";
import { planPass, shownLength } from "../task/context.js";
import { evidenceOf, leastEvidenceBytes } from "../task/evidence.js";
import { excerpt } from "../task/excerpt.js";
import { type NextInCheck, nextInCheck } from "../task/judging.js";
import { isHeldUp } from "../task/plan.js";
import { cycleOf, roundsOfCycle } from "../task/progress.js";
import { isActive, type Slips, type Step } from "../task/state.js";
import { nextHint } from "../worker/guide.js";
import { notConfigured } from "../worker/model.js";
import { tooManySlips } from "../worker/slips.js";
import { inputLimit } from "../worker/turn.js";
import { mayNotCall, type Round } from "./call.js";
import { callTools } from "./call-tools.js";

/** Takes an active step as far as it goes without a call: to its next intent, a pass or a block. */
export function moveStep(round: Round, number: number): void {
  const { draft } = round;
  for (;;) {
    const step = draft.step(number);
    if (step.open || !isActive(step)) return;
    const { revision } = draft.task;
    const reason = moveOnce(round, step);
    if (reason) draft.add({ type: "step_blocked", step: number, reason });
    if (draft.task.revision === revision) return;
  }
}

/** Each of these returns the reason when the step must block. */
function moveOnce(round: Round, step: Step): Reason | undefined {
  const { phase } = step;
  if (phase.name !== "judging" && isHeldUp(round.draft.task, step)) return undefined;
  if (phase.name === "thinking") return callModel(round, step, phase.slips);
  if (phase.name === "acting") return callTools(round, step, phase.calls);
  let next: NextInCheck;
  try {
    next = nextInCheck(round.draft.task, step, round.runtime);
  } catch (thrown) {
    return { code: "judge_failed", message: `A judge failed before it was asked: ${failureOf(thrown).message}` };
  }
  if (next.type === "ask") return callJudge(round, step, next);
  if (next.type === "step_returned") round.draft.add({ ...next, missing: feedbackFor(round, step, next.missing) });
  else if (next.type !== "wait") round.draft.add(next);
  return undefined;
}

/** Feedback outlasts every summary, so it must leave room in a small window. */
function feedbackFor({ runtime }: Round, step: Step, missing: string): string {
  const model = runtime.models[step.tier];
  return model ? excerpt(missing, shownLength(inputLimit(step, model), 1)) : missing;
}

function callModel(round: Round, step: Step, slips: Slips): Reason | undefined {
  const { draft, runtime, calls, takeSlot } = round;
  const { number, tier, room } = step;
  if (room.full) {
    draft.add({ type: "context_eased", step: number, ...planPass(step, room.full.bytes, room.full.limit) });
    return undefined;
  }
  const cycle = cycleOf(step);
  if (cycle) {
    const what = cycle.map(({ tool, arguments: input }) => `${tool} ${clip(input, 200)}`).join(", ");
    const message = `Step ${number} got the same results ${roundsOfCycle} times in a row from: ${what}`;
    return { code: "no_progress", message };
  }
  const model = runtime.models[tier];
  if (!model) return notConfigured(tier);
  const unusable = tooManySlips(slips, tier, model.name);
  if (unusable) return unusable;
  const spentOut = mayNotCall(round, true);
  if (spentOut || !takeSlot(number)) return spentOut;
  draft.add({
    type: "model_called",
    step: number,
    model: model.name,
    hint: model.guided ? nextHint(draft.task, step) : undefined,
  });
  calls.push({ type: "turn", lane: number, model });
  return undefined;
}

function callJudge(
  round: Round,
  step: Step,
  { judge, brief, before }: Extract<NextInCheck, { type: "ask" }>,
): Reason | undefined {
  const { draft, runtime, calls, takeSlot } = round;
  const { callsModel, maxInputBytes } = judge;
  const spentOut = mayNotCall(round, callsModel);
  if (spentOut || !takeSlot(step.number)) return spentOut;
  const { final } = brief;
  const sizeOf = (json: string) => judge.inputBytes?.(json) ?? Buffer.byteLength(json);
  const briefBytes = sizeOf(JSON.stringify(brief));
  const room = maxInputBytes === undefined ? Number.POSITIVE_INFINITY : maxInputBytes - briefBytes;
  // Another model's opinion is no part of the host's record.
  const isFact = (id: string) => runtime.judges.some((each) => each.id === id && !each.callsModel);
  const findings = before.flatMap(({ judge, verdict, reason }) =>
    verdict === "completed" && isFact(judge) ? { judge, reason } : [],
  );
  const maxBytes = Math.min(room, runtime.evidenceBytes);
  const evidence = evidenceOf(draft.task, step, { final, findings, maxBytes, takes: (json) => sizeOf(json) <= room });
  if (!evidence) {
    const limit = maxInputBytes === undefined ? "" : ` The ${judge.id} judge takes ${maxInputBytes} in all.`;
    const message = `The task and its step take ${briefBytes} bytes and are never cut, and the evidence needs at least ${leastEvidenceBytes} of its ${runtime.evidenceBytes}.${limit} No request was sent. Raise the maxInputBytes of that judge or its role, or split the task.`;
    return { code: "input_too_large", message };
  }
  draft.add({ type: "judge_called", step: step.number, judge: judge.id, final, callsModel });
  calls.push({ type: "judge", lane: step.number, judge, brief, evidence });
  return undefined;
}
