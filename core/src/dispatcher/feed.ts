import type { Sharing, StreamHead } from "../contract/ledger.js";
import { idIn, type Journal, taskKind } from "./journal.js";
import { type Placement, waitsForNode } from "./placement.js";

/** A full node still takes a task this often, so that long tasks do not keep a short one waiting. */
const turnMs = 1000;

/** The dispatcher, as its feed sees it. */
export interface Taker {
  freeSlots(): number;
  /** It has no free slot, and could still give one more task its turns. */
  hasRoom(): boolean;
  has(id: string): boolean;
  run(id: string): void;
  wake(id: string): Promise<unknown>;
}

export async function anyCanMove(journal: Journal): Promise<boolean> {
  const tasks = await Promise.all((await journal.unfinished()).map((head) => journal.summary(head)));
  return tasks.some(({ reason }) => !reason);
}

/** Brings a serving node its share of a shared ledger's tasks. The rest stay unclaimed, for other nodes. */
export class Feed {
  #resume = () => {};

  /** A slot may have come free. */
  nudge(): void {
    this.#resume();
  }

  async run(sharing: Sharing, journal: Journal, placement: Placement, taker: Taker, signal: AbortSignal) {
    const wanted = async (head: StreamHead) => {
      if (taker.has(idIn(head))) return false;
      const task = await journal.summary(head);
      if (task.reason) return !waitsForNode(task.reason) || !(await placement.lack(task));
      // A task that this node cannot run is taken only to block it, once no other can either.
      return !(await placement.lack(task)) || placement.isKnownStranded(task, head.revision);
    };
    placement.offer(signal);
    while (!signal.aborted) {
      const isTurn = taker.freeSlots() === 0 && (await this.#pause());
      const limit = taker.freeSlots() || Number(isTurn && taker.hasRoom());
      if (limit === 0 || signal.aborted) continue;
      for (const head of await sharing.due(taskKind, limit, wanted, signal)) {
        if ((await journal.summary(head)).reason) await taker.wake(idIn(head));
        else taker.run(idIn(head));
      }
    }
  }

  /** True if it lasted the whole turn. */
  #pause(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, turnMs, true);
      this.#resume = () => {
        clearTimeout(timer);
        resolve(false);
      };
    });
  }
}
