import { Readable } from "node:stream";
import type { Operator, TaskDetail, TaskSummary } from "@docket-agent/core";
import type { Context } from "../../context.js";
import type { Filters } from "./filters.js";

/** A person gets one page, and a program gets everything. */
export const defaultLimit = ({ json }: Context): number => (json ? Number.POSITIVE_INFINITY : 20);

const maxPage = 1000;

interface Wanted extends Filters {
  readonly limit: number;
  readonly keep?: (task: TaskSummary) => boolean;
}

export async function listTasks(operator: Operator, { limit, keep = () => true, ...filters }: Wanted) {
  const tasks: TaskSummary[] = [];
  let cursor: string | undefined;
  do {
    // Once `keep` has left tasks out, a page of only those still wanted could be one task long, many times over.
    const page = await operator.list({ ...filters, cursor, limit: cursor ? maxPage : Math.min(limit, maxPage) });
    tasks.push(...page.tasks.filter(keep));
    cursor = page.next;
  } while (cursor && tasks.length < limit);
  return { tasks: tasks.slice(0, limit), more: cursor !== undefined || tasks.length > limit };
}

/** In order, and several at once, since each waits for a host or a database. */
export const detailsOf = (operator: Operator, ids: readonly string[]): Promise<TaskDetail[]> =>
  Readable.from(ids)
    .map((id: string) => operator.show({ id }), { concurrency: 16 })
    .toArray();

export function sayThereAreMore({ json, say, command }: Context, line: string, limit: number): void {
  if (!json) say(`There are more. See: ${command(`${line} --limit ${limit * 5}`)}`);
}
