import type { ListedTask, TaskSource, TaskStatus } from "@docket-agent/core";
import pLimit from "p-limit";

/** What the filters need of a task. */
export interface Row {
  readonly id: string;
  readonly createdAt: number;
  /** In lower case. */
  readonly project: string | undefined;
  readonly status: TaskStatus;
  readonly revision: number;
}

function rowOf({ summary: { id, status, project, createdAt }, revision }: ListedTask): Row {
  return { id, createdAt: Date.parse(createdAt), project: project?.toLowerCase(), status, revision };
}

/** Reads the ledger's list afresh, a page at a time. */
export async function* pagesOf(source: TaskSource, unfinished?: boolean): AsyncGenerator<Row[]> {
  let cursor: string | undefined;
  do {
    const { tasks, next } = await source.page(cursor, unfinished);
    yield tasks.map(rowOf);
    cursor = next;
  } while (cursor);
}

/** The ledger's tasks in its order. Older pages are read when a search first gets to them, and then kept up to date. */
export class Tasks {
  readonly #source: TaskSource;
  readonly #rows = new Map<string, Row>();
  /** Those that came after the first page was read, oldest first. */
  #later: Row[] = [];
  #pages: Row[][] = [];
  #cursor: string | undefined;
  #hasAll = false;
  readonly #changed = new Set<string>();
  readonly #inTurn = pLimit(1);

  constructor(source: TaskSource) {
    this.#source = source;
    source.onChange((id) => this.#changed.add(id));
  }

  get hasAll(): boolean {
    return this.#hasAll;
  }

  ids(): Iterable<string> {
    return this.#rows.keys();
  }

  /** Every task in batches, as of this call or later. */
  async *newestFirst(): AsyncGenerator<readonly Row[]> {
    await this.#inTurn(() => this.#catchUp());
    yield this.#later.toReversed();
    for (let number = 0; number < this.#pages.length || !this.#hasAll; number++) {
      if (number === this.#pages.length) await this.#inTurn(() => this.#readPage(number));
      yield this.#pages[number] ?? [];
    }
  }

  drop(ids: readonly string[]): void {
    if (ids.filter((id) => this.#rows.delete(id)).length === 0) return;
    const isKept = ({ id }: Row) => this.#rows.has(id);
    this.#later = this.#later.filter(isKept);
    this.#pages = this.#pages.map((page) => page.filter(isKept));
  }

  async #readPage(number: number): Promise<void> {
    if (this.#hasAll || number < this.#pages.length) return;
    const { tasks, next } = await this.#source.page(this.#cursor);
    const page = tasks.map(rowOf);
    for (const row of page) this.#rows.set(row.id, row);
    this.#pages.push(page);
    [this.#cursor, this.#hasAll] = [next, next === undefined];
  }

  async #catchUp(): Promise<void> {
    await this.#readPage(0);
    const ids = [...this.#changed];
    this.#changed.clear();
    try {
      // Only the whole list tells a new task from an old one that has changed.
      while (!this.#hasAll && ids.some((id) => !this.#rows.has(id))) await this.#readPage(this.#pages.length);
      const found = await pLimit(16).map(ids, (id) => this.#source.listed(id));
      for (const task of found) if (task) this.#update(rowOf(task));
      this.drop(ids.filter((_, index) => !found[index]));
    } catch (thrown) {
      for (const id of ids) this.#changed.add(id);
      throw thrown;
    }
  }

  #update(row: Row): void {
    const known = this.#rows.get(row.id);
    if (known) Object.assign(known, row);
    else {
      this.#rows.set(row.id, row);
      this.#later.push(row);
    }
  }
}
