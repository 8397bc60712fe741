import type { Database } from "../database.js";
import { missingLedger } from "../faults.js";
import { format } from "./tables.js";

export interface SchemaState {
  readonly format: number;
  /** The server's setting. */
  readonly fsync: string;
}

export const dataTables = ["streams", "commits", "large_values", "writers"];

/** Throws unless the schema holds a complete ledger, in a format that this release can read. */
export async function checkSchema(database: Database): Promise<SchemaState> {
  const { schema, host, place } = database;
  const [found] = await database.read<SchemaState & { hasApply: boolean; tables: string[] }>({
    text: `SELECT format, current_setting('fsync') AS fsync, to_regproc($1 || '.apply') IS NOT NULL AS "hasApply",
      ARRAY(SELECT name FROM unnest($2::text[]) name WHERE to_regclass($1 || '.' || name) IS NOT NULL) AS tables
      FROM ${schema}.ledger`,
    values: [schema, [...dataTables, "wake_ups"]],
  });
  if (found && found.format > format) {
    throw host.error("ledger_too_new", `A later release wrote the ledger in ${place}. Use that release.`);
  }
  const required = found?.format === 1 ? dataTables : [...dataTables, "wake_ups"];
  if (!found?.hasApply || !required.every((table) => found.tables.includes(table))) throw missingLedger(database);
  return found;
}
