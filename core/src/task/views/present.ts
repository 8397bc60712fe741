import type { ReasonCode } from "../../contract/errors.js";
import type { AttemptView, StepView, TaskView } from "../../contract/task.js";
import type {
  AttemptDetail,
  OutcomeState,
  StepDetail,
  StepSummary,
  TaskDetail,
  TaskSummary,
} from "../../contract/task-views.js";
import { allowedOrders, openApprovals } from "../allowed.js";
import { type AttemptStep, attemptsOf, hasFailed, leadingAttempt, mayAttempt, whyStopped } from "../attempts/rules.js";
import { isJudgeOutage, mayRevise, tierAbove } from "../rules.js";
import {
  hasAttempts,
  hasPassed,
  pendingApprovals,
  planOf,
  reasonOf,
  type Step,
  type Task,
  whyHalted,
} from "../state.js";
import { presentUndos } from "../writes.js";
import { receiptOf } from "./receipt.js";
import { attemptStatus, phaseStatus, stepStatus } from "./status.js";

/** A task as others see it: plugins, lists and `show`. */

/** A spread that then adds keys is many times slower in Node 20. */
const extended = <Base extends object, More extends object>(base: Base, more: More): Base & More =>
  Object.assign({}, base, more);

export function nextCommand(task: Task, code: ReasonCode): string {
  const { id } = task;
  if (task.status.name === "queued") return `docket resume ${id}`;
  if (code === "approval_needed") return `docket approve ${pendingApprovals(task)[0]?.id}`;
  if (code === "grant_missing") return `docket amend ${id} GRANT`;
  if (code === "authority_expired") return `docket reopen ${id}`;
  if (isJudgeOutage(code) || code === "judge_missing") return `docket recheck ${id}`;
  if (code === "effect_in_doubt") return `docket resolve ${id} --happened | --not-happened`;
  if (code === "strategy_missing" || code === "workspace_missing") return `docket resume ${id}`;
  return code === "record_damaged" ? `docket cancel ${id}` : `docket retry ${id}`;
}

function stepSummary(step: Step, task: Task): StepSummary {
  const isTried = step.phase.name === "trying" || step.phase.name === "adopting";
  const { tier, model = null } = (isTried && leadingAttempt(task, step.number)) || step;
  return { tier, model, status: stepStatus(step, task) };
}

function titleOf(request: string): string {
  const line = request.slice(0, 81).split("\n", 1)[0] ?? "";
  return line.length > 80 ? `${line.slice(0, 79).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export function summaryOf(task: Task): TaskSummary {
  const { id, status, entry, createdAt } = task;
  const reason = whyHalted(task);
  return {
    id,
    status: status.name,
    reason: reason ? { ...reason, next: nextCommand(task, reason.code) } : null,
    title: titleOf(entry.task),
    workspace: entry.authority.workspace,
    worktreeOf: entry.authority.worktree?.source,
    project: entry.project?.name,
    strategy: `${entry.strategy.id}@${entry.strategy.version}`,
    createdAt: new Date(createdAt).toISOString(),
    steps: planOf(task).map((step) => stepSummary(step, task)),
    approvals: openApprovals(task).map(({ action: _, hash: __, ...rest }) => rest),
    origin: entry.origin,
    closed: task.closed || undefined,
  };
}

/** True only if their summaries are equal. Most commits change nothing that a summary shows. */
export function haveSameSummary(a: Task, b: Task): boolean {
  const isSame = (step: Step, other: Step | undefined) =>
    step === other ||
    (step.tier === other?.tier &&
      step.model === other.model &&
      step.approval === other.approval &&
      phaseStatus[step.phase.name] === phaseStatus[other.phase.name]);
  return (
    a.status === b.status &&
    a.status.name === "running" &&
    a.closed === b.closed &&
    a.entry === b.entry &&
    a.approval === b.approval &&
    a.steps.length === b.steps.length &&
    a.steps.every((step, index) => isSame(step, b.steps[index]))
  );
}

const workOf = (step: Step) => ({
  servedBy: step.servedBy ?? null,
  toolCalls: step.record.length,
  report: step.report ?? null,
  verdicts: step.verdicts,
  override: step.override ?? null,
  testsAllowedBy: step.testsAllowedBy,
});

const stepDetail = (step: Step, task: Task): StepDetail =>
  extended(extended(step.plan, stepSummary(step, task)), workOf(step));

const attemptDetail = (step: AttemptStep, task: Task): AttemptDetail => ({
  number: step.attempt.number,
  step: step.attempt.of,
  stepInEvents: step.number,
  ...stepSummary(step, task),
  status: attemptStatus(step, task),
  blockedBy: whyStopped(step),
  ...workOf(step),
  filesChanged: step.attempt.own.filesChanged,
  usage: step.attempt.spent,
});

function outcomeState(task: Task, text: string, number: number): OutcomeState {
  const [{ status, waived, finalStep }, steps] = [task, planOf(task)];
  const serving = steps.filter(({ plan, phase }) => phase.name !== "dropped" && plan.outcomes?.includes(number));
  const about = { text, steps: serving.map((step) => step.number) };
  const note = waived[number];
  if (note !== undefined) return { ...about, state: "waived", evidence: [note] };
  const evidence = serving
    .filter(hasPassed)
    .flatMap(({ override, verdicts }) => override ?? verdicts.map(({ judge, reason }) => `${judge}: ${reason}`));
  if (status.name !== "completed") return { ...about, state: "open", evidence };
  const overridden = steps.some(
    (step) => step.override !== undefined && (step.number === finalStep || serving.includes(step)),
  );
  return { ...about, state: overridden ? "accepted" : "confirmed", evidence };
}

/** The reports of the steps that the plan ends in. A step with no `after` needs every one before it. */
export function resultOf(task: Task): string | null {
  const [{ finalStep }, passed] = [task, planOf(task).filter(hasPassed)];
  const needed = new Set(passed.flatMap(({ plan }) => plan.after ?? []));
  const lastInOrder = passed.findLast(({ plan }) => !plan.after)?.number ?? 0;
  const ends = passed.filter(({ number }) => number === finalStep || (number >= lastInOrder && !needed.has(number)));
  if (ends.length <= 1) return ends[0]?.report ?? null;
  return ends.map(({ number, report = "" }) => `Step ${number}: ${report}`).join("\n\n");
}

export function detailOf(task: Task, now: number): TaskDetail {
  const { entry, status } = task;
  const undone = presentUndos(task).map(({ step }) => step ?? ("all" as const));
  return extended(summaryOf(task), {
    task: entry.task,
    clarifications: task.clarifications,
    outcomes: entry.outcomes,
    checks: entry.checks,
    earlier: task.earlier,
    hiddenChecks: entry.hiddenChecks,
    key: entry.key ?? null,
    authority: entry.authority,
    generation: task.generation,
    book: entry.outcomes.map((text, index) => outcomeState(task, text, index + 1)),
    approvals: openApprovals(task),
    orders: allowedOrders(task, now),
    steps: planOf(task).map((step) => stepDetail(step, task)),
    attempts: hasAttempts(task) ? attemptsOf(task).map((step) => attemptDetail(step, task)) : undefined,
    oneAttemptOnly: task.oneAttemptOnly,
    result: status.name === "completed" ? resultOf(task) : null,
    filesChanged: task.filesChanged,
    usage: task.spent,
    receipt: receiptOf(task),
    ranOn: task.writes.ranOn.length > 0 ? task.writes.ranOn : undefined,
    undone: undone.length > 0 ? undone : undefined,
    applied: task.writes.applied,
    releases: task.releases.length > 0 ? task.releases : undefined,
    revision: task.revision,
  });
}

/** Parts that the task shares with an earlier view are frozen already, and are passed over. */
export function frozen<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const key in value) frozen(value[key]);
  return Object.freeze(value);
}

const verdictsOf = ({ verdicts }: Step) => verdicts.map(({ judge, verdict, reason }) => ({ judge, verdict, reason }));

const attemptView = (step: AttemptStep, task: Task): AttemptView => ({
  number: step.attempt.number,
  tier: step.tier,
  status: attemptStatus(step, task),
  report: step.report,
  verdicts: verdictsOf(step),
  blockedBy: whyStopped(step),
  hasFailed: hasFailed(step),
  diff: step.attempt.diff,
});

const stepView = (step: Step, task: Task): StepView =>
  extended(step.plan, {
    number: step.number,
    tier: step.tier,
    status: stepStatus(step, task),
    report: step.report,
    verdicts: verdictsOf(step),
    blockedBy: reasonOf(step),
    mayMoveUpTo: tierAbove(step),
    attempts: attemptsOf(task, step.number).map((each) => attemptView(each, task)),
    mayAttempt: mayAttempt(task, step),
  });

export function viewOf(task: Task): TaskView {
  const { id, entry, status, clarifications, answers, revisions } = task;
  return frozen({
    id,
    status: status.name,
    reason: whyHalted(task),
    task: entry.task,
    origin: entry.origin,
    clarifications,
    outcomes: entry.outcomes,
    waived: Object.keys(task.waived).map(Number),
    checks: entry.checks,
    earlier: task.earlier,
    tier: entry.tier,
    written: entry.steps,
    sentBack: task.sentBack,
    answers,
    steps: planOf(task).map((step) => stepView(step, task)),
    revisions,
    mayRevise: mayRevise(task),
  });
}
