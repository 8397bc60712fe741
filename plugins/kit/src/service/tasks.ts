import type { CodedError, Operator, TaskDetail, TaskSummary } from "@docket-agent/core";

/** Undefined where the call is about a task that the ledger no longer has. */
export const unlessTaskGone = <Found>(call: Promise<Found>): Promise<Found | undefined> =>
  call.catch((thrown: CodedError) => {
    if (thrown.code !== "task_not_found") throw thrown;
    return undefined;
  });

/** Like `show`, but it does not ask git for a worktree's diff. */
export const findTask = (operator: Operator, id: string): Promise<TaskDetail | undefined> =>
  unlessTaskGone(operator.wait({ id, waitMs: 0 }));

/** The newest first. */
export async function* taskPages(
  operator: Operator,
  { unfinished = false, limit = 1000 } = {},
): AsyncGenerator<TaskSummary[]> {
  let cursor: string | undefined;
  do {
    const page = await operator.list({ unfinished, limit, cursor });
    yield page.tasks;
    cursor = page.next;
  } while (cursor);
}

/** The folder that the operator named, whether the task works there or in a worktree. */
export const projectOf = ({ worktreeOf, workspace }: TaskSummary): string => worktreeOf ?? workspace;
