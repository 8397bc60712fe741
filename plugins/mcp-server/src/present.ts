import type { CommandContext, Diff, ReasonCode, TaskDetail, TaskSummary } from "@docket-agent/core";
import { clip } from "@docket-agent/kit/excerpt";
import { receiptMarkdown } from "@docket-agent/kit/receipt/markdown";
import { isLive } from "@docket-agent/kit/status";
import { sliceWhole } from "@docket-agent/kit/text";
import { answerable, whyNotContinued } from "./follow-up.js";

/**
 * What a client is told. A task, its events and its approvals hold the hidden checks, so none of them is passed on
 * whole: each field here is chosen.
 */

/** Clients cut or refuse a result of more than some 10,000 tokens. */
const patchPageLength = 30_000;

/** Another reason's message is for the operator alone: it may quote an approval, a note or a plugin's error. */
const explained: readonly ReasonCode[] = [
  ...answerable,
  "judge_inconclusive",
  "grant_missing",
  "budget_exhausted",
  "authority_expired",
  "model_unavailable",
  "replies_unusable",
  "secret_missing",
];

export const summaryOf = ({ id, status, reason, title, createdAt }: TaskSummary) => ({
  id,
  status,
  reason: reason?.code,
  title,
  createdAt,
});

export function progressOf({ status, steps, usage }: TaskDetail): string {
  const passed = steps.filter((step) => step.status === "completed").length;
  return `${status}; steps passed: ${passed} of ${steps.length}; model calls: ${usage.modelCalls}`;
}

function nextFor(task: TaskDetail, { command }: CommandContext): string | undefined {
  const { id, status, reason, authority, applied } = task;
  if (isLive(status)) return "It is still at work. Call `wait`.";
  if (status === "completed" && authority.worktree && !applied) {
    return `Its work is on a branch. The operator brings it in with: ${command(`docket apply ${id}`)}`;
  }
  if (!reason) return undefined;
  const why = explained.includes(reason.code) ? JSON.stringify(clip(reason.message, 2000)) : reason.code;
  const next = whyNotContinued(task)
    ? `That is for your user to decide, so tell them. They can see it with: ${command(`docket show ${id}`)}\nThen call \`wait\`.`
    : "You may answer with `continue`.";
  return `Why it stopped: ${why}\n${next}`;
}

/** `diff` is left out for a task that is still at work. */
export function describeTask(task: TaskDetail, diff: Diff | undefined, context: CommandContext): string {
  const { id, status, ranOn } = task;
  return [
    diff ? receiptMarkdown(task, diff.files) : `Docket task \`${id}\` is **${status}** (${progressOf(task)}).`,
    ranOn && "It ran on the unfinished changes of other tasks, which no judge has passed.",
    diff && status !== "completed" && diff.files.length > 0 && !task.undone && "No judge has passed these changes.",
    ...(diff?.notes ?? []),
    nextFor(task, context),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function describePatch({ patch, notes }: Diff, from: number): string {
  const page = sliceWhole(patch, from, from + patchPageLength);
  const end = from + page.length;
  const rest = end < patch.length && `[${patch.length - end} characters are left. Call again with from: ${end}]`;
  return [page || (patch ? "The diff ends before that." : "No files changed."), rest, ...notes]
    .filter(Boolean)
    .join("\n");
}
