import { setTimeout as sleep } from "node:timers/promises";
import type { StreamHead } from "@docket-agent/core";
import type PgBoss from "pg-boss";
import type { Database } from "../database.js";
import { checkedHead } from "../reader.js";
import { type HeadRow, headColumns } from "../rows.js";
import { nowMs, queue, unclaimed } from "../tables.js";
import type { Channel } from "./channel.js";

const sweepEveryMs = 500;
const sweepPage = 200;
/** After a fetch that found nothing, as when the node that took a task in has claimed it too. */
const restMs = 25;

type Wanted = (head: StreamHead) => Promise<boolean>;

/**
 * Finds work. pg-boss hands each wake-up to one node, and the claim deletes it. A job is never retried or expired:
 * the sweep finds each row that is due and has no job waiting, be it a lapsed lease, a timer, or a wake-up that went
 * to a node which died or did not want it.
 */
export class WakeUps {
  readonly #database: Database;
  readonly #channel: Channel;
  #boss: Promise<PgBoss> | undefined;
  #mayHaveJobs = true;
  /** The last fetch got as many jobs as it asked for. */
  #isBacklog = false;
  #sweepAt = 0;
  #onWoke = () => {};

  constructor(database: Database, channel: Channel) {
    this.#database = database;
    this.#channel = channel;
    channel.on("woke", () => {
      this.#mayHaveJobs = true;
      this.#onWoke();
    });
  }

  async due(kind: string, limit: number, wanted: Wanted, signal: AbortSignal): Promise<StreamHead[]> {
    await this.#channel.start();
    if (!this.#mayHaveJobs) await this.#waitForNews(signal);
    if (signal.aborted) return [];
    const heads: StreamHead[] = [];
    if (performance.now() >= this.#sweepAt) {
      heads.push(...(await this.#sweep(kind, limit, wanted)));
      this.#sweepAt = performance.now() + (heads.length === limit ? restMs : sweepEveryMs);
      // pg-boss answers a failed fetch with no jobs.
      this.#mayHaveJobs = true;
    }
    if (this.#mayHaveJobs && heads.length < limit)
      heads.push(...(await this.#fetch(kind, limit - heads.length, wanted)));
    if (heads.length === 0 && !this.#isBacklog) await sleep(restMs);
    return heads;
  }

  #waitForNews(signal: AbortSignal): Promise<void> {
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

  async #fetch(kind: string, limit: number, wanted: Wanted): Promise<StreamHead[]> {
    this.#mayHaveJobs = false;
    this.#boss ??= this.#openBoss();
    const jobs = await (await this.#boss).fetch<string>(queue, { batchSize: limit, priority: false });
    this.#isBacklog = jobs.length === limit;
    this.#mayHaveJobs ||= this.#isBacklog;
    if (jobs.length === 0) return [];
    const rows = await this.#database.read<HeadRow>({
      name: "woken",
      text: `SELECT ${headColumns} FROM unnest($1::text[]) given (name),
        LATERAL (SELECT kind, ordinal, revision, summary, wake_at, finished, seal, lease_until
          FROM ${this.#database.schema}.streams WHERE streams.name = given.name LIMIT 1) found
        WHERE kind = $2 AND wake_at IS NOT NULL AND ${unclaimed} ORDER BY ordinal`,
      values: [jobs.map(({ data }) => data), kind],
    });
    return this.#pick(rows, limit, wanted);
  }

  async #sweep(kind: string, limit: number, wanted: Wanted): Promise<StreamHead[]> {
    const { schema } = this.#database;
    // With the state in its WHERE, the planner may take a partial index, and scan every job for each row.
    const text = `SELECT ${headColumns}, ordinal FROM ${schema}.streams
      WHERE kind = $1 AND (wake_at, ordinal) > ($2, $3) AND wake_at <= (SELECT ${nowMs}) AND ${unclaimed}
        AND (SELECT state FROM ${schema}.job WHERE job.name = '${queue}' AND id = md5(streams.name)::uuid)
          IS DISTINCT FROM 'created'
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

  /** It is never started, so it makes no table, runs no maintenance and opens no connection of its own. */
  async #openBoss(): Promise<PgBoss> {
    const { default: Boss } = await import("pg-boss");
    const executeSql = async (text: string, values: unknown[]) => ({
      rows: await this.#database.read({ text, values }),
    });
    return new Boss({ schema: this.#database.schema, db: { executeSql } });
  }
}
