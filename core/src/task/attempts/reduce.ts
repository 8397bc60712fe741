import { clipDiff } from "../clip.js";
import type { Event, EventOf } from "../events.js";
import { changedTests } from "../judging/changed-tests.js";
import { blocked } from "../reduce-step.js";
import { spend } from "../spend.js";
import { type Attempt, nothingSpent, passedSteps, pendingStep, type Step, type Task } from "../state.js";
import { noWrites, reduceWrites, type Writes } from "../writes.js";
import { type AttemptStep, ownView, whyStopped } from "./rules.js";

const maxDiffLength = 32_000;

const replaced = ({ steps }: Task, step: Step): Step[] => steps.with(step.number - 1, step);

export function attemptStarted(task: Task, event: EventOf<"attempt_started">): Step[] {
  const { step: number, of, tier, maxModelCalls } = event;
  const step = task.steps[of - 1] as Step;
  const own = { writes: noWrites, filesChanged: [], services: [] };
  const attempt = { number: event.attempt, of, maxModelCalls, own, spent: nothingSpent, outsideCalls: 0, diff: "" };
  const started: Step = {
    ...pendingStep(step.plan, number),
    attempt: { ...attempt, changedAt: task.revision + 1 },
    tier,
    // In its fork it is in no other step's way.
    prefixes: [],
    phase: { name: "working", failures: 0, retryAt: 0 },
    activeSince: task.revision + 1,
    startedAt: task.revision,
    passedSteps: passedSteps(task, step.plan.after),
  };
  return [...replaced(task, { ...step, phase: { name: "trying" }, activeSince: task.revision + 1 }), started];
}

function ended({ revision }: Task, step: AttemptStep, status: "discarded" | "adopted"): Step {
  const end = { status, revision, reason: whyStopped(step), changed: step.attempt.own.filesChanged.slice(0, 20) };
  return {
    ...step,
    phase: { name: "dropped" },
    open: undefined,
    approval: undefined,
    attempt: { ...step.attempt, end },
  };
}

export const attemptDiscarded = (task: Task, step: number): Step[] =>
  replaced(task, ended(task, task.steps[step - 1] as AttemptStep, "discarded"));

export function attemptChosen(task: Task, from: number): Step[] {
  const step = task.steps[(task.steps[from - 1] as AttemptStep).attempt.of - 1] as Step;
  return replaced(task, { ...step, phase: { name: "adopting", from, tries: 0 } });
}

/** The step takes over the attempt's record. It keeps the verdicts only if they were about just these files. */
export function adoptionReturned(task: Task, event: EventOf<"adoption_returned">): Step[] {
  const step = task.steps[event.step - 1] as Step;
  if (step.phase.name !== "adopting") throw new Error(`Step ${step.number} has no attempt to adopt.`);
  if (event.reason) return replaced(task, blocked(step, event.reason));
  const chosen = task.steps[step.phase.from - 1] as AttemptStep;
  const { tier, model, servedBy, context, record, recordLength, report, verdicts } = chosen;
  // The operator accepted it for the request as it was then.
  const override = step.phase.isOutdated ? undefined : chosen.override;
  const stillHolds = event.isAsJudged && !step.phase.isOutdated;
  const final = stillHolds && chosen.phase.name === "passed" ? chosen.phase.final : undefined;
  const adopting: Step = {
    ...step,
    ...{ tier, model, servedBy, context, record, recordLength, report, verdicts, override },
    phase: override === undefined ? { name: "judging", says: "complete", final } : { name: "passed" },
    testsAllowed: chosen.testsAllowedBy === "operator" ? changedTests(task, verdicts)?.diff : undefined,
    open: undefined,
    // No worker has a conversation about the merged files, so a rejection waits for the operator.
    reopened: true,
    hasHistory: true,
    startedAt: task.revision,
  };
  return replaced(task, adopting).with(chosen.number - 1, ended(task, chosen, "adopted"));
}

/** A fork begins with the task's own writing, so that its judges are told of earlier steps' changes too. */
function writesInFork(
  task: Task,
  { fork, own }: Attempt,
  { snapshot: from, at }: Event & EventOf<"fork_made">,
): Writes {
  const open = { from, since: at, generation: task.generation, steps: [] };
  if (fork) return { ...own.writes, open };
  const { stretches, start, setUp, wentUnsaved } = task.writes;
  const fresh = { stretches: stretches.length, at, installed: start?.installed, isFixed: false };
  return { ...noWrites, stretches, setUp, wentUnsaved, open, start: start?.isFixed ? start : fresh };
}

function attemptAfter(attempt: Attempt, event: Event, task: Task): Attempt {
  switch (event.type) {
    case "fork_made": {
      const { folder, root, original, isInPlace, snapshot, at } = event;
      const fork = { folder, root, original, isInPlace, start: attempt.fork?.start ?? snapshot, madeAt: at };
      return { ...attempt, fork, own: { ...attempt.own, writes: writesInFork(task, attempt, event) } };
    }
    case "judge_answered":
      return event.given?.change && event.given.change.diff.length >= attempt.diff.length
        ? { ...attempt, diff: structuredClone(clipDiff(event.given.change.diff, maxDiffLength)) }
        : attempt;
    case "reported":
      return { ...attempt, diff: "", passedAt: undefined };
    case "step_passed":
      return { ...attempt, passedAt: attempt.own.writes.open?.from };
    default:
      return attempt;
  }
}

/** A call counts from its intent on, so that one which is cut off stays counted. */
function outsideCallsAfter({ attempt: { outsideCalls }, open }: AttemptStep, event: Event): number {
  if ("reach" in event && event.reach === "outside") return outsideCalls + 1;
  const wasCounted = open && "reach" in open.intent && open.intent.reach === "outside";
  return outsideCalls - Number(Boolean(wasCounted && "stayedInside" in event && event.stayedInside));
}

/** Folds an event of an attempt. What it does in a fork is the attempt's own, and leaves the task's writing as it is. */
export function reduceInAttempt(
  task: Task,
  step: AttemptStep,
  event: Event,
  changes: (task: Task, event: Event) => Partial<Task>,
): Partial<Task> {
  const view = ownView(task, step);
  const { filesChanged = view.filesChanged, services = view.services, entry, ...rest } = changes(view, event);
  const own = { writes: reduceWrites(view, event), filesChanged, services };
  const next = (rest.steps ?? task.steps)[step.number - 1] as AttemptStep;
  const isForked = view !== task;
  const counts = {
    spent: spend(next.attempt.spent, event),
    outsideCalls: outsideCallsAfter(step, event),
    changedAt: task.revision + 1,
  };
  const attempt = attemptAfter({ ...next.attempt, ...counts, own: isForked ? own : next.attempt.own }, event, task);
  const steps = (rest.steps ?? task.steps).with(step.number - 1, { ...next, attempt });
  // A host that the operator has approved is granted to the task.
  const network = entry?.authority.network;
  const granted = network && { entry: { ...task.entry, authority: { ...task.entry.authority, network } } };
  const original = granted && { original: task.original ?? task.entry };
  return { ...rest, ...(isForked ? { writes: task.writes } : own), ...granted, ...original, steps };
}
