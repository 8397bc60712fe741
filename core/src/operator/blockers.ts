import type { BookEntry } from "../contract/events.js";
import { idIn, type Journal } from "../dispatcher/journal.js";
import type { Task } from "../task/state.js";

/** All that makes two submissions the same request. */
const requestOf = ({ key: _, origin: __, ...request }: BookEntry) => JSON.stringify(request);

/** The blocked tasks by request, so that a program cannot get around a blocker by making up a new key. */
export class Blockers {
  readonly #journal: Journal;
  readonly #ids = new Map<string, string>();
  #loading: Promise<void> | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
    journal.onCommit((task) => this.#loading && this.#note(task));
  }

  async find(entry: BookEntry): Promise<Task | undefined> {
    this.#loading ??= this.#load();
    await this.#loading;
    if (this.#ids.size === 0) return undefined;
    const request = requestOf(entry);
    const id = this.#ids.get(request);
    const task = id === undefined ? undefined : await this.#journal.read(id);
    if (task?.standing.status === "blocked" && !task.damaged) return task;
    this.#ids.delete(request);
    return undefined;
  }

  #note({ id, entry, standing }: Task): void {
    if (standing.status === "blocked") this.#ids.set(requestOf(entry), id);
  }

  async #load(): Promise<void> {
    for (const head of await this.#journal.unfinished()) {
      if (head.summary.includes('"status":"blocked"')) this.#note(await this.#journal.read(idIn(head)));
    }
  }
}
