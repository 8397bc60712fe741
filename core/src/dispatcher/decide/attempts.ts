import type { Action } from "../../contract/strategy.js";
import type { Reason } from "../../contract/task.js";
import { outsideGrant } from "../../gates/rules.js";
import {
  type AttemptStep,
  attemptNamed,
  attemptsOf,
  hasRivals,
  markOf,
  openAttempts,
  ownView,
} from "../../task/attempts/rules.js";
import { expired } from "../../task/rules.js";
import { hasPassed, nameOf, planOf, reasonOf, type Step, type Task } from "../../task/state.js";
import { isDirty } from "../../task/writes.js";
import type { Round } from "../call.js";
import { mayWrite } from "./may-write.js";

const aboutHosts = ({ entry: { authority } }: Task) =>
  authority.network.length > 0 && authority.secrets.length === 0
    ? " If a granted host only serves downloads, list it in gates.downloadHosts."
    : "";

/** True if the task gets one attempt at a time, since each of several could have the same effect outside. */
function isLimited({ draft, runtime: { toolbox } }: Round): boolean {
  if (draft.task.oneAttemptOnly !== undefined) return true;
  const { authority } = draft.task.entry;
  const tools = toolbox.catalog.specsFor(authority).map(({ name }) => name);
  const grant = outsideGrant(authority, tools, toolbox.policy);
  const why = `The task gets one attempt at a time, since ${grant}, and no fork can take back an effect outside the workspace.${aboutHosts(draft.task)}`;
  if (grant) draft.add({ type: "attempts_limited", why });
  return grant !== undefined;
}

export function startAttempt(
  round: Round,
  { step: of, tier, maxModelCalls }: Extract<Action, { type: "attempt" }>,
): void {
  const { draft, runtime } = round;
  if (openAttempts(draft.task, of).length > 0 && isLimited(round)) return;
  const [step, attempt] = [draft.task.steps.length + 1, attemptsOf(draft.task).length + 1];
  draft.add({ type: "attempt_started", step, of, attempt, tier, worker: runtime.workers[tier]?.id, maxModelCalls });
}

function discardRivals({ draft }: Round, kept: AttemptStep): void {
  for (const { number: step } of openAttempts(draft.task, kept.attempt.of)) {
    if (step !== kept.number) draft.add({ type: "attempt_discarded", step });
  }
}

export function chooseAttempt(round: Round, number: number): void {
  const chosen = attemptNamed(round.draft.task, number);
  discardRivals(round, chosen);
  round.draft.add({ type: "attempt_chosen", step: chosen.number });
}

/** A task may get such a grant, or move to a host with no sandbox, while several attempts are open. */
export function limitAttempts(round: Round): void {
  for (const { number } of planOf(round.draft.task)) {
    const open = openAttempts(round.draft.task, number);
    if (open.length > 1 && isLimited(round)) discardRivals(round, open.find(hasPassed) ?? (open[0] as AttemptStep));
  }
}

export const whyNotOutside = (task: Task, step: Step): string | undefined =>
  hasRivals(task, step)
    ? "Several attempts run at once, so none may act outside its copy of the workspace."
    : undefined;

/** True once the attempt has its fork, which begins as the workspace is after the task's setup. Or else why it cannot. */
export function hasFork(round: Round, step: AttemptStep): boolean | Reason {
  const failed = (why: string): Reason => ({
    code: "fork_failed",
    message: `${nameOf(step, true)} needs a fork of the workspace. ${round.runtime.secrets.mask(why)}`,
  });
  if (!step.attempt.fork) {
    // The setup is the task's, so it fails for all who wait for it.
    const reasons = openAttempts(round.draft.task).map((each) => (each.attempt.fork ? undefined : reasonOf(each)));
    const failedSetup = reasons.find((reason) => reason?.code === "setup_failed");
    if (failedSetup) return failedSetup;
    const turn = round.writer(round.draft.task);
    if (turn === false) return false;
    const advice = "The direct strategy can do without.";
    if (turn !== true) return failed(`No snapshot could be taken. ${turn} ${advice}`);
    if (!round.draft.task.writes.open) return failed(`The task has no snapshots (see gates.snapshots). ${advice}`);
    if (!mayWrite(round, step.number)) return false;
  }
  const answer = round.fork(round.draft.task, step);
  return typeof answer === "string" ? failed(answer) : answer;
}

/** Takes a step on to the merge of its chosen attempt. Returns why it must block. */
export function adopt(round: Round, step: number, from: number): Reason | undefined {
  const { draft, calls, takeSlot } = round;
  const chosen = draft.step(from) as AttemptStep;
  const ready = expired(draft.task, draft.now) ?? hasFork(round, chosen);
  if (ready !== true) return ready || undefined;
  // The workspace has been others' to change for as long as the attempts took.
  const isSaved =
    !isDirty(ownView(draft.task, chosen)) && round.writer(draft.task, draft.step(step).activeSince) !== false;
  if (!isSaved || !mayWrite(round, step) || !takeSlot(step)) return undefined;
  draft.add({ type: "adoption_called", step });
  calls.push({ type: "adopt", lane: step });
  return undefined;
}

/** What the operator must know when an attempt is why the task stops. */
export function aboutAttempt(task: Task, step: AttemptStep): string {
  const mark = markOf(step);
  const noMore = mark ? ` No other attempt follows, since ${mark}.${step.denied ? "" : aboutHosts(task)}` : "";
  const see = `docket diff ${task.id} --attempt ${step.attempt.number}`;
  return `\nThe workspace has none of this step's work.${noMore} To see the attempt: ${see}`;
}
