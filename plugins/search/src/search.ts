import type { Host, OpenIndex, TaskPage, TaskQuery, TaskSource, TaskSummary } from "@docket-agent/core";
import { type Row, Tasks } from "./tasks.js";
import { termsOf, wordsOf } from "./words.js";

function filterOf({ unfinished, status, project, since = 0, until = Number.POSITIVE_INFINITY }: TaskQuery) {
  const name = project?.toLowerCase();
  return (row: Row) =>
    !row.isGone &&
    row.createdAt >= since &&
    row.createdAt <= until &&
    (status?.includes(row.status) ?? true) &&
    !(unfinished && (row.status === "completed" || row.status === "cancelled")) &&
    (name === undefined || name === (row.project ?? "none"));
}

export class Search implements OpenIndex {
  readonly #source: TaskSource;
  readonly #tasks: Tasks;

  constructor(source: TaskSource, _host: Host) {
    this.#source = source;
    this.#tasks = new Tasks(source);
  }

  async list(query: TaskQuery): Promise<TaskPage> {
    const [passes, terms] = [filterOf(query), termsOf(query.search ?? "")];
    const tasks: TaskSummary[] = [];
    let isPast = query.cursor === undefined;
    for await (const rows of this.#tasks.newestFirst()) {
      for (const row of rows) {
        const wasPast = isPast;
        isPast ||= row.id === query.cursor;
        const task = wasPast && passes(row) && (await this.#source.detail(row.id));
        if (!task || !terms.every((term) => wordsOf(task).includes(term))) continue;
        if (tasks.length === query.limit) return { tasks, next: tasks.at(-1)?.id };
        const listed = await this.#source.listed(row.id);
        if (listed) tasks.push(listed.summary);
      }
    }
    return { tasks };
  }

  async close(): Promise<void> {}
}
