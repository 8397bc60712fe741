import type { Rewrite } from "@docket-agent/core";
import pg from "pg";
import type { Database } from "./database.js";
import { link, operationOf } from "./rows.js";
import { longestBatch } from "./sharing/channel.js";

const commitsPerScan = 5000;

/** The store does not parse events, so whatever in one looks like a hash counts as a reference to a value. */
const hashesIn = (commits: string) =>
  `SELECT DISTINCT word[1] COLLATE "C" AS hash FROM (${commits}) c, regexp_matches(c.events, '[0-9a-f]{64,}', 'g') word`;

/** The values that only these streams refer to. It reads a page at a time, and holds up no commit. */
async function valuesOnlyOf(database: Database, streams: readonly string[]): Promise<string[]> {
  const { schema } = database;
  const theirs = await database.read<{ hash: string }>({
    text: `SELECT hash FROM (${hashesIn(`SELECT events FROM ${schema}.commits WHERE stream = ANY($1)`)}) used
      JOIN ${schema}.large_values USING (hash)`,
    values: [streams],
  });
  const unused = new Set(theirs.map(({ hash }) => hash));
  const text = `WITH page AS MATERIALIZED (
      SELECT stream, revision, events FROM ${schema}.commits WHERE (stream, revision) > ($1, $2)
      ORDER BY stream, revision LIMIT ${commitsPerScan}
    )
    SELECT stream, revision, ARRAY(${hashesIn("SELECT events FROM page WHERE stream NOT IN (SELECT unnest($3::text[]))")}) AS used
    FROM page ORDER BY stream DESC, revision DESC LIMIT 1`;
  for (let after = { stream: "", revision: 0 }; unused.size > 0; ) {
    const values = [after.stream, after.revision, streams];
    const [last]: (typeof after & { used: string[] })[] = await database.read({ text, values });
    if (!last) break;
    for (const hash of last.used) unused.delete(hash);
    after = last;
  }
  return [...unused];
}

function rowOf({ head, content }: Rewrite) {
  const seen = { name: head.stream, seen_revision: head.revision, seen_summary: head.summary };
  if (!content) return seen;
  const operation = operationOf({ stream: head.stream, expected: 0, ...content });
  return { ...seen, ...operation, chain: link(Buffer.from(head.stream), operation.events).toString("hex") };
}

/**
 * Every batch begins at `writers`, so the lock keeps all commits out. Those made since the scan began may have taken up
 * a value, and are read again here. Another rewrite may have let go of one, and then the scan starts over.
 * The counts that `verify` compares go down in this writer's row.
 */
const transaction = (schema: string, writer: number) => `
  DO $rewrite$
  DECLARE
    given jsonb := current_setting('docket.rewrite')::jsonb;
    item record;
    streams_gone bigint := 0;
    values_gone bigint := 0;
  BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
    LOCK TABLE ${schema}.writers IN EXCLUSIVE MODE;
    IF EXISTS (
      SELECT FROM jsonb_to_recordset(given -> 'rows') AS seen (name text, seen_revision int, seen_summary text)
      LEFT JOIN ${schema}.streams s ON s.name = seen.name
      WHERE (s.revision, s.summary) IS DISTINCT FROM (seen_revision, seen_summary)
    ) THEN
      PERFORM set_config('docket.rewrite', 'conflict', true);
      RETURN;
    END IF;
    UPDATE ${schema}.ledger SET rewrites = rewrites + 1 WHERE rewrites = (given ->> 'rewrites')::int;
    IF NOT FOUND THEN
      PERFORM set_config('docket.rewrite', 'outdated', true);
      RETURN;
    END IF;

    FOR item IN SELECT * FROM jsonb_to_recordset(given -> 'rows') AS (
      name text, revision int, events text, chain text, seal text, summary text, wake_at float8, finished boolean
    ) LOOP
      DELETE FROM ${schema}.commits WHERE stream = item.name;
      DELETE FROM ${schema}.wake_ups WHERE stream = item.name;
      IF item.events IS NULL THEN
        DELETE FROM ${schema}.streams WHERE name = item.name;
        streams_gone := streams_gone + 1;
        CONTINUE;
      END IF;
      UPDATE ${schema}.streams SET revision = item.revision, chain = decode(item.chain, 'hex'),
        seal = decode(item.seal, 'hex'), summary = item.summary, wake_at = item.wake_at, finished = item.finished
      WHERE name = item.name;
      INSERT INTO ${schema}.commits (batch, writer, base, revision, stream, chain, events)
      VALUES (0, ${writer}, 0, item.revision, item.name, decode(item.chain, 'hex'), item.events);
    END LOOP;

    IF jsonb_array_length(given -> 'values') > 0 THEN
      DELETE FROM ${schema}.large_values WHERE hash IN (
        SELECT jsonb_array_elements_text(given -> 'values') COLLATE "C"
        EXCEPT ${hashesIn(`SELECT events FROM ${schema}.commits WHERE at >= (given ->> 'since')::timestamptz - ${longestBatch}`)}
      );
      GET DIAGNOSTICS values_gone = ROW_COUNT;
    END IF;
    INSERT INTO ${schema}.writers (id) VALUES (${writer}) ON CONFLICT DO NOTHING;
    UPDATE ${schema}.writers
    SET streams_created = streams_created - streams_gone, values_created = values_created - values_gone WHERE id = ${writer};
    PERFORM set_config('docket.rewrite', 'committed', true);
  END $rewrite$`;

/** One transaction, sent whole. If its answer is lost and it is sent again, it finds a conflict and changes nothing. */
export async function rewrite(database: Database, writer: number, rewrites: readonly Rewrite[]) {
  if (rewrites.length === 0) return "committed";
  const { schema } = database;
  const streams = rewrites.map(({ head }) => head.stream);
  for (;;) {
    // The lock waits for the batches under way, so the scan misses none that began long ago.
    const [start] = await database.write<{ since: string; rewrites: number }>({
      text: `LOCK TABLE ${schema}.writers IN EXCLUSIVE MODE; SELECT now()::text AS since, rewrites FROM ${schema}.ledger`,
    });
    const values = await valuesOnlyOf(database, streams);
    const given = pg.escapeLiteral(JSON.stringify({ ...start, values, rows: rewrites.map(rowOf) }));
    const [row] = await database.write<{ outcome: "committed" | "conflict" | "outdated" }>({
      text: `SET LOCAL docket.rewrite = ${given}; ${transaction(schema, writer)};
        SELECT current_setting('docket.rewrite') AS outcome`,
    });
    if (row && row.outcome !== "outdated") return row.outcome;
  }
}
