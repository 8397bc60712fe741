import type { TaskEvent } from "../contract/events.js";
import type { RecordedCall } from "../contract/judge.js";
import type { Reason } from "../contract/task.js";
import { eased, easedRecord, recordedOutput, shownOutput, summarised } from "./context.js";
import { stepWith } from "./copy.js";
import { notes } from "./notes.js";
import { repliesWatched } from "./progress.js";
import { readReport } from "./report.js";
import { needsNewWork } from "./rules.js";
import {
  ampleRoom,
  type Phase,
  passedSteps,
  pendingStep,
  type Slips,
  type Step,
  type Task,
  type Turn,
} from "./state.js";

export type StepEvent = Extract<TaskEvent, { step: number }>;

const thinking = { name: "thinking", failures: 0, slips: [], retryAt: 0 } as const;
const clarification = (text: string): Turn => ({ role: "user", text: notes.clarified(text), lasting: "clarification" });

/** A literal step is its one call. */
const opening = ({ plan: { call } }: Step): Phase =>
  call ? { name: "acting", calls: [{ id: "step", name: call.tool, arguments: JSON.stringify(call.input) }] } : thinking;

export function reduceStep(step: Step, event: StepEvent, task: Task): Step {
  const streak = step.phase.name === "thinking" ? step.phase : thinking;
  switch (event.type) {
    case "step_started":
      return stepWith(pendingStep(step.plan, step.number), {
        tier: event.tier,
        escalated: step.phase.name !== "pending",
        phase: opening(step),
        context: event.context,
        given: passedSteps(task, step.plan.after),
      });
    case "model_called": {
      const told = task.clarifications.length;
      const news = task.clarifications.slice(step.told).map(clarification);
      if (event.hint) news.unshift({ role: "user", text: event.hint });
      const messages = news.length > 0 ? [...step.messages, ...news] : step.messages;
      return stepWith(step, { open: { intent: event, stale: false }, model: event.model, messages, told });
    }
    case "model_replied":
      return replied(step, event, streak.slips, step.told < task.clarifications.length);
    case "model_failed":
      if (event.retryAt === undefined) return blocked(step, event.reason);
      return stepWith(step, {
        open: undefined,
        phase: { ...streak, failures: streak.failures + 1, retryAt: event.retryAt },
      });
    case "context_full": {
      const { bytes, limit, sent } = event;
      const learnt = sent ? { overflowed: true, window: limit } : {};
      return stepWith(step, { open: undefined, room: { ...step.room, full: { bytes, limit }, ...learnt } });
    }
    case "context_eased": {
      const summarise = event.summarise ? event.upTo : undefined;
      const room = { ...step.room, full: undefined, summarise, counted: undefined, passes: step.room.passes + 1 };
      return stepWith(step, { room, messages: eased(step.messages, event.upTo), record: easedRecord(step.record) });
    }
    case "summarised": {
      const summaryFailed = event.failed;
      const messages = summaryFailed ? step.messages : summarised(step.messages, step.room.summarise ?? 0, event.text);
      return stepWith(step, {
        open: undefined,
        phase: thinking,
        room: { ...step.room, summarise: undefined, summaryFailed },
        messages,
      });
    }
    case "tool_called":
      return stepWith(step, { open: { intent: event, stale: false }, consent: undefined });
    case "tool_returned":
      return returned(step, event, task.revision);
    case "resolved": {
      const outcome = event.happened ? "unknown" : "failed";
      return returned(resumed(step), { outcome, output: notes.resolved(event.happened) }, task.revision);
    }
    case "judge_called": {
      const sameCheck = step.phase.name === "judging" && step.phase.final === event.final;
      const phase: Phase = { name: "judging", says: "none", final: event.final };
      return stepWith(step, { open: { intent: event, stale: false }, phase, verdicts: sameCheck ? step.verdicts : [] });
    }
    case "judge_answered": {
      const { judge, verdict, reason, model, servedBy, usage, detail } = event;
      const verdicts = [...step.verdicts, { judge, verdict, reason, model, servedBy, usage, detail }];
      return stepWith(step, { open: undefined, verdicts });
    }
    case "step_returned":
      return stepWith(told(step, notes.returned(event.missing)), { rejected: [...step.rejected, event.evidence] });
    case "judge_failed":
    case "step_blocked":
      return blocked(step, event.reason);
    case "step_passed":
      return stepWith(step, { phase: { name: "passed" }, override: undefined });
    case "accepted":
      return stepWith(step, { phase: { name: "passed" }, override: event.note });
  }
}

function replied(
  step: Step,
  event: Extract<StepEvent, { type: "model_replied" }>,
  slips: Slips,
  hasNews: boolean,
): Step {
  const { text, calls, echo, finish, servedBy, basis, usage } = event;
  // Servers refuse a turn that is empty, or holds nothing but reasoning.
  const turn: Turn =
    calls.length === 0 && text.trim() === ""
      ? { role: "assistant", text: notes.noReply, calls }
      : { role: "assistant", text, calls, echo, basis: echo === undefined ? undefined : basis };
  const messages = [...step.messages, turn];
  const counted = basis && usage && !usage.estimated ? { tokens: usage.inputTokens, basis } : undefined;
  const room = { ...ampleRoom, window: step.room.window, counted };
  const next = stepWith(step, { open: undefined, servedBy, messages, room });
  const slip = finish === "length" ? "cut_off" : event.slip;
  if (slip) {
    messages.push({ role: "user", text: notes.slips[slip] });
    return stepWith(next, { phase: { ...thinking, slips: [...slips, slip] } });
  }
  if (calls.length > 0) {
    const replies = [...step.replies.slice(1 - repliesWatched), step.record.length];
    return stepWith(next, { phase: { name: "acting", calls }, replies });
  }
  // A report that was written without the latest clarification is not the last word.
  if (hasNews) return stepWith(next, { phase: thinking });
  const { report, says } = readReport(text);
  if (finish === "refused") {
    return stepWith(next, { report: report || "The model refused.", phase: { name: "judging", says: "blocked" } });
  }
  return stepWith(next, { report, phase: { name: "judging", says } });
}

type Returned = Pick<RecordedCall, "outcome" | "output"> & { readonly shown?: number | undefined };

/** An output is read back by the position of its event. */
function returned(step: Step, { outcome, output: whole, shown }: Returned, position: number): Step {
  const [call, ...calls] = step.phase.name === "acting" ? step.phase.calls : [];
  if (!call) throw new Error(`Step ${step.number} has a tool result and no call.`);
  const output = recordedOutput(whole);
  const record = [...step.record, { step: step.number, tool: call.name, arguments: call.arguments, outcome, output }];
  if (step.plan.call) {
    const says = outcome === "failed" || outcome === "refused" ? "blocked" : "none";
    return stepWith(step, {
      open: undefined,
      consent: undefined,
      phase: { name: "judging", says },
      record,
      report: output,
    });
  }
  const text = shownOutput(whole, position, shown);
  const failed = outcome !== "succeeded";
  const turn: Turn = { role: "tool", callId: call.id, name: call.name, text, failed, output: position };
  const phase: Phase = calls.length > 0 ? { name: "acting", calls } : thinking;
  return stepWith(step, { open: undefined, consent: undefined, phase, record, messages: [...step.messages, turn] });
}

const told = (step: Step, text: string): Step =>
  stepWith(step, {
    phase: opening(step),
    messages: [...step.messages, { role: "user", text, lasting: "feedback" }],
    replies: [],
  });

export const blocked = (step: Step, reason: Reason): Step =>
  stepWith(step, {
    open: undefined,
    consent: undefined,
    phase: { name: "blocked", reason, before: step.phase },
  });

/** A fresh check of the evidence that is already saved. */
export const rejudged = (step: Step): Step => stepWith(step, { phase: { name: "judging", says: "none" } });

/** Takes a blocked step up where it stopped. */
export function resumed(step: Step): Step {
  if (step.phase.name !== "blocked") return step;
  const { before } = step.phase;
  if (before.name === "judging") return rejudged(step);
  return before.name === "thinking"
    ? stepWith(step, { phase: thinking, room: ampleRoom })
    : stepWith(step, { phase: before });
}

export function retried(step: Step): Step {
  if (step.phase.name !== "blocked" || step.phase.reason.code === "effect_in_doubt") return step;
  const { reason } = step.phase;
  if (!needsNewWork(reason.code)) return stepWith(resumed(step), { rechecks: 0 });
  return stepWith(told(step, notes.retried(reason.message)), { rejected: [], reopened: false, rechecks: 0 });
}
