import { randomUUID } from "node:crypto";
import type { Operator, TaskDetail, TaskInput, TaskSummary } from "@docket-agent/core";
import { findTask, projectOf, taskPages } from "@docket-agent/kit/service";
import type { Flags } from "./flags.js";

const maxUnfinished = 20;
/** One `list` reads at most this many pages, so that it costs no more in a long history. */
const [pageLength, maxPages, enough] = [50, 20, 20];

/** All that a client can reach: the tasks that were submitted under its name, in its workspace. */
export class ClientTasks {
  readonly operator: Operator;
  readonly #flags: Flags;

  constructor(operator: Operator, flags: Flags) {
    this.operator = operator;
    this.#flags = flags;
  }

  #isOwn = (task: TaskSummary) =>
    task.origin === this.#flags.origin && projectOf(task) === this.#flags.grants.workspace;

  /** Another's task gets the same answer as one that does not exist. */
  async get(id: string): Promise<TaskDetail> {
    const task = await findTask(this.operator, id);
    if (task && this.#isOwn(task)) return task;
    throw new Error(`You have no task ${id} in this workspace. \`list\` shows those that you have.`);
  }

  async list(cursor: string | undefined, unfinished: boolean): Promise<{ tasks: TaskSummary[]; next?: string }> {
    const tasks: TaskSummary[] = [];
    let next = cursor;
    for (let pages = 0; pages < maxPages && tasks.length < enough; pages++) {
      const page = await this.operator.list({ limit: pageLength, cursor: next, ...(unfinished && { unfinished }) });
      tasks.push(...page.tasks.filter(this.#isOwn));
      next = page.next;
      if (!next) break;
    }
    return { tasks, next };
  }

  async unfinished(): Promise<TaskSummary[]> {
    const all: TaskSummary[] = [];
    for await (const page of taskPages(this.operator, { unfinished: true })) all.push(...page.filter(this.#isOwn));
    return all;
  }

  /**
   * With an origin and no `verbatim`, core knows that these are not the operator's words. With a key, it gives back a
   * blocked task that has the same request, so asking again does not get around the block.
   */
  async submit(
    request: Pick<TaskInput, "task" | "outcomes" | "tier" | "key" | "budget" | "expires" | "checks" | "hiddenChecks">,
  ): Promise<TaskDetail> {
    const { grants, origin } = this.#flags;
    if ((await this.unfinished()).length >= maxUnfinished) {
      throw new Error(`You have ${maxUnfinished} unfinished tasks, which is the limit. Wait for some, or cancel some.`);
    }
    const checks = [...new Set([...(grants.checks ?? []), ...(request.checks ?? [])])];
    const input = { ...grants, key: `mcp/${randomUUID()}`, ...request, checks, tier: grants.tier ?? request.tier };
    const [task] = await this.operator.submit({ tasks: [input], origin, attempt: randomUUID() });
    if (task && this.#isOwn(task)) return task;
    throw new Error("The same request is already blocked as someone else's task, so it was not submitted again.");
  }
}
