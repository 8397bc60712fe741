import type { AttemptDetail, Diff, ProjectService, StepDetail, TaskDetail, TaskSummary } from "@docket-agent/core";
import { excerpt } from "@docket-agent/kit/excerpt";
import { receiptText } from "@docket-agent/kit/receipt";
import { describeUsage } from "@docket-agent/kit/spent";
import { isLive } from "@docket-agent/kit/status";
import { isInstalled } from "@docket-agent/kit/test-paths";
import type { Context } from "../context.js";
import { describeApproval, describeChoice } from "./approval.js";
import { describeChanges } from "./diff.js";
import { gistOf } from "./event.js";
import { count, indented, oneLine, table } from "./text.js";
import { describeWaysOn } from "./ways-on.js";

const workerOf = ({ tier, model }: StepDetail | AttemptDetail) => (model ? `${tier}, ${model}` : tier);

const describeWork = ({ report, verdicts, override }: StepDetail | AttemptDetail, reports: boolean) => [
  ...(reports && report ? ["     report:", indented(report, 7)] : []),
  ...verdicts.map((each) => `     judge ${each.judge}: ${each.verdict}. ${oneLine(gistOf(each))}`),
  ...(override === null ? [] : [`     override by the operator: ${oneLine(override, 300)}`]),
];

function describeStep(step: StepDetail, index: number, reports: boolean): string {
  const head = `  ${index + 1}. ${step.status} [${step.call ? "command" : workerOf(step)}] ${oneLine(step.task)}`;
  return [head, ...describeWork(step, reports)].join("\n");
}

function describeAttempts({ id, attempts, oneAttemptOnly, steps }: TaskDetail, { command }: Context, reports: boolean) {
  if (!attempts) return undefined;
  const lines = attempts.flatMap((attempt) => {
    const { number, step, status, blockedBy, filesChanged, usage, verdicts } = attempt;
    const at = steps.length > 1 ? `step ${step}, ` : "";
    const changed = `${count(filesChanged.filter((path) => !isInstalled(path)).length, "file")} changed${status === "adopted" ? "" : " in its fork"}`;
    const head = `  ${number}. ${status} [${workerOf(attempt)}] ${at}${changed}. ${describeUsage(usage)}`;
    // Its step has its verdicts.
    if (status === "adopted") return head;
    const why = blockedBy?.message;
    const isSaid = verdicts.some(
      ({ verdict, reason }) => verdict !== "completed" && why?.includes(reason.slice(0, 200)),
    );
    return [head, ...describeWork(attempt, reports), ...(why && !isSaid ? [`     ${oneLine(why, 200)}`] : [])];
  });
  const see = `To see one: ${command(`docket diff ${id} --attempt N`)}`;
  return ["Attempts", ...lines, ...(oneAttemptOnly ? [oneAttemptOnly] : []), see].join("\n");
}

/** What is printed only when it is asked for. */
export interface Detail {
  readonly reports?: boolean | undefined;
  /** A branch's diff that would push the report off the screen. */
  readonly longDiff?: boolean;
}

const shortDiffLines = 40;

function describeWorktree(task: TaskDetail, { command }: Context, { longDiff }: Detail): string | undefined {
  const { id, authority, changes, status, applied } = task;
  if (!authority.worktree) return undefined;
  const { branch, repository } = authority.worktree;
  const apply = command(`docket apply ${id}`);
  if (applied?.finished) return `Applied to ${repository}, which was then at commit ${applied.to.slice(0, 12)}.`;
  if (applied) return `An apply to ${repository} was cut off. To finish it: ${apply}`;
  const { diff = "", notes = [], next = [] } = changes ?? {};
  const mayMerge = next.length > 0 && !isLive(status);
  return [
    `Branch ${branch} of ${repository}, without what was uncommitted there`,
    ...(diff && (longDiff || diff.split("\n").length <= shortDiffLines) ? [indented(diff.trimEnd())] : []),
    ...notes.map((note) => indented(note)),
    ...(mayMerge && status === "completed" ? ["", `To take the work and clean up: ${apply}`] : []),
    ...(mayMerge ? ["", "To take it by hand", ...next.map((line) => indented(line))] : []),
  ].join("\n");
}

const list = (title: string, items: readonly string[]) =>
  items.length > 0 && [title, ...items.map((item) => `  ${oneLine(item, 300)}`)].join("\n");

const hiddenOutputLength = 2000;

/** The judges' reasons go to models, so they say nothing of these. */
const describeHiddenChecks = ({ steps, attempts = [] }: TaskDetail): string =>
  [...steps, ...attempts.filter(({ status }) => status === "blocked")]
    .flatMap(({ verdicts }) => verdicts.flatMap(({ checks = [] }) => checks))
    .filter(({ hidden, now }) => hidden && now !== "passed")
    .map(({ command, now, output = "" }) =>
      `Hidden check (${now}), shown to no model: ${oneLine(command, 300)}\n${indented(excerpt(output, hiddenOutputLength))}`.trimEnd(),
    )
    .join("\n\n");

const maxRounds = 10;

function describeRounds({ earlier = [] }: TaskDetail): string | false {
  const rounds = earlier.map(({ wasCompleted, report, followUp }, index) => {
    const ending = `${wasCompleted ? "completed" : "not completed"}${report ? `: ${oneLine(report)}` : ""}`;
    return `  ${index + 1}. ${ending}\n     followed up with: ${oneLine(followUp)}`;
  });
  return rounds.length > 0 && ["Earlier rounds", ...rounds.slice(-maxRounds)].join("\n");
}

export const describeService = ([name, { command, port }]: readonly [string, ProjectService]): string =>
  `${name}${port ? ` (port ${port})` : ""}: ${command}`;

function describeWrites(
  { id, status, filesChanged, ranOn, undone, applied }: TaskDetail,
  diff: Diff | undefined,
  { command }: Context,
): string {
  const changes = diff ? describeChanges("Changed", diff) : "";
  const notes = diff?.notes ?? [];
  return [
    // With no snapshot, the tools' own word is all that there is.
    changes ||
      (notes.length > 0 && list("Files changed", filesChanged)) ||
      (status === "completed" && notes.length === 0 && "No files changed."),
    ...notes,
    ranOn && `It ran on the unfinished changes of task ${ranOn.join(", ")}.`,
    undone &&
      `The operator has undone ${undone.includes("all") ? "this" : `step ${undone.join(", ")}`}. To take that back: ${command(`docket undo ${id} --redo`)}`,
    changes && !undone && `See it: ${command(`docket diff ${id}`)}`,
    changes && !undone && !applied && `Take it back: ${command(`docket undo ${id}`)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

export function describeTask(task: TaskDetail, context: Context, diff?: Diff, detail: Detail = {}): string {
  const [{ command }, { reports = false }] = [context, detail];
  const { id, status, reason, steps, result, receipt, usage } = task;
  const { setup, services = {} } = task.authority;
  const parts = [
    `Task ${id} is ${status}: ${oneLine(task.title)}\nIn ${task.workspace}${task.project ? ` (project ${task.project})` : ""}, by ${task.strategy}`,
    list(
      "Clarifications",
      task.clarifications.filter((text) => !task.earlier?.some(({ followUp }) => followUp === text)),
    ),
    describeRounds(task),
    setup !== undefined && list("Setup", [setup]),
    list("Services", Object.entries(services).map(describeService)),
    list(
      "Outcomes",
      task.book.map(({ state, text }, index) => `${index + 1}. ${state}: ${text}`),
    ),
    steps.length > 0 && ["Steps", ...steps.map((step, index) => describeStep(step, index, reports))].join("\n"),
    describeAttempts(task, context, reports),
    result !== null && `Report\n${indented(result || "(The worker gave none.)")}`,
    !reports &&
      steps.some(({ report }) => report && report !== result) &&
      `For each step's report: ${command(`docket show ${id} --reports`)}`,
    describeWrites(task, diff, context),
    describeWorktree(task, context, detail),
    describeHiddenChecks(task),
    receipt ? `Receipt\n${receiptText(receipt)}` : usage.modelCalls > 0 && describeUsage(usage),
    ...task.approvals.map((approval) => `${describeApproval(approval)}\n${describeChoice(approval, context)}`),
    reason &&
      status !== "waiting" &&
      `${status === "blocked" ? "Blocked" : "Asleep"} (${reason.code})\n${indented(reason.message)}\n${describeWaysOn(task, context)}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

export function describeList(tasks: readonly TaskSummary[]): string {
  const rows = tasks.map(({ id, status, reason, steps, createdAt, title }) => [
    id,
    reason ? `${status} (${reason.code})` : status,
    steps.length > 0 ? `${steps.filter((step) => step.status === "completed").length}/${steps.length}` : "-",
    createdAt.slice(0, 16).replace("T", " "),
    oneLine(title, 60),
  ]);
  return table([["ID", "STATUS", "STEPS", "CREATED (UTC)", "TASK"], ...rows]);
}
