import { codedError } from "../contract/errors.js";
import type { Cost, TaskEvent } from "../contract/events.js";
import type { Spent } from "../contract/operator.js";
import { reduceStep, rejudged, resumed, retried, type StepEvent } from "./reduce-step.js";
import { isJudgeOutage, mayRecheck } from "./rules.js";
import { hasPassed, isLive, type OpenCall, pendingStep, type Step, type Task } from "./state.js";

type Changes = Partial<Task>;

const queued = { status: "queued" } as const;
const running = { status: "running" } as const;

/** The task after one more event. It decides nothing: the rules did that before the event was saved. */
export function reduce(task: Task, event: TaskEvent): Task {
  return { ...task, revision: task.revision + 1, spent: spend(task.spent, event), ...changes(task, event) };
}

function changes(task: Task, event: TaskEvent): Changes {
  switch (event.type) {
    case "submitted":
      return { entry: event.entry, createdAt: event.at };
    case "clarified":
      return clarified(task, event.text);
    case "retried": {
      const spentOut = task.standing.status === "blocked" && task.standing.reason.code === "budget_exhausted";
      const budgets = task.budgets + Number(spentOut);
      return { standing: queued, answers: [], unanswered: undefined, steps: task.steps.map(retried), budgets };
    }
    case "rechecked":
      return { standing: queued, steps: task.steps.map((step) => rechecked(task, step)) };
    case "woken":
      return { standing: queued, steps: task.steps.map(woken) };
    case "cancelled":
    case "completed":
      return { standing: { status: event.type } };
    case "blocked":
      return { standing: { status: "blocked", reason: event.reason, wakeAt: event.wakeAt } };
    case "paused":
      return { standing: queued };
    case "asked":
      return { standing: running, open: { intent: event, stale: false } };
    case "answered":
      return { open: undefined, answers: [...task.answers, { text: event.text, finish: event.finish }] };
    case "ask_failed":
      return { open: undefined, unanswered: event.reason };
    case "planned":
      return { answers: [], steps: event.steps.map((plan, index) => pendingStep(plan, index + 1)) };
    case "interrupted":
    case "discarded":
      if (event.step === undefined) return { open: undefined };
      return { steps: task.steps.map((step) => (step.number === event.step ? { ...step, open: undefined } : step)) };
    case "model_called":
    case "tool_called":
    case "judge_called":
      return { standing: running, steps: stepsAfter(task, event) };
    case "tool_returned": {
      const filesChanged = event.changed ? [...new Set([...task.filesChanged, ...event.changed])] : task.filesChanged;
      return { filesChanged, steps: stepsAfter(task, event) };
    }
    case "step_passed":
    case "accepted":
    case "resolved": {
      const steps = stepsAfter(task, event);
      const finalStep = steps.every(hasPassed) ? event.step : undefined;
      return { standing: isLive(task) ? task.standing : queued, steps, finalStep };
    }
    case "step_started":
    case "model_replied":
    case "model_failed":
    case "judge_answered":
    case "judge_failed":
    case "step_returned":
    case "step_blocked":
      return { steps: stepsAfter(task, event) };
    default: {
      const { type } = event satisfies never as TaskEvent;
      throw codedError("ledger_too_new", `Task ${task.id} has a "${type}" event from a later release. Upgrade Docket.`);
    }
  }
}

const stepsAfter = (task: Task, event: StepEvent): Step[] =>
  task.steps.map((step) => (step.number === event.step ? reduceStep(step, event, task) : step));

/** A verdict or a plan on the way was asked for without the clarification, so it no longer counts. */
function clarified(task: Task, text: string): Changes {
  const stale = (open: OpenCall | undefined) => open && { ...open, stale: true };
  const steps = task.steps.map((step): Step => {
    if (step.phase.name !== "judging") return step;
    return { ...step, phase: { name: "judging", says: step.phase.says }, open: stale(step.open) };
  });
  return { clarifications: [...task.clarifications, text], open: stale(task.open), answers: [], steps };
}

function rechecked(task: Task, step: Step): Step {
  if (task.standing.status === "completed") {
    return step.number === task.finalStep ? { ...rejudged(step), reopened: true, rechecks: 0 } : step;
  }
  return mayRecheck(step) ? { ...rejudged(step), rechecks: 0 } : step;
}

function woken(step: Step): Step {
  if (step.phase.name !== "blocked" || !isJudgeOutage(step.phase.reason.code)) return step;
  // When it is the second opinion that failed, the inconclusive judge is not asked again.
  const next = step.verdicts.at(-1)?.verdict === "inconclusive" ? { ...step, phase: step.phase.before } : resumed(step);
  return { ...next, rechecks: step.rechecks + 1 };
}

/** A call counts from its intent, so one that a crash cut off is counted too. */
function spend(spent: Spent, event: TaskEvent): Spent {
  switch (event.type) {
    case "asked":
    case "model_called":
      return { ...spent, modelCalls: spent.modelCalls + 1 };
    case "judge_called":
      return event.callsModel ? { ...spent, modelCalls: spent.modelCalls + 1 } : spent;
    case "answered":
    case "model_replied":
      return addCost(spent, event, true);
    case "judge_answered":
    case "judge_failed":
    case "discarded":
      return addCost(spent, event, event.model !== undefined || event.usage !== undefined);
    case "ask_failed":
    case "model_failed":
    case "tool_returned":
      return addCost(spent, event, false);
    default:
      return spent;
  }
}

function addCost(spent: Spent, { ms, usage }: Cost, billed: boolean): Spent {
  const cost = billed ? usage?.costUsd : 0;
  return {
    modelCalls: spent.modelCalls,
    workingMs: spent.workingMs + ms,
    inputTokens: spent.inputTokens + (usage?.inputTokens ?? 0),
    outputTokens: spent.outputTokens + (usage?.outputTokens ?? 0),
    costUsd: spent.costUsd === null || cost === undefined ? null : spent.costUsd + cost,
  };
}
