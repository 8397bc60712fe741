import type { TaskSummary } from "@docket-agent/core";
import type { Offers } from "./offers.js";

const answerValidMs = 10_000;

/** Which tasks no other node can run. */
export class Stranded {
  readonly #offers: Offers;
  readonly #asking = new Map<string, Promise<boolean>>();
  readonly #offeredNeeds = new Set<string>();
  readonly #tasks = new Set<string>();

  constructor(offers: Offers) {
    this.#offers = offers;
  }

  /** Answers at once from what is known, and asks the other nodes if that is not enough. */
  isKnown(task: TaskSummary, revision: number): boolean {
    // A failure here also reaches the next user of the store, so it can be ignored.
    this.ask(task, revision).catch(() => {});
    return this.#tasks.has(`${task.id}@${revision}`);
  }

  /** A node may join at any time, so a "no" counts only for the tasks that it was asked about. */
  async ask({ id, strategy, workspace, worktreeOf }: TaskSummary, revision: number): Promise<boolean> {
    const [need, task] = [JSON.stringify({ strategy, workspace: worktreeOf ?? workspace }), `${id}@${revision}`];
    if (this.#tasks.has(task)) return true;
    if (this.#offeredNeeds.has(need)) return false;
    const asking = this.#asking.get(need) ?? this.#offers.isOffered(need).finally(() => this.#asking.delete(need));
    this.#asking.set(need, asking);
    const isOffered = await asking;
    remember(isOffered ? this.#offeredNeeds : this.#tasks, isOffered ? need : task);
    return !isOffered;
  }
}

function remember(set: Set<string>, item: string): void {
  if (set.has(item)) return;
  set.add(item);
  setTimeout(() => set.delete(item), answerValidMs).unref();
}
