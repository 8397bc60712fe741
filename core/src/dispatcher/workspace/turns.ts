import pLimit from "p-limit";
import type { StreamHead } from "../../contract/ledger.js";
import { contains } from "../../gates/rules.js";
import { headOf, stateIn } from "../ledger/heads.js";
import { type Journal, streamOf } from "../ledger/journal.js";

export const turnKind = "turn";
export const turnStream = `${turnKind}/folders`;
/** How often a waiter looks again at a holder that is not in this process. */
const lookAgainMs = 200;

interface Entry {
  readonly task: string;
  readonly folder: string;
  /** It no longer holds the turn, and its changes are unfinished. */
  readonly left?: true;
}

interface Waiter extends Entry {
  holder?: string;
  onHeld(holder: string): void;
  resolve(unfinished: string[]): void;
  reject(reason: unknown): void;
}

const overlap = (a: string, b: string) => contains(a, b) || contains(b, a);

/**
 * One writer at a time in a folder, those inside it and those around it. The holders are in the ledger, so every node
 * sees them, and a crashed holder keeps the turn until its changes have been saved as its own.
 */
export class Turns {
  readonly #journal: Journal;
  readonly #evict: (task: string) => Promise<boolean>;
  readonly #inTurn = pLimit(1);
  readonly #waiters = new Set<Waiter>();
  readonly #heldHere = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #isServeQueued = false;

  /** `evict` winds up a holder's writing and gives true, unless some host is at work on that task. */
  constructor(journal: Journal, evict: (task: string) => Promise<boolean>) {
    this.#journal = journal;
    this.#evict = evict;
  }

  /** First come, first served. Resolves to the other tasks whose unfinished changes are in the folder. */
  take(task: string, folder: string, signal: AbortSignal, onHeld: Waiter["onHeld"]): Promise<string[]> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const waiter = { task, folder, onHeld, resolve, reject };
      signal.addEventListener("abort", () => this.#waiters.delete(waiter) && reject(signal.reason));
      this.#waiters.add(waiter);
      this.#serve();
    });
  }

  async release(task: string, isUnfinished: boolean): Promise<void> {
    await this.#inTurn(async () => {
      const change = (entries: readonly Entry[]) =>
        entries.flatMap((entry) =>
          entry.task !== task ? entry : isUnfinished ? { ...entry, left: true as const } : [],
        );
      for (
        let table = await this.#read();
        !(await this.#write(table.head, change(table.entries), { released: task }));
      ) {
        table = await this.#read();
      }
    }).finally(() => this.abandon(task));
  }

  /** This process no longer holds the turn, whatever the ledger says. The next to want it evicts the task. */
  abandon(task: string): void {
    this.#heldHere.delete(task);
    this.#serve();
  }

  #serve(): void {
    if (this.#waiters.size === 0 || this.#isServeQueued) return;
    this.#isServeQueued = true;
    this.#inTurn(() => this.#serveAll()).catch((thrown) => {
      for (const waiter of this.#waiters) waiter.reject(thrown);
      this.#waiters.clear();
    });
  }

  async #serveAll(): Promise<void> {
    this.#isServeQueued = false;
    /** By folder, who the earlier waiters wait for. */
    const ahead = new Map<string, string>();
    let table: readonly Entry[] | undefined;
    for (const waiter of this.#waiters) {
      const queuedBehind = [...ahead].find(([folder]) => overlap(folder, waiter.folder))?.[1];
      // A task whose host died still has the turn. Behind those that wait for it, it would wait for itself.
      if (queuedBehind) table ??= (await this.#read()).entries;
      const hasTurn = table?.some(({ task, left }) => task === waiter.task && !left);
      // A folder that cannot be wound up holds up only those that want it.
      const refuse = (thrown: unknown) => void (this.#waiters.delete(waiter) && waiter.reject(thrown));
      const holder = (hasTurn ? undefined : queuedBehind) ?? (await this.#try(waiter).catch(refuse));
      if (holder === undefined) continue;
      ahead.set(waiter.folder, holder);
      if (waiter.holder === undefined) waiter.onHeld(holder);
      waiter.holder = holder;
    }
    clearTimeout(this.#timer);
    const isElsewhere = [...ahead.values()].some((holder) => !this.#heldHere.has(holder));
    if (isElsewhere) this.#timer = setTimeout(() => this.#serve(), lookAgainMs);
  }

  /** Gives the waiter the turn, or says who has it. */
  async #try(waiter: Waiter): Promise<string | undefined> {
    const { task, folder } = waiter;
    for (;;) {
      const { head, entries } = await this.#read();
      const others = entries.filter((entry) => entry.task !== task && overlap(entry.folder, folder));
      for (const { task: holder, left } of others) {
        if (!left && (this.#heldHere.has(holder) || !(await this.#evict(holder)))) return holder;
      }
      const unfinished = (await Promise.all(others.map((entry) => this.#unlessFinished(entry)))).flat();
      const kept = entries.filter((entry) => entry.task !== task && !others.includes(entry));
      if (!this.#waiters.has(waiter)) return undefined;
      if (!(await this.#write(head, [...kept, ...unfinished, { task, folder }], { taken: task }))) continue;
      // One that gave up during the write has an entry, and is evicted like any other that nobody runs.
      if (this.#waiters.delete(waiter)) this.#heldHere.add(task);
      waiter.resolve(unfinished.map((entry) => entry.task));
      return undefined;
    }
  }

  async #unlessFinished(entry: Entry): Promise<Entry[]> {
    const head = await headOf(this.#journal.store, streamOf(entry.task));
    return head && !head.finished ? [{ ...entry, left: true }] : [];
  }

  async #read(): Promise<{ head: StreamHead | undefined; entries: Entry[] }> {
    const head = await headOf(this.#journal.store, turnStream);
    return { head, entries: stateIn<Entry[]>(head) ?? [] };
  }

  /** False if another node came first. */
  async #write(head: StreamHead | undefined, entries: readonly Entry[], event: object): Promise<boolean> {
    const state = { summary: JSON.stringify(entries), wakeAt: null, finished: true };
    const events = [{ half: "execution", json: JSON.stringify(event) }] as const;
    const append = { stream: turnStream, expected: head?.revision ?? 0, seen: head?.summary, events, state };
    return (await this.#journal.store.append(append)) === "committed";
  }
}
