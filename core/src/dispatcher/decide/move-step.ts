import { failureOf } from "../../contract/errors.js";
import type { Reason } from "../../contract/task.js";
import { reachOfCheck, serviceCommands } from "../../gates/rules.js";
import { approvalFor } from "../../task/approvals.js";
import { type AttemptStep, ownView } from "../../task/attempts/rules.js";
import { recordFor } from "../../task/judging/evidence.js";
import { factsAmong, type JudgingMove, nextJudgingMove } from "../../task/judging/judging.js";
import { isHeldUp } from "../../task/plan.js";
import { isActive, type Step } from "../../task/state.js";
import { ranBy } from "../../task/step-writes.js";
import { isDirty } from "../../task/writes.js";
import { mayNotCall, type Round } from "../call.js";
import { adopt, hasFork } from "./attempts.js";
import { callTools } from "./call-tools.js";
import { mayRunChecks, mayWrite } from "./may-write.js";
import { moveWorker } from "./move-worker.js";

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
  if (phase.name === "adopting") return adopt(round, step.number, phase.from);
  const isReady = !step.attempt || hasFork(round, step as AttemptStep);
  if (isReady !== true) return isReady || undefined;
  if (phase.name === "working") return moveWorker(round, step);
  if (phase.name === "acting") return callTools(round, step, phase);
  // The judges wait for the snapshot that ends the worker's writing.
  if (phase.name === "judging" && phase.final === undefined && isDirty(ownView(round.draft.task, step), step.number))
    return undefined;
  let next: JudgingMove;
  try {
    next = nextJudgingMove(round.draft.task, step, round.runtime);
  } catch (thrown) {
    return { code: "judge_failed", message: `A judge failed before it was asked: ${failureOf(thrown).message}` };
  }
  if (next.type === "ask") return callJudge(round, step, next);
  if (next.type === "ask_operator") return askAboutTests(round, step.number, next);
  if (next.type !== "wait") round.draft.add(next);
  return undefined;
}

function askAboutTests(
  { draft, runtime }: Round,
  step: number,
  { why, diff }: Extract<JudgingMove, { type: "ask_operator" }>,
): Reason | undefined {
  const answer = approvalFor(
    draft,
    { subject: "tests", step, action: diff, why, binding: diff },
    runtime.approvalTimeoutMs,
  );
  if (answer.state === "granted") draft.add({ type: "step_passed", step, testsAllowedBy: "operator" });
  if (answer.state !== "denied") return undefined;
  const note = answer.note ? ` (${answer.note})` : "";
  return { code: "tests_denied", message: `The operator denied the changes to the tests${note}. ${why}` };
}

function callJudge(
  round: Round,
  step: Step,
  { judge, brief, before }: Extract<JudgingMove, { type: "ask" }>,
): Reason | undefined {
  const { draft, runtime, calls, takeSlot } = round;
  const { callsModel } = judge;
  const spentOut = mayNotCall(draft, runtime, callsModel);
  if (spentOut) return spentOut;
  const { final } = brief;
  // The last verdict covers every step's writing, their checks' included.
  if (final && ownView(draft.task, step).writes.open?.steps.some(({ number }) => number !== step.number))
    return undefined;
  const { hiddenChecks = [] } = draft.task.entry;
  const checks = [step.plan.check ?? [], final ? [...brief.checks, ...hiddenChecks] : []].flat();
  const runsChecks = checks.length > 0 || (brief.checks.length > 0 && judge !== runtime.checksJudge);
  if (step.approval?.state === "denied") {
    const { request, note } = step.approval;
    return { code: "check_denied", message: `The operator denied this${note ? ` (${note})` : ""}: ${request.action}` };
  }
  const commands = checks.length > 0 ? [...serviceCommands(draft.task.entry.authority), ...checks] : [];
  if (judge === runtime.checksJudge && !mayRunChecks(round, step.number, commands)) return undefined;
  if ((runsChecks && !mayWrite(round, step.number, ranBy(draft.task, step.number))) || !takeSlot(step.number))
    return undefined;
  const reachesOutside = (command: string) => reachOfCheck(command, draft.task, runtime.toolbox.policy) === "outside";
  draft.add({
    type: "judge_called",
    step: step.number,
    judge: judge.id,
    final,
    callsModel,
    writes: runsChecks || undefined,
    reach: step.attempt && runsChecks && [...commands, ...brief.checks].some(reachesOutside) ? "outside" : undefined,
  });
  const record = recordFor(draft.task, step, final, factsAmong(before, runtime));
  calls.push({ type: "judge", lane: step.number, judge, brief, record, saved: round.snapshot(step) });
  return undefined;
}
