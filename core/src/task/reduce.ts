import type { PlannedStep } from "../contract/task.js";
import {
  adoptionReturned,
  attemptChosen,
  attemptDiscarded,
  attemptStarted,
  reduceInAttempt,
} from "./attempts/reduce.js";
import type { AttemptStep } from "./attempts/rules.js";
import { afterCommand } from "./commands.js";
import type { Event, EventOf } from "./events.js";
import { blocked, reduceStep, rejudged, resumed, retried, reworked, type StepEvent } from "./reduce-step.js";
import { standingRounds } from "./rounds.js";
import { bounds, hasNewChecks, isJudgeOutage, mayRecheck } from "./rules.js";
import { overBudget, spend } from "./spend.js";
import {
  type ApprovalState,
  blankTask,
  hasAttempts,
  hasPassed,
  isActive,
  isLive,
  isOutstanding,
  nothingSpent,
  type OpenCall,
  pendingStep,
  phaseReached,
  type Round,
  reasonOf,
  type Step,
  type Task,
  whyHalted,
} from "./state.js";
import { resultOf } from "./views/present.js";
import { proofOf } from "./views/receipt.js";
import { reduceWrites } from "./writes.js";

type Changes = Partial<Task>;

/** A copy that starts from this has room for every key, and so is made faster. */
const blank = blankTask("");
const queued = { name: "queued" } as const;
const running = { name: "running" } as const;

/** The task after one more event. It decides nothing: the rules did that before the event was saved. */
export function reduce(task: Task, event: Event): Task {
  const revision = event.implied ? task.revision : task.revision + 1;
  const spent = spend(task.spent, event);
  const used = task.used === task.spent ? spent : spend(task.used, event);
  const step = hasAttempts(task) && "step" in event ? task.steps[(event.step ?? 0) - 1] : undefined;
  const changed: Task = step?.attempt
    ? { ...task, spent, used, ...reduceInAttempt(task, step as AttemptStep, event, changes), revision }
    : Object.assign({ ...blank }, task, { spent, used }, changes(task, event), {
        revision,
        writes: reduceWrites(task, event),
      });
  const goesOnAnew = event.type === "reopened" || (isLive(changed) && !isLive(task));
  const next = goesOnAnew ? { ...changed, liveSince: revision } : changed;
  const woke = (step: Step, index: number) => {
    const before = task.steps[index];
    return before !== undefined && before !== step && isActive(step) && !isActive(before);
  };
  if (next.steps === task.steps || !next.steps.some(woke)) return next;
  const steps = next.steps.map((step, index) => (woke(step, index) ? { ...step, activeSince: revision } : step));
  return { ...next, steps };
}

/** An order puts a waiting or blocked task back in the queue. */
const movedOn = (task: Task) => (whyHalted(task) ? queued : task.status);

function changes(task: Task, event: Event): Changes {
  switch (event.type) {
    case "submitted":
      return { entry: event.entry, createdAt: event.at, openedAt: event.at };
    case "clarified": {
      const clarifications = [...task.clarifications, event.text];
      const relayed = event.origin === undefined ? task.relayed : [...task.relayed, task.clarifications.length];
      return { ...requestChanged(task, event.toWorker), clarifications, relayed };
    }
    case "waived":
      return { ...requestChanged(task), waived: { ...task.waived, [event.outcome]: event.note } };
    case "amended":
      return amended(task, event);
    case "retried": {
      const renews = whyHalted(task)?.code === "budget_exhausted" && overBudget(task, true);
      const used = renews ? nothingSpent : task.used;
      const approval = task.approval?.state === "denied" ? undefined : task.approval;
      const steps = task.steps.map(retried);
      return { ...askedAnew(task), status: movedOn(task), halt: undefined, failures: 0, steps, used, approval };
    }
    case "reopened": {
      const { id, entry, createdAt, clarifications, waived, approvalsAsked, filesChanged, releases, spent } = task;
      const kept = { entry, createdAt, clarifications, waived, approvalsAsked, filesChanged, releases, spent };
      const earlier = event.earlier && [...(task.earlier ?? []), event.earlier];
      const { original, relayed } = task;
      const next = { original, relayed, earlier, generation: task.generation + 1, openedAt: event.at };
      return { ...blankTask(id), ...kept, ...next, rounds: withEndedRound(task) };
    }
    case "closed":
      return { closed: true };
    case "approval_requested": {
      const approval = { request: event.approval, state: "pending" } as const;
      const approvalsAsked = task.approvalsAsked + 1;
      if (event.approval.step === undefined) return { approvalsAsked, approval };
      const steps = task.steps.map((step) => (step.number === event.approval.step ? { ...step, approval } : step));
      return { approvalsAsked, steps };
    }
    case "approved":
    case "denied":
    case "approval_expired":
      return { status: movedOn(task), ...answered(task, event) };
    case "rechecked": {
      const status = task.status.name === "running" ? running : queued;
      const steps = task.steps.map((step) => rechecked(task, step));
      return { ...askedAnew(task), status, closed: false, failures: 0, steps };
    }
    case "woken":
      return { status: queued, halt: task.halt?.wait ? undefined : task.halt, steps: task.steps.map(woken) };
    case "cancelled":
    case "completed":
      return { status: { name: event.type } };
    case "blocked":
    case "waiting":
      return { status: { name: event.type, reason: event.reason, wakeAt: event.wakeAt } };
    case "paused":
      return { status: event.reason ? { ...queued, reason: event.reason, wakeAt: event.reason.wait?.until } : queued };
    case "turn_awaited":
    case "turn_taken":
    case "undo_started":
    case "undo_finished":
    case "apply_started":
    case "fork_made":
      return {};
    // With the worktree go its undos, so what they took back is gone for good.
    case "apply_finished":
      return { rounds: standingRounds(task) };
    case "worktree_settled":
      return event.removed ? { rounds: standingRounds(task) } : {};
    case "attempt_started":
      return { steps: attemptStarted(task, event) };
    case "attempts_limited":
      return { oneAttemptOnly: event.why };
    case "attempt_discarded":
      return { steps: attemptDiscarded(task, event.step) };
    case "attempt_chosen":
      return { steps: attemptChosen(task, event.step), answers: [] };
    case "adoption_returned":
      return withFinalStep(adoptionReturned(task, event), event.step);
    case "checks_allowed":
      return { checksAllowed: [...task.checksAllowed, ...event.commands], steps: stepsAfter(task, event) };
    case "asked":
      return { status: running, open: { intent: event, stale: false } };
    case "answered":
      return { open: undefined, failures: 0, answers: [...task.answers, { text: event.text, finish: event.finish }] };
    case "ask_failed":
      return { open: undefined, halt: event.reason, failures: event.reason.wait?.failures ?? task.failures };
    case "halted":
      return { halt: event.reason };
    case "ran_with":
      return { releases: [...task.releases, ...event.releases] };
    case "planned":
      return planned(task, [], event.steps);
    case "plan_edited":
    case "plan_dropped": {
      const steps = event.type === "plan_edited" ? event.steps : [];
      const sentBack = event.type === "plan_dropped" ? task.steps.map(({ plan }) => plan) : undefined;
      return { ...planned(task, [], steps), status: movedOn(task), halt: undefined, sentBack };
    }
    case "revised": {
      const kept = task.steps.map(
        (step): Step => (isOutstanding(step) ? { ...step, phase: { name: "dropped" } } : step),
      );
      return { ...planned(task, kept, event.steps), revisions: task.revisions + 1 };
    }
    case "snapshot_taken": {
      const isSetup = task.writes.setUp?.isSaved === false;
      return { filesChanged: withChanged(task, [...event.changed, ...(isSetup ? [] : event.dependencies)]) };
    }
    case "late_result":
      return { filesChanged: withChanged(task, event.changed) };
    case "interrupted":
    case "discarded":
      if (event.step === undefined) return { open: undefined };
      return {
        steps: task.steps.map((step) => (step.number === event.step ? { ...step, open: undefined } : step)),
      };
    case "model_called":
    case "veto_asked":
    case "setup_called":
    case "adoption_called":
    case "judge_called":
      return { status: running, steps: stepsAfter(task, event) };
    case "tool_called":
      return { ...afterCommand(task, event), status: running, steps: stepsAfter(task, event) };
    case "tool_returned":
      return { filesChanged: withChanged(task, event.changed), steps: stepsAfter(task, event) };
    case "step_passed":
    case "accepted":
    case "resolved": {
      const passed = withFinalStep(stepsAfter(task, event), event.step);
      return { ...(event.type === "accepted" && askedAnew(task)), status: movedOn(task), ...passed };
    }
    case "model_replied":
      return { failures: 0, steps: stepsAfter(task, event) };
    case "model_failed":
    case "judge_failed":
      return { failures: event.reason.wait?.failures ?? task.failures, steps: stepsAfter(task, event) };
    case "step_started":
    case "context_added":
    case "worker_noted":
    case "agent_said":
    case "agent_claimed":
    case "request_refused":
    case "tools_requested":
    case "veto_passed":
    case "setup_returned":
    case "reported":
    case "unsaved_allowed":
    case "judge_asked":
    case "judge_answered":
    case "step_returned":
    case "step_blocked":
      return { steps: stepsAfter(task, event) };
  }
}

/** The next round's judges see the work of one that was not completed, so only a completed one is kept. */
function withEndedRound(task: Task): readonly Round[] {
  const proof = task.status.name === "completed" && proofOf(task);
  if (!proof) return task.rounds;
  const receipt = { ...proof, round: task.generation, report: resultOf(task) };
  return [...task.rounds, { receipt, stretches: task.writes.stretches.length }];
}

const stepsAfter = (task: Task, event: StepEvent): Step[] =>
  task.steps.map((step) => (step.number === event.step ? reduceStep(step, event, task) : step));

const withFinalStep = (steps: Step[], last: number): Changes => ({
  steps,
  finalStep: steps.some(isOutstanding) ? undefined : last,
});

const withChanged = ({ filesChanged }: Task, changed: readonly string[] | undefined) =>
  changed ? [...new Set([...filesChanged, ...changed])] : filesChanged;

/** An approval was of the plan as it stood, so it goes. */
const planned = (task: Task, kept: readonly Step[], added: readonly PlannedStep[]): Changes => ({
  answers: [],
  approval: undefined,
  plannedWith: task.clarifications.length,
  sentBack: undefined,
  steps: [...kept, ...added.map((plan, index) => pendingStep(plan, kept.length + index + 1))],
});

function answered(task: Task, event: Extract<Event, { approval: string }>): Changes {
  const isNamed = (holder: Task | Step) => holder.approval?.request.id === event.approval;
  const lapsed = {
    code: "approval_expired",
    message: `Approval ${event.approval} expired, and nothing was run.`,
  } as const;
  const next = ({ request }: ApprovalState): ApprovalState | undefined => {
    if (event.type === "approved") return { request, state: "granted", expiresAt: event.expiresAt };
    return event.type === "denied" ? { request, state: "denied", note: event.note } : undefined;
  };
  if (task.approval && isNamed(task)) {
    const approval = next(task.approval);
    return { approval, halt: approval ? task.halt : lapsed };
  }
  const steps = task.steps.map((step) => {
    if (!step.approval || !isNamed(step)) return step;
    const approval = next(step.approval);
    return approval ? { ...step, approval, denied: step.denied || approval.state === "denied" } : blocked(step, lapsed);
  });
  return { steps };
}

const stale = (open: OpenCall | undefined) => open && { ...open, stale: true };

/** The strategy's questions were about the task as it stood before the operator's order. */
const askedAnew = (task: Task): Changes => ({ open: stale(task.open), answers: [] });

const asksAboutTests = ({ approval }: Step) => approval?.request.subject === "tests";

/** A verdict or a plan on the way was asked for before the request changed, so it no longer counts. */
function requestChanged(task: Task, toWorker = false): Changes {
  const steps = task.steps.map((step): Step => {
    const code = reasonOf(step)?.code;
    const own = phaseReached(step);
    // An attempt that has been chosen is merged as it is, and the step's judges then see the news.
    if (own.name === "adopting") {
      const before = { ...own, isOutdated: true };
      return { ...step, phase: step.phase.name === "blocked" ? { ...step.phase, before } : before };
    }
    const mayStillChange = step.attempt && hasPassed(step) && task.steps[step.attempt.of - 1]?.phase.name === "trying";
    const isLast = step.number === task.finalStep || mayStillChange;
    const isReported = step.phase.name === "judging" || isLast || (code && isJudgeOutage(code));
    if (toWorker && isReported && !step.plan.call)
      return { ...reworked(step), open: stale(step.open), approval: undefined, reopened: false };
    if (isLast) return rejudged(step);
    // The worker must hear what the operator has to say about its changes to the tests.
    if (asksAboutTests(step)) return { ...reworked(step), approval: undefined };
    if (step.phase.name !== "judging") return { ...step, rounds: [] };
    return { ...step, phase: { name: "judging", says: step.phase.says }, open: stale(step.open) };
  });
  const isFreed = task.status.name === "waiting" && task.steps.some(asksAboutTests);
  return { ...askedAnew(task), steps, status: isFreed ? queued : task.status };
}

/** A call that waits for an approval meets the gates again, and each step gets its corrections anew. */
function amended(task: Task, event: EventOf<"amended">): Changes {
  const { checks, hiddenChecks, authority } = event;
  const judged = hasNewChecks(event) && task.status.name !== "completed" ? requestChanged(task) : {};
  const steps = (judged.steps ?? task.steps).map((step): Step => {
    const isAsking = step.approval?.state === "pending" && step.approval.request.subject === "call";
    return { ...step, rejected: [], approval: isAsking ? undefined : step.approval };
  });
  const status = task.status.name === "waiting" ? queued : task.status;
  return {
    ...judged,
    steps,
    status,
    oneAttemptOnly: undefined,
    entry: { ...task.entry, checks, hiddenChecks, authority },
    original: task.original ?? task.entry,
  };
}

function rechecked(task: Task, step: Step): Step {
  if (task.status.name === "completed") {
    return step.number === task.finalStep ? { ...rejudged(step), reopened: true, rechecks: 0 } : step;
  }
  return mayRecheck(step) ? { ...rejudged(step), rechecks: 0 } : step;
}

function woken(step: Step): Step {
  if (step.phase.name !== "blocked") return step;
  const { reason, before } = step.phase;
  if (!reason.wait && (!isJudgeOutage(reason.code) || step.rechecks >= bounds.rechecks)) return step;
  // When it is the second opinion that failed, the inconclusive judge is not asked again.
  const isSecond = before.name === "judging" && step.verdicts.at(-1)?.verdict === "inconclusive";
  const next = isSecond ? { ...step, phase: before } : resumed(step);
  return reason.wait ? next : { ...next, rechecks: step.rechecks + 1 };
}
