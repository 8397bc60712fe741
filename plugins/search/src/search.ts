import { setImmediate as nextTurn } from "node:timers/promises";
import type { Host, OpenIndex, TaskPage, TaskQuery, TaskSource, TaskSummary } from "@docket-agent/core";
import { isFinished } from "@docket-agent/kit/status";
import pLimit from "p-limit";
import { pagesOf, type Row, Tasks } from "./tasks.js";
import type { WordIndex } from "./word-index.js";
import { termsOf, wordsOf } from "./words.js";

/** How many tasks are read from the ledger before the host gets a turn, and a search looks whether it has enough. */
const readsAtOnce = 64;

function filterOf({ unfinished, status, project, since = 0, until = Number.POSITIVE_INFINITY }: TaskQuery) {
  const name = project?.toLowerCase();
  return (row: Row) =>
    row.createdAt >= since &&
    row.createdAt <= until &&
    (status?.includes(row.status) ?? true) &&
    !(unfinished && isFinished(row.status)) &&
    (name === undefined || name === (row.project ?? "none"));
}

/** Goes through the tasks newest first until a page is full. A task that the index lacks is read, and added on the way. */
export class Search implements OpenIndex {
  readonly #tasks: Tasks;
  #isClosed = false;
  #canSave = true;

  constructor(
    private readonly source: TaskSource,
    private readonly words: WordIndex,
    private readonly host: Pick<Host, "error" | "log">,
  ) {
    this.#tasks = new Tasks(source);
  }

  async list(query: TaskQuery): Promise<TaskPage> {
    const terms = termsOf(query.search ?? "");
    const candidates = this.#candidates(query);
    const tasks: TaskSummary[] = [];
    for await (const rows of terms.length > 0 ? this.#having(terms, candidates) : candidates) {
      for (let from = 0; from < rows.length; ) {
        const some = rows.slice(from, from + query.limit + 1 - tasks.length);
        from += some.length;
        for (const task of await pLimit(16).map(some, ({ id }) => this.source.listed(id))) {
          if (task) tasks.push(task.summary);
        }
        if (tasks.length <= query.limit) continue;
        const { id, createdAt } = tasks[query.limit - 1] as TaskSummary;
        return { tasks: tasks.slice(0, query.limit), next: `${Date.parse(createdAt)}.${id}` };
      }
    }
    return { tasks };
  }

  /** Indexes every task that has changed, so that no search has to. */
  async catchUp(signal: AbortSignal): Promise<void> {
    for await (const rows of this.#tasks.newestFirst()) {
      const missing = rows.filter((row) => !this.words.has(row));
      while (missing.length > 0 && !signal.aborted) await this.#read(missing.splice(0, readsAtOnce));
      if (signal.aborted) return;
      await nextTurn();
    }
    await this.#save();
  }

  /** Forgets the tasks that have left the ledger. Only the node that removes a task is told of that. */
  async sweep(signal: AbortSignal): Promise<void> {
    const gone = new Set([...this.#tasks.ids(), ...this.words.ids()]);
    for await (const rows of pagesOf(this.source)) {
      for (const { id } of rows) gone.delete(id);
      if (signal.aborted) return;
      await nextTurn();
    }
    if (gone.size === 0) return;
    this.#tasks.drop([...gone]);
    await this.words.forget([...gone], true);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#save();
  }

  /** The tasks after the cursor that pass the filters. */
  async *#candidates(query: TaskQuery): AsyncGenerator<Row[]> {
    const [, time, id] = /^(\d{1,16})\.([a-z0-9]{1,64})$/.exec(query.cursor ?? "") ?? [];
    if (query.cursor && !id)
      throw this.host.error("input_invalid", "That cursor is not from a list with filters. Start again without it.");
    const last = id === undefined ? undefined : await this.source.listed(id);
    const isUnfinished = query.unfinished || query.status?.some(isFinished) === false;
    const isShort = isUnfinished && !this.#tasks.hasAll && !(last && isFinished(last.summary.status));
    const passes = filterOf(query);
    let isPast = id === undefined;
    const isWanted = (row: Row) => {
      // If the last task of the page before is gone, its time says where it stood.
      const wasPast = isPast || (!last && row.createdAt <= Number(time));
      isPast = wasPast || row.id === id;
      return wasPast && passes(row);
    };
    for await (const rows of isShort ? pagesOf(this.source, true) : this.#tasks.newestFirst())
      yield rows.filter(isWanted);
  }

  async *#having(terms: readonly string[], candidates: AsyncIterable<Row[]>): AsyncGenerator<Row[]> {
    await this.words.look();
    // Fewer characters would be the start of some id by chance.
    const idStart = terms.length === 1 ? terms.find(({ length }) => length >= 6) : undefined;
    const matcher = this.words.matcher(terms);
    for await (const rows of candidates) {
      // In the list's order: the tasks that match, and those that may.
      let [kept, unknown]: [Row[], Row[]] = [[], []];
      for (const row of rows) {
        const isMatch = (idStart !== undefined && row.id.startsWith(idStart)) || matcher(row);
        if (isMatch !== false) kept.push(row);
        if (isMatch === undefined) unknown.push(row);
        if (unknown.length < readsAtOnce && row !== rows.at(-1)) continue;
        const texts = await this.#read(unknown);
        const lacking = unknown.filter((_, at) => !terms.every((term) => texts[at]?.includes(term)));
        yield kept.filter((each) => !lacking.includes(each));
        [kept, unknown] = [[], []];
      }
    }
  }

  async #read(rows: readonly Row[]): Promise<(string | undefined)[]> {
    if (rows.length === 0) return [];
    const texts = await pLimit(16).map(rows, async ({ id, createdAt }) => {
      const task = await this.source.detail(id);
      const text = task && wordsOf(task);
      if (text && !this.#isClosed) this.words.add({ id, createdAt, revision: task.revision, text });
      return text;
    });
    if (this.words.isFull && this.#canSave) await this.#save();
    return nextTurn(texts);
  }

  /** A home that cannot be written to makes a search slower, and no less right. */
  async #save(): Promise<void> {
    try {
      await this.words.save();
      this.#canSave = true;
    } catch (err) {
      if (this.#canSave) this.host.log.warn({ err }, "the search index cannot be saved");
      this.#canSave = false;
    }
  }
}
