import PgBoss from "pg-boss";
import { applyFunction } from "./apply.js";
import type { Database } from "./database.js";
import { queue, tables } from "./tables.js";

/** Makes pg-boss's tables and the ledger's in one transaction. The schema may exist, if it is empty. */
export async function create(database: Database): Promise<void> {
  const { schema, host, place } = database;
  const [found] = await database.read<{ taken: boolean; encoding: string; exists: boolean }>({
    text: `SELECT current_setting('server_encoding') AS encoding, to_regnamespace($1) IS NOT NULL AS exists,
      EXISTS (SELECT FROM pg_class WHERE relnamespace = to_regnamespace($1)) AS taken`,
    values: [schema],
  });
  if (found?.taken) {
    throw host.error("ledger_exists", `There is a ledger, or something else, in ${place}. Nothing was changed.`);
  }
  if (found?.encoding !== "UTF8") {
    const advice = "Make a database with ENCODING 'UTF8', and name it in ledger.url.";
    throw host.error("config_invalid", `The encoding of ${place} is ${found?.encoding}. ${advice}`);
  }
  // A user who was given a schema may have no right to create one, even with IF NOT EXISTS.
  const pgBoss = PgBoss.getConstructionPlans(schema)
    .replace(/^\s*BEGIN;|COMMIT;\s*$/g, "")
    .replace(/CREATE SCHEMA [^;]*;/, (statement) => (found.exists ? "" : statement));
  await database.write({
    text: `${pgBoss}
      SELECT ${schema}.create_queue('${queue}', '{"policy": "standard"}');
      CREATE INDEX ON ${schema}.job (name, created_on, id) WHERE state < 'active';
      ${tables(schema)}
      ${applyFunction(schema)}`,
  });
}
