import type { Operator, TaskSummary } from "@docket-agent/core";
import type { Context } from "../context.js";

/** A person gets one page, and a program gets everything. */
export const defaultLimit = ({ json }: Context): number => (json ? Number.POSITIVE_INFINITY : 20);

interface Wanted {
  readonly limit: number;
  readonly unfinished?: boolean | undefined;
  readonly keep?: (task: TaskSummary) => boolean;
}

export async function listTasks(operator: Operator, { limit, unfinished, keep = () => true }: Wanted) {
  const tasks: TaskSummary[] = [];
  let cursor: string | undefined;
  do {
    const page = await operator.list({ unfinished, cursor, limit: Math.min(limit - tasks.length, 1000) });
    tasks.push(...page.tasks.filter(keep));
    cursor = page.next;
  } while (cursor && tasks.length < limit);
  return { tasks, more: cursor !== undefined };
}
