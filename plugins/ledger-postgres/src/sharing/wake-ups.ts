import { setTimeout as sleep } from "node:timers/promises";
import type { StreamHead } from "@docket-agent/core";
import type { Database } from "../database.js";
import { checkedHead } from "../reader.js";
import { type HeadRow, headColumns } from "../rows.js";
import { nowMs, unclaimed } from "../schema/tables.js";
import type { Channel } from "./channel.js";

const sweepEveryMs = 500;
const sweepPage = 200;
/** The pause after finding nothing. That is common, since the node that accepts a task often claims it at once. */
const pauseMs = 25;

type Wanted = (head: StreamHead) => Promise<boolean>;

/**
 * Finds the streams that are due, in two ways. A commit that makes a stream due adds it to the queue `wake_ups`, from
 * which one node takes it. Twice a second, a sweep finds the due streams that are not in the queue: a lease expired, a
 * timer ran out, or the node that took the wake-up died or did not want the stream.
 */
export class WakeUps {
  readonly #database: Database;
  readonly #channel: Channel;
  #mayHaveWakeUps = true;
  /** The last dequeue got as many wake-ups as it asked for. */
  #isBacklog = false;
  #sweepAt = 0;
  #onWoke = () => {};

  constructor(database: Database, channel: Channel) {
    this.#database = database;
    this.#channel = channel;
    channel.on("woke", () => {
      this.#mayHaveWakeUps = true;
      this.#onWoke();
    });
  }

  /**
   * Up to `limit` streams whose `wakeAt` has come, which have no live claim, and which the caller wants. It waits a
   * moment for some, and may give none. It grants nothing: a stream is given again until it is claimed.
   */
  async due(kind: string, limit: number, wanted: Wanted, signal: AbortSignal): Promise<StreamHead[]> {
    await this.#channel.start();
    if (!this.#mayHaveWakeUps) await this.#waitForNotice(signal);
    if (signal.aborted) return [];
    const heads: StreamHead[] = [];
    if (performance.now() >= this.#sweepAt) {
      heads.push(...(await this.#sweep(kind, limit, wanted)));
      this.#sweepAt = performance.now() + (heads.length === limit ? pauseMs : sweepEveryMs);
      // No notice comes for a wake-up that was skipped because a transaction had locked it and then rolled back.
      this.#mayHaveWakeUps = true;
    }
    if (this.#mayHaveWakeUps && heads.length < limit)
      heads.push(...(await this.#dequeue(kind, limit - heads.length, wanted)));
    if (heads.length === 0 && !this.#isBacklog) await sleep(pauseMs);
    return heads;
  }

  #waitForNotice(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", end);
        resolve();
      };
      const timer = setTimeout(end, Math.max(0, this.#sweepAt - performance.now()) + 1);
      signal.addEventListener("abort", end);
      this.#onWoke = end;
    });
  }

  /** Removes the oldest wake-ups from the queue. `SKIP LOCKED` gives each to only one of the nodes that ask at once. */
  async #dequeue(kind: string, limit: number, wanted: Wanted): Promise<StreamHead[]> {
    const { schema } = this.#database;
    this.#mayHaveWakeUps = false;
    const taken = await this.#database.read<{ stream: string }>({
      name: "dequeue",
      text: `DELETE FROM ${schema}.wake_ups WHERE stream = ANY (ARRAY(
          SELECT stream FROM ${schema}.wake_ups WHERE kind = $1 ORDER BY queued_at, position LIMIT $2
          FOR UPDATE SKIP LOCKED
        )) RETURNING stream`,
      values: [kind, limit],
    });
    this.#isBacklog = taken.length === limit;
    this.#mayHaveWakeUps ||= this.#isBacklog;
    if (taken.length === 0) return [];
    // The subquery's LIMIT makes the planner look each stream up by its name.
    const rows = await this.#database.read<HeadRow>({
      name: "woken",
      text: `SELECT ${headColumns} FROM unnest($1::text[]) given (name),
        LATERAL (SELECT ordinal, revision, summary, wake_at, finished, seal, lease_until
          FROM ${schema}.streams WHERE streams.name = given.name LIMIT 1) found
        WHERE wake_at IS NOT NULL AND ${unclaimed} ORDER BY ordinal`,
      values: [taken.map(({ stream }) => stream)],
    });
    return this.#pick(rows, limit, wanted);
  }

  async #sweep(kind: string, limit: number, wanted: Wanted): Promise<StreamHead[]> {
    const { schema } = this.#database;
    // A scalar subquery is always one look-up for each row. NOT EXISTS may be planned as a scan of the whole queue.
    const text = `SELECT ${headColumns}, ordinal FROM ${schema}.streams
      WHERE kind = $1 AND (wake_at, ordinal) > ($2, $3) AND wake_at <= (SELECT ${nowMs}) AND ${unclaimed}
        AND (SELECT stream FROM ${schema}.wake_ups WHERE stream = streams.name) IS NULL
      ORDER BY wake_at, ordinal LIMIT ${sweepPage}`;
    const heads: StreamHead[] = [];
    for (let after: unknown[] = ["-infinity", 0]; ; ) {
      const rows = await this.#database.read<HeadRow & { ordinal: string }>({
        name: "sweep",
        text,
        values: [kind, ...after],
      });
      heads.push(...(await this.#pick(rows, limit - heads.length, wanted)));
      const last = rows[sweepPage - 1];
      if (!last || heads.length === limit) return heads;
      after = [last.wake_at, last.ordinal];
    }
  }

  async #pick(rows: readonly HeadRow[], limit: number, wanted: Wanted): Promise<StreamHead[]> {
    const heads: StreamHead[] = [];
    for (const row of rows) {
      const head = checkedHead(this.#database, row);
      if (heads.length < limit && (await wanted(head))) heads.push(head);
    }
    return heads;
  }
}
