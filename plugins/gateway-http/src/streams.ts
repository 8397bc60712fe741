import { setTimeout as sleep } from "node:timers/promises";
import type { CodedError, Operator, Outputs, TaskChange, TaskSummary } from "@docket-agent/core";
import { taskPages } from "@docket-agent/kit/service";
import type { Board } from "./board.js";
import type { StreamClient } from "./stream-client.js";

/** Lets a burst of commits share one read, and one message for each task. */
const batchDelayMs = 25;
/** How often the stream of a quiet task looks whether the task is still there. */
const goneCheckMs = 5000;
/** The most changed tasks that wait in memory for one client. */
const maxBehind = 20_000;
/** A task is stamped before its commit shows, and perhaps by another node's clock. */
const skewMs = 60_000;

/** The event streams. An id is a position in the ledger, so it is valid across restarts and on any node. */
export class Streams {
  readonly #operator: Operator;
  readonly #board: Board;
  readonly #maxStreams: number;
  readonly #clients = new Map<StreamClient, (id: string, summary: () => TaskSummary) => void>();

  constructor(operator: Operator, board: Board, maxStreams: number) {
    this.#operator = operator;
    this.#board = board;
    this.#maxStreams = maxStreams;
  }

  get isFull(): boolean {
    return this.#clients.size >= this.#maxStreams;
  }

  note(change: TaskChange): void {
    let shared: TaskSummary | undefined;
    const summary = () => {
      shared ??= change.summary();
      return shared;
    };
    for (const listener of this.#clients.values()) listener(change.id, summary);
  }

  close(): void {
    for (const client of this.#clients.keys()) client.end("The host is stopping.");
  }

  /** Each event of a task after the first `from`, once and in order. An id is the event's number. */
  async ofTask(client: StreamClient, id: string, from: number, outputs: Outputs): Promise<void> {
    this.#clients.set(client, (changed) => changed === id && client.notify());
    try {
      let sent = from;
      do {
        const { events, more } = await this.#operator.events({ id, from: sent, outputs });
        await client.send(events.map((data) => ({ id: ++sent, data })));
        if (more) client.notify();
        await sleep(more ? 0 : batchDelayMs);
        // No commit tells of a task's removal, which another node may have done, so a quiet task is read again too.
      } while (await client.nextChange(goneCheckMs));
    } catch (thrown) {
      if ((thrown as CodedError).code !== "task_not_found") throw thrown;
      client.end("The task has been erased or pruned.");
    } finally {
      this.#drop(client);
    }
  }

  /**
   * The summary of each task that changes. The ledger keeps no order across tasks, so an id is a time: the client has
   * seen the end of every task that was submitted before it.
   */
  async ofAll(client: StreamClient, from: number | undefined): Promise<void> {
    const changed = new Map<string, TaskSummary>();
    this.#clients.set(client, (id, summary) => {
      if (changed.size < maxBehind) changed.set(id, summary());
      else client.end(`More than ${maxBehind} tasks changed unread. Connect again with Last-Event-ID.`);
      client.notify();
    });
    try {
      if (from !== undefined) await this.#catchUp(client, from - skewMs);
      // Only a batch's last message moves the id on, so a client that is cut off in a batch gets all of it again.
      let position = from ?? this.#board.oldestCreated();
      await client.send([{ id: position }]);
      while (await client.nextChange()) {
        await sleep(batchDelayMs);
        const [batch, before] = [[...changed.values()], position];
        changed.clear();
        if (batch.length > 0) position = this.#board.oldestCreated();
        await client.send(batch.map((data, index) => ({ id: index === batch.length - 1 ? position : before, data })));
      }
    } finally {
      this.#drop(client);
    }
  }

  async #catchUp(client: StreamClient, since: number): Promise<void> {
    const isRecent = ({ createdAt }: TaskSummary) => Date.parse(createdAt) >= since;
    for await (const page of taskPages(this.#operator)) {
      await client.send(page.filter(isRecent).map((data) => ({ data })));
      if (!client.isOpen || !page.every(isRecent)) break;
    }
    // An older task is unfinished only if it was reopened.
    for await (const page of taskPages(this.#operator, { unfinished: true })) {
      await client.send(page.filter((task) => !isRecent(task)).map((data) => ({ data })));
      if (!client.isOpen) break;
    }
  }

  #drop(client: StreamClient): void {
    client.end();
    this.#clients.delete(client);
  }
}
