import type { CodedError, ReasonCode, TaskDetail, TaskInput } from "@docket-agent/core";
import type { ClientTasks } from "./client-tasks.js";
import { followUpRequest } from "./follow-up-prompt.js";

/** The blocks that words can answer. Every other one is the operator's to lift. */
export const answerable: readonly ReasonCode[] = [
  "worker_blocked",
  "worker_inadequate",
  "step_incomplete",
  "no_progress",
  "judge_blocked",
];

export function whyNotContinued({
  status,
  reason,
  closed,
  undone,
  authority,
  applied,
}: TaskDetail): string | undefined {
  if (closed) return "The operator has closed it";
  switch (status) {
    case "queued":
    case "running":
      return "It is still at work. Wait for it first";
    case "waiting":
    case "blocked":
      return reason && answerable.includes(reason.code) ? undefined : "Only the operator can move it on";
    case "cancelled":
      return undefined;
    case "completed":
      if (undone) return "The operator has undone its work";
      return authority.worktree && !applied?.finished
        ? "Its work is on a branch, which the operator has to apply first"
        : undefined;
  }
}

/** What the task has not used of its budget and its time, or nothing if any of it has run out. */
function leftOver(task: TaskDetail, now: number): Pick<TaskInput, "budget" | "expires"> | undefined {
  const { usage, createdAt, authority } = task;
  const { budget, lifetimeMs } = authority;
  const less = (cap: number | undefined, used: number) => (cap === undefined ? undefined : cap - used);
  const caps = {
    modelCalls: budget.modelCalls - usage.modelCalls,
    tokens: less(budget.tokens, usage.inputTokens + usage.outputTokens),
    costUsd: less(budget.costUsd, usage.costUsd ?? Number.POSITIVE_INFINITY),
  };
  const workingMs = Math.floor(budget.workingMs - usage.workingMs);
  const expiresMs = less(lifetimeMs, now - Date.parse(createdAt));
  if ([...Object.values(caps), workingMs, expiresMs].some((left) => left !== undefined && left <= 0)) return undefined;
  return { budget: { ...caps, workingTime: `${workingMs}ms` }, ...(expiresMs && { expires: `${expiresMs}ms` }) };
}

/**
 * A blocked task gets the answer with the client's origin, so that it cannot excuse a change to the tests. A finished
 * one is followed by a task of its own, since `operator.continue` would renew its budget and its authority.
 *
 * No follow-up starts from work that no judge has passed, or a weakened test would count as the original.
 */
export async function followUp(tasks: ClientTasks, task: TaskDetail, text: string, now: number): Promise<TaskDetail> {
  const { id, status, origin, authority, undone, checks, hiddenChecks = [] } = task;
  const { operator } = tasks;
  const refusal = (why: string) => new Error(`Task ${id} was not continued. ${why}.`);
  const why = whyNotContinued(task);
  if (why) throw refusal(why);
  const limits = leftOver(task, now);
  if (!limits) throw refusal("Its budget or its authority has run out, and only the operator can renew those");
  if (status === "blocked") return operator.continue({ id, text, origin });

  const isKept = status === "completed";
  const { patch, files, refs } = await operator.diff({ id });
  const hasLeftWork = files.length + refs.length > 0 && !authority.worktree && !undone?.includes("all");
  // The operator may have cancelled it, and want those changes.
  if (status === "cancelled" && hasLeftWork) throw refusal("It was cancelled, and its changes are still there");
  const request = {
    task: followUpRequest(task, text, patch, isKept),
    outcomes: isKept ? [] : [...task.outcomes],
    // The operator may have added some to this task alone.
    checks: [...checks],
    hiddenChecks: [...hiddenChecks],
  };
  // The key gives a task one follow-up, so what is left of its budget is handed on once.
  return tasks.submit({ ...request, ...limits, key: `mcp/after/${id}` }).catch((thrown: CodedError) => {
    throw thrown.code === "key_conflict" ? refusal("It has a follow-up already. `list` shows it") : thrown;
  });
}
