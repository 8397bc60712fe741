import type { TaskEvent } from "../contract/events.js";
import type { RecordedCall } from "../contract/judge.js";
import type { Message } from "../contract/model.js";
import type { Reason } from "../contract/task.js";
import { notes } from "./notes.js";
import { readReport } from "./report.js";
import { needsNewWork } from "./rules.js";
import { type Phase, passedSteps, pendingStep, type Step, type Task } from "./state.js";

export type StepEvent = Extract<TaskEvent, { step: number }>;

const thinking = { name: "thinking", failures: 0, cutOffs: 0, retryAt: 0 } as const;
const fromHost = (text: string): Message => ({ role: "user", text });

export function reduceStep(step: Step, event: StepEvent, task: Task): Step {
  const streak = step.phase.name === "thinking" ? step.phase : thinking;
  switch (event.type) {
    case "step_started":
      return {
        ...pendingStep(step.plan, step.number),
        tier: event.tier,
        escalated: step.phase.name !== "pending",
        phase: thinking,
        context: event.context,
        given: passedSteps(task),
      };
    case "model_called": {
      const told = task.clarifications.length;
      const news = task.clarifications.slice(step.told).map((text) => fromHost(notes.clarified(text)));
      const messages = news.length > 0 ? [...step.messages, ...news] : step.messages;
      return { ...step, open: { intent: event, stale: false }, model: event.model, messages, told };
    }
    case "model_replied":
      return replied(step, event, streak.cutOffs);
    case "model_failed":
      if (event.retryAt === undefined) return blocked(step, event.reason);
      return { ...step, open: undefined, phase: { ...streak, failures: streak.failures + 1, retryAt: event.retryAt } };
    case "tool_called":
      return { ...step, open: { intent: event, stale: false } };
    case "tool_returned":
      return returned(step, event.outcome, event.output);
    case "resolved":
      return returned(resumed(step), event.happened ? "unknown" : "failed", notes.resolved(event.happened));
    case "judge_called": {
      const sameCheck = step.phase.name === "judging" && step.phase.final === event.final;
      const phase: Phase = { name: "judging", says: "none", final: event.final };
      return { ...step, open: { intent: event, stale: false }, phase, verdicts: sameCheck ? step.verdicts : [] };
    }
    case "judge_answered": {
      const { judge, verdict, reason, model, servedBy, usage, detail } = event;
      const verdicts = [...step.verdicts, { judge, verdict, reason, model, servedBy, usage, detail }];
      return { ...step, open: undefined, verdicts };
    }
    case "step_returned":
      return { ...told(step, notes.returned(event.missing)), rejected: [...step.rejected, event.evidence] };
    case "judge_failed":
    case "step_blocked":
      return blocked(step, event.reason);
    case "step_passed":
      return { ...step, phase: { name: "passed" }, override: undefined };
    case "accepted":
      return { ...step, phase: { name: "passed" }, override: event.note };
  }
}

function replied(step: Step, event: Extract<StepEvent, { type: "model_replied" }>, cutOffs: number): Step {
  const { text, calls, echo, finish, servedBy } = event;
  const messages: Message[] = [...step.messages, { role: "assistant", text, calls, echo }];
  const next = { ...step, open: undefined, servedBy, messages };
  if (finish === "length") return { ...told(next, notes.cutOff), phase: { ...thinking, cutOffs: cutOffs + 1 } };
  if (calls.length > 0) return { ...next, phase: { name: "acting", calls } };
  const { report, says } = readReport(text);
  if (finish === "refused") {
    return { ...next, report: report || "The model refused.", phase: { name: "judging", says: "blocked" } };
  }
  return { ...next, report, phase: { name: "judging", says } };
}

function returned(step: Step, outcome: RecordedCall["outcome"], output: string): Step {
  const [call, ...calls] = step.phase.name === "acting" ? step.phase.calls : [];
  if (!call) throw new Error(`Step ${step.number} has a tool result and no call.`);
  const failed = outcome !== "succeeded";
  return {
    ...step,
    open: undefined,
    phase: calls.length > 0 ? { name: "acting", calls } : thinking,
    messages: [...step.messages, { role: "tool", callId: call.id, name: call.name, text: output, failed }],
    record: [...step.record, { step: step.number, tool: call.name, arguments: call.arguments, outcome, output }],
  };
}

const told = (step: Step, note: string): Step => ({
  ...step,
  phase: thinking,
  messages: [...step.messages, fromHost(note)],
});

const blocked = (step: Step, reason: Reason): Step => ({
  ...step,
  open: undefined,
  phase: { name: "blocked", reason, before: step.phase },
});

/** A fresh check of the evidence that is already saved. */
export const rejudged = (step: Step): Step => ({ ...step, phase: { name: "judging", says: "none" } });

/** Takes a blocked step up where it stopped. */
export function resumed(step: Step): Step {
  if (step.phase.name !== "blocked") return step;
  const { before } = step.phase;
  if (before.name === "judging") return rejudged(step);
  return { ...step, phase: before.name === "thinking" ? thinking : before };
}

export function retried(step: Step): Step {
  if (step.phase.name !== "blocked" || step.phase.reason.code === "effect_in_doubt") return step;
  const { reason } = step.phase;
  if (!needsNewWork(reason.code)) return { ...resumed(step), rechecks: 0 };
  return { ...told(step, notes.retried(reason.message)), rejected: [], reopened: false, rechecks: 0 };
}
