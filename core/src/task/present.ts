import type { ReasonCode } from "../contract/errors.js";
import type { StepDetail, StepSummary, TaskDetail, TaskSummary } from "../contract/operator.js";
import type { StepStatus, StepView, TaskView } from "../contract/task.js";
import { isJudgeOutage, tierAbove } from "./rules.js";
import { isActive, type Phase, reasonOf, type Standing, type Step, type Task } from "./state.js";

/** A task as others see it: plugins, lists and `show`. */

const phaseStatus: Record<Phase["name"], StepStatus> = {
  pending: "pending",
  thinking: "running",
  acting: "running",
  judging: "judging",
  blocked: "blocked",
  passed: "completed",
};

const stepStatus = (step: Step, standing: Standing): StepStatus =>
  standing.status === "cancelled" && isActive(step) ? "cancelled" : phaseStatus[step.phase.name];

export function nextCommand(id: string, code: ReasonCode): string {
  if (isJudgeOutage(code) || code === "judge_missing") return `docket recheck ${id}`;
  if (code === "effect_in_doubt") return `docket resolve ${id} --happened | --not-happened`;
  if (code === "strategy_missing") return `docket resume ${id}`;
  return code === "record_damaged" ? `docket cancel ${id}` : `docket retry ${id}`;
}

const stepSummary = (step: Step, standing: Standing): StepSummary => ({
  tier: step.tier,
  model: step.model ?? null,
  status: stepStatus(step, standing),
});

function titleOf(request: string): string {
  const line = request.slice(0, 81).split("\n", 1)[0] ?? "";
  return line.length > 80 ? `${line.slice(0, 79).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export function summaryOf({ id, standing, entry, createdAt, steps }: Task): TaskSummary {
  return {
    id,
    status: standing.status,
    reason: standing.status === "blocked" ? { ...standing.reason, next: nextCommand(id, standing.reason.code) } : null,
    title: titleOf(entry.task),
    workspace: entry.authority.workspace,
    strategy: `${entry.strategy.id}@${entry.strategy.version}`,
    createdAt: new Date(createdAt).toISOString(),
    steps: steps.map((step) => stepSummary(step, standing)),
    approvals: [],
  };
}

const stepDetail = (step: Step, standing: Standing): StepDetail => ({
  ...step.plan,
  ...stepSummary(step, standing),
  servedBy: step.servedBy ?? null,
  toolCalls: step.record.length,
  report: step.report ?? null,
  verdicts: step.verdicts,
  override: step.override ?? null,
});

export function detailOf(task: Task): TaskDetail {
  const { entry, standing, steps, finalStep } = task;
  return {
    ...summaryOf(task),
    task: entry.task,
    clarifications: task.clarifications,
    outcomes: entry.outcomes,
    checks: entry.checks,
    key: entry.key ?? null,
    authority: entry.authority,
    steps: steps.map((step) => stepDetail(step, standing)),
    result: standing.status === "completed" && finalStep ? (steps[finalStep - 1]?.report ?? null) : null,
    filesChanged: task.filesChanged,
    usage: task.spent,
    revision: task.revision,
  };
}

const { freeze } = Object;

const stepView = (step: Step, standing: Standing): StepView =>
  freeze({
    number: step.number,
    task: step.plan.task,
    tier: step.tier,
    reason: step.plan.reason,
    evidence: step.plan.evidence,
    outcomes: freeze(step.plan.outcomes),
    status: stepStatus(step, standing),
    report: step.report,
    blockedBy: freeze(reasonOf(step)),
    mayMoveUpTo: tierAbove(step),
  });

export function viewOf({ id, entry, standing, clarifications, answers, steps }: Task): TaskView {
  return freeze({
    id,
    status: standing.status,
    reason: standing.status === "blocked" ? freeze(standing.reason) : undefined,
    task: entry.task,
    clarifications: freeze(clarifications),
    outcomes: freeze(entry.outcomes),
    checks: freeze(entry.checks),
    tier: entry.tier,
    answers: freeze(answers.map((answer) => freeze(answer))),
    steps: freeze(steps.map((step) => stepView(step, standing))),
  });
}
