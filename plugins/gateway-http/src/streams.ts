import { setTimeout as sleep } from "node:timers/promises";
import type { Operator, Outputs, TaskChange, TaskSummary } from "@docket-agent/core";
import { type Board, pagesOf } from "./board.js";
import type { Reader } from "./reader.js";

/** Lets a burst of commits share one read, and one message for each task. */
const gatherMs = 25;
/** The most changed tasks that wait in memory for one reader. */
const maxBehind = 20_000;
/** A task is stamped before its commit shows, and perhaps by another node's clock. */
const skewMs = 60_000;

/** The event streams. An id is a place in the ledger, so it holds across restarts and on any node. */
export class Streams {
  readonly #operator: Operator;
  readonly #board: Board;
  readonly #maxStreams: number;
  readonly #readers = new Map<Reader, (id: string, summary: () => TaskSummary) => void>();

  constructor(operator: Operator, board: Board, maxStreams: number) {
    this.#operator = operator;
    this.#board = board;
    this.#maxStreams = maxStreams;
  }

  get isFull(): boolean {
    return this.#readers.size >= this.#maxStreams;
  }

  note(change: TaskChange): void {
    let shared: TaskSummary | undefined;
    const summary = () => {
      shared ??= change.summary();
      return shared;
    };
    for (const listener of this.#readers.values()) listener(change.id, summary);
  }

  close(): void {
    for (const reader of this.#readers.keys()) reader.end("The host is stopping.");
  }

  /** Each event of a task after the first `from`, once and in order. An id is the event's number. */
  async ofTask(reader: Reader, id: string, from: number, outputs: Outputs): Promise<void> {
    this.#readers.set(reader, (changed) => changed === id && reader.nudge());
    try {
      let sent = from;
      do {
        const { events, more } = await this.#operator.events({ id, from: sent, outputs });
        await reader.send(events.map((data) => ({ id: ++sent, data })));
        if (more) reader.nudge();
        await sleep(more ? 0 : gatherMs);
      } while (await reader.news());
    } finally {
      this.#drop(reader);
    }
  }

  /**
   * The summary of each task that changes. The ledger keeps no order across tasks, so an id is a time: the reader has
   * seen the end of every task that was submitted before it.
   */
  async ofAll(reader: Reader, from: number | undefined): Promise<void> {
    const changed = new Map<string, TaskSummary>();
    this.#readers.set(reader, (id, summary) => {
      if (changed.size < maxBehind) changed.set(id, summary());
      else reader.end(`More than ${maxBehind} tasks changed unread. Connect again with Last-Event-ID.`);
      reader.nudge();
    });
    try {
      if (from !== undefined) await this.#catchUp(reader, from - skewMs);
      // Until a batch is whole, the reader must go back as far as it had to before.
      let mark = from ?? this.#board.oldestCreated();
      await reader.send([{ id: mark }]);
      while (await reader.news()) {
        await sleep(gatherMs);
        const [batch, before] = [[...changed.values()], mark];
        changed.clear();
        if (batch.length > 0) mark = this.#board.oldestCreated();
        await reader.send(batch.map((data, index) => ({ id: index === batch.length - 1 ? mark : before, data })));
      }
    } finally {
      this.#drop(reader);
    }
  }

  async #catchUp(reader: Reader, since: number): Promise<void> {
    const isRecent = ({ createdAt }: TaskSummary) => Date.parse(createdAt) >= since;
    for await (const page of pagesOf(this.#operator, false)) {
      await reader.send(page.filter(isRecent).map((data) => ({ data })));
      if (!reader.isOpen || !page.every(isRecent)) break;
    }
    // An older task is unfinished only if it was reopened.
    for await (const page of pagesOf(this.#operator, true)) {
      await reader.send(page.filter((task) => !isRecent(task)).map((data) => ({ data })));
      if (!reader.isOpen) break;
    }
  }

  #drop(reader: Reader): void {
    reader.end();
    this.#readers.delete(reader);
  }
}
