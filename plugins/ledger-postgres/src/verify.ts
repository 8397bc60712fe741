import type { CodedError, LedgerAudit, LedgerFault } from "@docket-agent/core";
import pLimit from "p-limit";
import type { Database } from "./database.js";
import { createReader } from "./reader.js";
import { checkSchema, dataTables } from "./schema/check.js";

const pageLength = 500;
const eventsAtOnce = 10_000;
const readsAtOnce = 3;

/** Reads every row as a host would. Deleted rows are found by comparing the row counts with those the writers kept. */
export async function verify(database: Database): Promise<LedgerAudit> {
  const { schema, place } = database;
  const faults: LedgerFault[] = [];
  const addFault = (table: string, thrown: unknown) => {
    const { code, message } = thrown as CodedError;
    if (code !== "ledger_missing" && code !== "ledger_damaged" && code !== "ledger_too_new") throw thrown;
    faults.push({ code, file: `${schema}.${table}`, message });
  };
  await checkSchema(database).catch((thrown) => addFault("ledger", thrown));
  if (faults.length > 0) return { files: 0, bytes: 0, streams: 0, faults, notes: [] };

  const limit = pLimit(readsAtOnce);
  async function readEach(table: string, key: string, read: (key: string) => Promise<unknown>): Promise<void> {
    const text = `SELECT ${key} AS key FROM ${schema}.${table} WHERE ${key} > $1 ORDER BY 1 LIMIT ${pageLength}`;
    for (let after: string | undefined = ""; after !== undefined; ) {
      const rows: { key: string }[] = await database.read({ text, values: [after] });
      await limit.map(rows, (row) => read(row.key).catch((thrown) => addFault(table, thrown)));
      after = rows[pageLength - 1]?.key;
    }
  }
  const { read, readValue } = createReader(database);
  await readEach("streams", "name", async (stream) => {
    for (let from = 0, revision = 1; from < revision; from += eventsAtOnce) {
      revision = (await read(stream, from, eventsAtOnce))?.head.revision ?? 0;
    }
  });
  await readEach("large_values", "hash", readValue);

  const [counts] = await database.read<Record<"streams" | "values" | "streams_made" | "values_made" | "bytes", number>>(
    {
      text: `SELECT (SELECT count(*) FROM ${schema}.streams)::float8 AS streams,
        (SELECT count(*) FROM ${schema}.large_values)::float8 AS values,
        COALESCE(sum(streams_created), 0)::float8 AS streams_made, COALESCE(sum(values_created), 0)::float8 AS values_made,
        (${dataTables.map((table) => `pg_total_relation_size('${schema}.${table}')`).join(" + ")})::float8 AS bytes
      FROM ${schema}.writers`,
    },
  );
  const { streams = 0, values, streams_made, values_made, bytes = 0 } = counts ?? {};
  for (const [table, rows, made] of [
    ["streams", streams, streams_made],
    ["large_values", values, values_made],
  ] as const) {
    const message = `In ${place}, ${table} has ${rows} rows, and ${made} were written. Restore the database from a backup.`;
    if (rows !== made) faults.push({ code: "ledger_damaged", file: `${schema}.${table}`, message });
  }
  return { files: dataTables.length, bytes, streams, faults, notes: [] };
}
