import type { ListedTask, TaskSource, TaskStatus } from "@docket-agent/core";
import pLimit from "p-limit";

/** What the filters need of a task. */
export interface Row {
  readonly id: string;
  readonly createdAt: number;
  /** In lower case. */
  readonly project: string | undefined;
  status: TaskStatus;
  revision: number;
  isGone: boolean;
}

/** The ledger's tasks in its order. Older pages are read when a search first gets to them, and then kept up to date. */
export class Tasks {
  readonly #source: TaskSource;
  readonly #rows = new Map<string, Row>();
  /** Those that came after the first page was read, oldest first, and those of the pages, newest first. */
  #later: Row[] = [];
  #paged: Row[] = [];
  #cursor: string | undefined;
  #hasAll = false;
  readonly #changed = new Set<string>();
  readonly #inTurn = pLimit(1);

  constructor(source: TaskSource) {
    this.#source = source;
    source.onChange((id) => this.#changed.add(id));
  }

  get(id: string): Row | undefined {
    return this.#rows.get(id);
  }

  /** Every task in batches, newest first, as of this call or later. */
  async *newestFirst(): AsyncGenerator<readonly Row[]> {
    await this.#inTurn(() => this.#catchUp());
    yield this.#later.toReversed();
    for (let from = 0; from < this.#paged.length || !this.#hasAll; ) {
      if (from === this.#paged.length) await this.#inTurn(() => this.#readPage(from));
      const batch = this.#paged.slice(from, from + 1000);
      from += batch.length;
      yield batch;
    }
  }

  drop(id: string): void {
    const row = this.#rows.get(id);
    if (row) row.isGone = true;
    this.#rows.delete(id);
  }

  #add({ summary: { id, status, project, createdAt }, revision }: ListedTask, list: Row[]): void {
    if (this.#rows.has(id)) return;
    const row = {
      id,
      createdAt: Date.parse(createdAt),
      project: project?.toLowerCase(),
      status,
      revision,
      isGone: false,
    };
    this.#rows.set(id, row);
    list.push(row);
  }

  async #readPage(known: number): Promise<void> {
    if (this.#hasAll || this.#paged.length > known) return;
    const { tasks, next } = await this.#source.page(this.#cursor);
    for (const task of tasks) this.#add(task, this.#paged);
    [this.#cursor, this.#hasAll] = [next, next === undefined];
  }

  async #catchUp(): Promise<void> {
    await this.#readPage(0);
    const ids = [...this.#changed];
    this.#changed.clear();
    const read = await pLimit(16)
      .map(ids, (id) => this.#source.listed(id))
      .catch((thrown) => {
        for (const id of ids) this.#changed.add(id);
        throw thrown;
      });
    for (const [index, task] of read.entries()) {
      const id = ids[index] as string;
      const row = this.#rows.get(id);
      if (!task) this.drop(id);
      else if (row) Object.assign(row, { status: task.summary.status, revision: task.revision });
      else if (!this.#isOnLaterPage(task)) this.#add(task, this.#later);
    }
  }

  #isOnLaterPage({ summary }: ListedTask): boolean {
    return !this.#hasAll && Date.parse(summary.createdAt) < (this.#paged[0]?.createdAt ?? 0);
  }
}
