import type { HostNode, Placement, StreamHead, TaskSummary } from "@docket-agent/core";
import type { Offers } from "./offers.js";
import { Stranded } from "./stranded.js";
import type { WakeUps } from "./wake-ups.js";

/** A full node still takes a task this often, so that long tasks do not keep a short one waiting. */
const extraTaskEveryMs = 1000;

/** Brings a serving node its share of a shared ledger's tasks. The rest stay unclaimed, for other nodes. */
export class Feed implements Placement {
  readonly #node: HostNode;
  readonly #wakeUps: WakeUps;
  readonly #offers: Offers;
  readonly #stranded: Stranded;
  #resume = () => {};

  constructor(node: HostNode, wakeUps: WakeUps, offers: Offers) {
    this.#node = node;
    this.#wakeUps = wakeUps;
    this.#offers = offers;
    this.#stranded = new Stranded(offers);
  }

  slotFreed(): void {
    this.#resume();
  }

  isStranded(task: TaskSummary, revision: number): Promise<boolean> {
    return this.#stranded.ask(task, revision);
  }

  async feed(signal: AbortSignal): Promise<void> {
    const node = this.#node;
    signal.addEventListener("abort", () => this.#resume());
    this.#offers.offer(async (need) => !signal.aborted && !(await node.missingRequirement(JSON.parse(need))));
    while (!signal.aborted) {
      const isExtraDue = node.freeSlots() === 0 && (await this.#pause());
      const limit = node.freeSlots() || Number(isExtraDue && node.hasRoom());
      if (limit === 0 || signal.aborted) continue;
      for (const head of await this.#wakeUps.due(node.kind, limit, this.#isWanted, signal)) await node.take(head);
    }
  }

  readonly #isWanted = async (head: StreamHead): Promise<boolean> => {
    if (this.#node.has(head)) return false;
    const task = await this.#node.summary(head);
    const waitsForNode = task.reason?.code === "strategy_missing" || task.reason?.code === "workspace_missing";
    if (task.reason && !waitsForNode) return true;
    if (!(await this.#node.missingRequirement(task))) return true;
    // A task that this node cannot run is taken only to block it, once no other can either.
    return !task.reason && this.#stranded.isKnown(task, head.revision);
  };

  /** True if the whole interval passed, and false if a slot came free first. */
  #pause(): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, extraTaskEveryMs, true);
      this.#resume = () => {
        clearTimeout(timer);
        resolve(false);
      };
    });
  }
}
