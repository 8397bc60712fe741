import type { BookEntry } from "../contract/events.js";
import type { StreamHead } from "../contract/ledger.js";
import type { Authority } from "../contract/task.js";
import { headOf } from "../dispatcher/ledger/heads.js";
import { idIn, type Journal, streamOf } from "../dispatcher/ledger/journal.js";
import type { Task } from "../task/state.js";

/** An authority as it was asked for: each submission names a worktree anew. */
export const asAsked = ({ worktree, ...authority }: Authority) =>
  worktree ? { ...authority, workspace: worktree.source, worktree: true } : authority;

/** All that makes two submissions the same request. */
const requestOf = ({ key: _, origin: __, verbatim: ___, ...request }: BookEntry) =>
  JSON.stringify({ ...request, authority: asAsked(request.authority) });

/** Past this many tasks that other nodes have changed, listing the unfinished ones again is the cheaper way. */
const maxUnread = 200;

/** The blocked tasks by request, so that a program cannot get around a blocker by making up a new key. */
export class Blockers {
  readonly #journal: Journal;
  readonly #ids = new Map<string, string>();
  readonly #unread = new Set<string>();
  #loading: Promise<void> | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
    journal.onCommit((task) => this.#loading && this.#note(task));
    journal.onElsewhere((id) => {
      if (this.#loading && this.#unread.size <= maxUnread) this.#unread.add(id);
    });
  }

  async find(entry: BookEntry): Promise<Task | undefined> {
    if (!this.#loading || this.#unread.size > 0) this.#loading = this.#load(this.#loading);
    await this.#loading;
    if (this.#ids.size === 0) return undefined;
    const request = requestOf(entry);
    const id = this.#ids.get(request);
    const task = id === undefined ? undefined : await this.#journal.read(id);
    if (task?.status.name === "blocked" && !task.damaged) return task;
    this.#ids.delete(request);
    return undefined;
  }

  #note({ id, entry, status }: Task): void {
    if (status.name === "blocked") this.#ids.set(requestOf(entry), id);
  }

  async #load(earlier: Promise<void> | undefined): Promise<void> {
    const ids = [...this.#unread];
    this.#unread.clear();
    await earlier;
    const read = (id: string) => headOf(this.#journal.store, streamOf(id));
    const heads: (StreamHead | undefined)[] =
      earlier && ids.length <= maxUnread ? await Promise.all(ids.map(read)) : await this.#journal.unfinished();
    for (const head of heads) {
      if (head?.summary.includes('"status":"blocked"')) this.#note(await this.#journal.read(idIn(head)));
    }
  }
}
