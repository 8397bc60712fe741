import type { LedgerStore } from "@docket-agent/core";
import { checkAppend, checkRewrites, isStreamName, sizeOf } from "@docket-agent/kit/append-rules";
import { Batches } from "./batches.js";
import type { Database } from "./database.js";
import { Leases } from "./leases.js";
import { createReader } from "./reader.js";
import { operationOf } from "./rows.js";
import { answers } from "./schema/apply.js";
import { checkSchema, type SchemaState } from "./schema/check.js";
import { upgrade } from "./schema/upgrade.js";
import { Channel } from "./sharing/channel.js";
import { Feed } from "./sharing/feed.js";
import { Offers } from "./sharing/offers.js";
import { WakeUps } from "./sharing/wake-ups.js";

/** How long closing still retries a database that is unreachable. */
const retryAtCloseMs = 5000;

/** Upgrades the ledger if it needs that, and returns a new writer's id. */
async function startWriting(database: Database, found: SchemaState): Promise<number> {
  if (found.fsync !== "on") {
    const why = "runs with fsync off, so a power cut would lose acknowledged commits. Turn it on";
    throw database.host.error("ledger_unsafe", `Ledger refused: the server of ${database.place} ${why}.`);
  }
  await upgrade(database, found.format);
  const [row] = await database.write<{ id: number }>({
    text: `SELECT nextval('${database.schema}.writer_ids')::int AS id`,
  });
  return row?.id as number;
}

export async function openStore(database: Database, mode: "read" | "write"): Promise<LedgerStore> {
  const { host, options } = database;
  const found = await checkSchema(database);
  const writer = mode === "write" ? await startWriting(database, found) : 0;
  database.retryForMs = options.outageTimeout;

  const batches = new Batches(database, writer);
  const leases = new Leases(batches, options.lease);
  const channel = new Channel(database, writer);
  const wakeUps = new WakeUps(database, channel);
  const offers = new Offers(database, channel);
  let closing: Promise<void> | undefined;

  function assertWritable(): void {
    if (mode === "read" || closing) throw host.error("internal", "The ledger is closed, or open for reading only.");
  }
  async function close(): Promise<void> {
    database.retryForMs = Math.min(database.retryForMs, retryAtCloseMs);
    await batches.drained();
    await leases.close();
    await Promise.all([channel.close(), database.close()]);
  }

  return {
    ...createReader(database),
    async append(append) {
      assertWritable();
      const { stream, claim } = append;
      // An append that PostgreSQL rejects would fail its whole batch, so it is checked here first.
      checkAppend(append);
      // An epoch is a 32-bit integer here, so any other was never given out.
      if (claim && (claim.stream !== stream || claim.epoch !== (claim.epoch | 0))) return "fenced";
      const answer = await batches.send(operationOf(append), sizeOf(append));
      if (answer === answers.fenced) return "fenced";
      return answer === answers.done ? "committed" : "conflict";
    },
    async rewrite(rewrites) {
      assertWritable();
      checkRewrites(rewrites);
      if (database.stopped) throw database.stopped;
      return (await import("./rewrite.js")).rewrite(database, writer, rewrites);
    },
    async claim(stream) {
      assertWritable();
      return isStreamName(stream) ? leases.claim(stream) : undefined;
    },
    async release(claim) {
      if (!closing) await leases.release(claim);
    },
    sharing: {
      watch: (listener) => channel.watch(listener),
      join: (node) => new Feed(node, wakeUps, offers),
    },
    close() {
      closing ??= close();
      return closing;
    },
  };
}
