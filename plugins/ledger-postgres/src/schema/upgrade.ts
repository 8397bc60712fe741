import type { Database } from "../database.js";
import { applyFunction } from "./apply.js";
import { checkSchema } from "./check.js";
import { counters, format, soonMs, unclaimed, wakeUpsTable } from "./tables.js";

/**
 * Format 1 kept its queue in pg-boss's tables. The queue holds nothing that the streams' rows lack, so it is rebuilt
 * from those, and no stream or commit changes.
 *
 * A node of the earlier release exits once its tables are gone, which would cut off the calls that it is making. So
 * this does nothing while any lease is live. The lock keeps out new claims, and other nodes that are upgrading.
 */
const fromFormat1 = (schema: string): string => `
  DO $upgrade$ BEGIN
    LOCK TABLE ${schema}.streams IN EXCLUSIVE MODE;
    IF (SELECT format FROM ${schema}.ledger) <> 1 THEN RETURN; END IF;
    IF EXISTS (SELECT FROM ${schema}.streams WHERE NOT finished AND NOT ${unclaimed}) THEN RETURN; END IF;

    DROP TABLE IF EXISTS ${schema}.job, ${schema}.archive, ${schema}.schedule, ${schema}.subscription,
      ${schema}.queue, ${schema}.version;
    DROP FUNCTION IF EXISTS ${schema}.create_queue, ${schema}.delete_queue;
    DROP TYPE IF EXISTS ${schema}.job_state;

    ${wakeUpsTable(schema)}
    INSERT INTO ${schema}.wake_ups (stream, kind, position)
    SELECT name, kind, ordinal FROM ${schema}.streams WHERE wake_at <= ${soonMs};
    DROP FUNCTION ${schema}.apply;
    UPDATE ${schema}.ledger SET format = 2;
  END $upgrade$`;

/** The lock keeps out new claims, and other nodes that are upgrading. */
const fromFormat2 = (schema: string): string => `
  DO $upgrade$ BEGIN
    LOCK TABLE ${schema}.streams IN EXCLUSIVE MODE;
    IF (SELECT format FROM ${schema}.ledger) <> 2 THEN RETURN; END IF;

    ${counters(schema)}
    PERFORM setval('${schema}.epochs', max(epoch) + 1) FROM ${schema}.streams;
    ${applyFunction(schema)}
    UPDATE ${schema}.ledger SET format = 3;
  END $upgrade$`;

/** Brings the ledger to the current format in one transaction. `serve` tries again while it gets `ledger_locked`. */
export async function upgrade(database: Database, storedFormat: number): Promise<void> {
  if (storedFormat === format) return;
  const { schema, host, place } = database;
  await database.write({ text: `${fromFormat1(schema)}; ${fromFormat2(schema)}` });
  if ((await checkSchema(database)).format === format) return;
  const problem = `The ledger in ${place} needs an upgrade, and a node of an earlier release holds a task in it.`;
  const advice = "Stop every such node. One that was killed holds its tasks until ledger.lease has passed.";
  throw host.error("ledger_locked", `${problem}\n${advice} Nothing was changed.`);
}
