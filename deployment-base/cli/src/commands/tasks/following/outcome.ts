import type { Operator, TaskDetail, TaskSummary } from "@docket-agent/core";
import { isLive } from "@docket-agent/kit/status";
import type { Context } from "../../../context.js";
import type { Session } from "../../../host/session.js";
import { type Detail, describeList, describeTask } from "../../../render/task.js";
import { summaryOf } from "../changes.js";

/** For a command that saw tasks to their end: 3 if any needs the operator, else 1 if any did not complete. */
export function exitCodeFor(tasks: readonly TaskSummary[]): number {
  if (tasks.some(({ reason }) => reason !== null)) return 3;
  return tasks.every(({ status }) => status === "completed") ? 0 : 1;
}

export async function printTask(
  context: Context,
  operator: Operator,
  task: TaskDetail,
  detail?: Detail,
): Promise<void> {
  const diff = context.json ? undefined : await summaryOf(operator, task);
  context.print(task, () => describeTask(task, context, diff, detail));
}

export async function printTasks(
  context: Context,
  operator: Operator,
  tasks: readonly TaskDetail[],
  many = false,
): Promise<void> {
  const [first] = tasks;
  if (first && !many) await printTask(context, operator, first);
  else context.print(tasks, () => describeList(tasks));
}

/** Says what continues tasks that no host will take up. */
export function sayWhatContinues(
  { say, command }: Context,
  tasks: readonly TaskSummary[],
  { serving, own }: Pick<Session, "serving" | "own">,
): void {
  const [first, second] = tasks.filter(({ status }) => isLive(status));
  if (serving || !first) return;
  const serve = command("docket serve");
  const ways = second ? `${serve} --until-idle` : `${command(`docket resume ${first.id}`)}, or ${serve}`;
  // Another process that holds the ledger and does not serve runs only the tasks that someone follows.
  const state = own
    ? "No host is serving. To go on"
    : "No host is serving. Unless a run or a chat is following this task, go on with";
  say(`${state}: ${ways}`);
}
