import { codedError } from "../contract/errors.js";
import type { TaskEvent } from "../contract/events.js";
import type { PlannedStep } from "../contract/task.js";
import { stepWith, taskWith } from "./copy.js";
import { blocked, reduceStep, rejudged, resumed, retried, type StepEvent } from "./reduce-step.js";
import { bounds, isJudgeOutage, mayRecheck } from "./rules.js";
import { overBudget, spend } from "./spend.js";
import {
  blankTask,
  type Consent,
  isActive,
  isOutstanding,
  nothingSpent,
  type OpenCall,
  pendingStep,
  type Step,
  type Task,
  whyHalted,
} from "./state.js";

type Changes = Partial<Task>;

const queued = { status: "queued" } as const;
const running = { status: "running" } as const;

/** The task after one more event. It decides nothing: the rules did that before the event was saved. */
export function reduce(task: Task, event: TaskEvent): Task {
  const revision = task.revision + 1;
  const spent = spend(task.spent, event);
  const used = task.used === task.spent ? spent : spend(task.used, event);
  const next = Object.assign(taskWith(task, { revision, spent, used }), changes(task, event));
  const woke = (step: Step, index: number) => {
    const before = task.steps[index];
    return before !== undefined && before !== step && isActive(step) && !isActive(before);
  };
  if (next.steps === task.steps || !next.steps.some(woke)) return next;
  const steps = next.steps.map((step, index) => (woke(step, index) ? stepWith(step, { activeSince: revision }) : step));
  return taskWith(next, { steps });
}

/** An order puts a waiting or blocked task back in the queue. */
const movedOn = (task: Task) => (whyHalted(task) ? queued : task.standing);

function changes(task: Task, event: TaskEvent): Changes {
  switch (event.type) {
    case "submitted":
      return { entry: event.entry, createdAt: event.at, openedAt: event.at };
    case "clarified":
      return { ...requestChanged(task), clarifications: [...task.clarifications, event.text] };
    case "waived":
      return { ...requestChanged(task), waived: { ...task.waived, [event.outcome]: event.note } };
    case "retried": {
      const renews = whyHalted(task)?.code === "budget_exhausted" && overBudget(task, true);
      const used = renews ? nothingSpent : task.used;
      const consent = task.consent?.state === "denied" ? undefined : task.consent;
      const steps = task.steps.map(retried);
      return { ...askedAnew(task), standing: movedOn(task), halt: undefined, steps, used, consent };
    }
    case "reopened": {
      const { id, revision, entry, createdAt, clarifications, waived, approvalsAsked, filesChanged, spent } = task;
      const kept = {
        entry,
        createdAt,
        clarifications,
        waived,
        approvalsAsked,
        filesChanged,
        spent,
      };
      return { ...blankTask(id), ...kept, revision: revision + 1, generation: task.generation + 1, openedAt: event.at };
    }
    case "closed":
      return { closed: true };
    case "approval_requested": {
      const consent = { request: event.approval, state: "pending" } as const;
      const approvalsAsked = task.approvalsAsked + 1;
      if (event.approval.step === undefined) return { approvalsAsked, consent };
      const steps = task.steps.map((step) =>
        step.number === event.approval.step ? stepWith(step, { consent }) : step,
      );
      return { approvalsAsked, steps };
    }
    case "approved":
    case "denied":
    case "approval_expired":
      return { standing: movedOn(task), ...answered(task, event) };
    case "rechecked": {
      const standing = task.standing.status === "running" ? running : queued;
      return { ...askedAnew(task), standing, closed: false, steps: task.steps.map((step) => rechecked(task, step)) };
    }
    case "woken":
      return { standing: queued, steps: task.steps.map(woken) };
    case "cancelled":
    case "completed":
      return { standing: { status: event.type } };
    case "blocked":
    case "waiting":
      return { standing: { status: event.type, reason: event.reason, wakeAt: event.wakeAt } };
    case "paused":
      return { standing: queued };
    case "asked":
      return { standing: running, open: { intent: event, stale: false } };
    case "answered":
      return { open: undefined, answers: [...task.answers, { text: event.text, finish: event.finish }] };
    case "ask_failed":
      return { open: undefined, halt: event.reason };
    case "halted":
      return { halt: event.reason };
    case "planned":
      return planned([], event.steps);
    case "plan_edited":
      return { ...planned([], event.steps), standing: movedOn(task), halt: undefined };
    case "revised": {
      const kept = task.steps.map(
        (step): Step => (isOutstanding(step) ? stepWith(step, { phase: { name: "dropped" } }) : step),
      );
      return { ...planned(kept, event.steps), revisions: task.revisions + 1 };
    }
    case "late_result":
      return { filesChanged: withChanged(task, event.changed) };
    case "interrupted":
    case "discarded":
      if (event.step === undefined) return { open: undefined };
      return {
        steps: task.steps.map((step) => (step.number === event.step ? stepWith(step, { open: undefined }) : step)),
      };
    case "model_called":
    case "tool_called":
    case "judge_called":
      return { standing: running, steps: stepsAfter(task, event) };
    case "tool_returned":
      return { filesChanged: withChanged(task, event.changed), steps: stepsAfter(task, event) };
    case "step_passed":
    case "accepted":
    case "resolved": {
      const steps = stepsAfter(task, event);
      const finalStep = steps.some(isOutstanding) ? undefined : event.step;
      return { ...(event.type === "accepted" && askedAnew(task)), standing: movedOn(task), steps, finalStep };
    }
    case "step_started":
    case "model_replied":
    case "model_failed":
    case "context_full":
    case "context_eased":
    case "summarised":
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

const withChanged = ({ filesChanged }: Task, changed: readonly string[] | undefined) =>
  changed ? [...new Set([...filesChanged, ...changed])] : filesChanged;

/** Consent was to the plan as it stood, so it goes. */
const planned = (kept: readonly Step[], added: readonly PlannedStep[]): Changes => ({
  answers: [],
  consent: undefined,
  steps: [...kept, ...added.map((plan, index) => pendingStep(plan, kept.length + index + 1))],
});

function answered(task: Task, event: Extract<TaskEvent, { approval: string }>): Changes {
  const isNamed = (holder: Task | Step) => holder.consent?.request.id === event.approval;
  const lapsed = {
    code: "approval_expired",
    message: `Approval ${event.approval} expired, and nothing was run.`,
  } as const;
  const next = ({ request }: Consent): Consent | undefined => {
    if (event.type === "approved") return { request, state: "granted", expiresAt: event.expiresAt };
    return event.type === "denied" ? { request, state: "denied", note: event.note } : undefined;
  };
  if (task.consent && isNamed(task)) {
    const consent = next(task.consent);
    return { consent, halt: consent ? task.halt : lapsed };
  }
  const steps = task.steps.map((step) => {
    if (!step.consent || !isNamed(step)) return step;
    const consent = next(step.consent);
    return consent
      ? stepWith(step, { consent, denied: step.denied || consent.state === "denied" })
      : blocked(step, lapsed);
  });
  return { steps };
}

const stale = (open: OpenCall | undefined) => open && { ...open, stale: true };

/** The strategy's questions were about the task as it stood before the operator's order. */
const askedAnew = (task: Task): Changes => ({ open: stale(task.open), answers: [] });

/** A verdict or a plan on the way was asked for before the request changed, so it no longer counts. */
function requestChanged(task: Task): Changes {
  const steps = task.steps.map((step): Step => {
    if (step.number === task.finalStep) return rejudged(step);
    if (step.phase.name !== "judging") return stepWith(step, { replies: [] });
    return stepWith(step, { phase: { name: "judging", says: step.phase.says }, open: stale(step.open) });
  });
  return { ...askedAnew(task), steps };
}

function rechecked(task: Task, step: Step): Step {
  if (task.standing.status === "completed") {
    return step.number === task.finalStep ? stepWith(rejudged(step), { reopened: true, rechecks: 0 }) : step;
  }
  return mayRecheck(step) ? stepWith(rejudged(step), { rechecks: 0 }) : step;
}

function woken(step: Step): Step {
  if (step.phase.name !== "blocked" || !isJudgeOutage(step.phase.reason.code)) return step;
  if (step.rechecks >= bounds.rechecks) return step;
  // When it is the second opinion that failed, the inconclusive judge is not asked again.
  const next =
    step.verdicts.at(-1)?.verdict === "inconclusive" ? stepWith(step, { phase: step.phase.before }) : resumed(step);
  return stepWith(next, { rechecks: step.rechecks + 1 });
}
