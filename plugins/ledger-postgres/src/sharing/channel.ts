import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Commit } from "@docket-agent/core";
import type pg from "pg";
import type { Database } from "../database.js";
import { toLedgerError } from "../faults.js";

/** A connection that has died quietly is detected by this. */
const heartbeatMs = 5000;
/** A commit is stamped when its transaction begins, which is at most this long before anyone can see it. */
export const longestBatch = "interval '5 minutes'";

interface Events {
  commit: [Commit];
  /** There may be wake-ups to fetch. */
  woke: [];
  ask: [id: string, need: string];
  answer: [id: string];
}

/**
 * What nodes tell each other, over LISTEN and NOTIFY. A notice is a heading and then lines. Notices that were sent
 * while the connection was down are gone, so the commits of that time are read from their table.
 */
export class Channel extends EventEmitter<Events> {
  readonly #database: Database;
  readonly #writer: number;
  /** The last batch received from each writer. */
  readonly #lastBatch = new Map<number, number>();
  readonly #closed = new AbortController();
  /** In database time. Everything that could be seen by then has been received. */
  #receivedUntil: string | undefined;
  #client: pg.Client | undefined;
  #started: Promise<void> | undefined;

  constructor(database: Database, writer: number) {
    super();
    this.#database = database;
    this.#writer = writer;
    this.setMaxListeners(0);
  }

  watch(listener: (commit: Commit) => void): Promise<void> {
    this.on("commit", listener);
    return this.start();
  }

  start(): Promise<void> {
    this.#started ??= this.#connect().then(
      (client) => void this.#stayConnected(client),
      (thrown) => Promise.reject(toLedgerError(thrown, this.#database)),
    );
    return this.#started;
  }

  async send(type: "ask" | "answer", id: string, text = ""): Promise<void> {
    const values = [this.#database.schema, `${type} ${this.#writer} ${id}\n${text}`];
    await this.#database.read({ text: "SELECT pg_notify($1, $2)", values });
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#client?.end();
  }

  async #stayConnected(first: pg.Client): Promise<void> {
    const { signal } = this.#closed;
    for (let client: pg.Client | undefined = first; !signal.aborted; ) {
      try {
        client ??= await this.#connect();
        const broken = new AbortController();
        client.once("end", () => broken.abort());
        for (;;) {
          this.#receivedUntil = await timeAt(client);
          await sleep(heartbeatMs, undefined, { signal: broken.signal });
        }
      } catch {
        void this.#client?.end();
        client = undefined;
        await sleep(100, undefined, { signal }).catch(() => {});
      }
    }
  }

  async #connect(): Promise<pg.Client> {
    const client = this.#database.newClient().on("error", () => {});
    this.#client = client;
    let early: string[] | undefined = [];
    client.on("notification", ({ payload = "" }) => (early ? early.push(payload) : this.#receive(payload)));
    await client.connect();
    await client.query(`LISTEN ${this.#database.schema}`);
    await (this.#receivedUntil ? this.#catchUp(client, this.#receivedUntil) : this.#skipEarlierCommits(client));
    for (const payload of early) this.#receive(payload);
    early = undefined;
    this.emit("woke");
    return client;
  }

  async #skipEarlierCommits(client: pg.Client): Promise<void> {
    const until = await timeAt(client);
    const text = `SELECT id, batch FROM ${this.#database.schema}.writers WHERE at >= $1::timestamptz - ${longestBatch}`;
    for (const { id, batch } of (await client.query(text, [until])).rows) this.#lastBatch.set(id, Number(batch));
    this.#receivedUntil = until;
  }

  async #catchUp(client: pg.Client, since: string): Promise<void> {
    const { rows } = await client.query(
      `SELECT writer, batch, stream, base, revision FROM ${this.#database.schema}.commits
        WHERE at >= $1::timestamptz - ${longestBatch} AND writer <> $2
          AND batch > COALESCE(($3::jsonb ->> writer::text)::bigint, 0)
        ORDER BY revision`,
      [since, this.#writer, JSON.stringify(Object.fromEntries(this.#lastBatch))],
    );
    for (const { writer, batch, stream, base, revision } of rows) {
      this.#lastBatch.set(writer, Math.max(Number(batch), this.#lastBatch.get(writer) ?? 0));
      this.emit("commit", { stream, from: base, to: revision });
    }
  }

  #receive(payload: string): void {
    const [heading = "", ...lines] = payload.split("\n");
    const [type, sender, id = ""] = heading.split(" ");
    const writer = Number(sender);
    if (type === "woke") this.emit("woke");
    if (writer === this.#writer) return;
    if (type === "ask") this.emit("ask", id, lines.join("\n"));
    else if (type === "answer") this.emit("answer", id);
    else if (Number(id) > (this.#lastBatch.get(writer) ?? 0)) {
      if (type !== "part") this.#lastBatch.set(writer, Number(id));
      for (const [stream = "", from, to] of lines.map((line) => line.split(" "))) {
        this.emit("commit", { stream, from: Number(from), to: Number(to) });
      }
    }
  }
}

const timeAt = async (client: pg.Client): Promise<string> => (await client.query("SELECT now()::text")).rows[0].now;
