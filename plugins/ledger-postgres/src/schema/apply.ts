import type { LargeValue } from "@docket-agent/core";
import { lostCommitsState } from "../faults.js";
import { soonMs, unclaimed } from "./tables.js";

export type Operation = { readonly stream: string } & (
  | {
      readonly type: "append";
      readonly base: number;
      readonly seen: string | undefined;
      readonly revision: number;
      readonly epoch: number | undefined;
      readonly events: string;
      readonly large: readonly LargeValue[] | undefined;
      /** These four come together, or not at all. */
      readonly seal?: string;
      readonly summary?: string;
      readonly wake_at?: number | null;
      readonly finished?: boolean;
    }
  | { readonly type: "claim" }
  | { readonly type: "renew" | "release"; readonly epoch: number }
);

/** The result of one operation. A granted claim's result is its epoch instead. */
export const answers = { done: 1, refused: 0, fenced: -1 } as const;

/**
 * The SQL function that makes every write. A batch is one call of it, and so one transaction, which also queues the
 * batch's wake-ups and notifies other nodes.
 * The writer's row keeps the last batch's number and answers, so a batch that is sent again gets those, and changes
 * nothing. Rows are locked in the order of their names, which keeps nodes from deadlocking on them.
 *
 * The function is stored in the database, so a change to it needs a new format and a step in `upgrade.ts`.
 */
export const applyFunction = (schema: string): string => `
  CREATE OR REPLACE FUNCTION ${schema}.apply(writer_id int, number bigint, lease interval, operations json) RETURNS int[]
  LANGUAGE plpgsql AS $$
  DECLARE
    op record;
    head record;
    last record;
    answer int;
    outcome int[] := '{}';
    added int;
    new_streams int := 0;
    new_values int := 0;
    notice text := '';
    woke boolean := false;
  BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN PERFORM set_config('synchronous_commit', 'on', true); END IF;
    IF number = 1 THEN INSERT INTO ${schema}.writers (id) VALUES (writer_id) ON CONFLICT DO NOTHING; END IF;
    SELECT batch, results INTO last FROM ${schema}.writers WHERE id = writer_id FOR UPDATE;
    IF last.batch >= number THEN RETURN last.results; END IF;
    IF last.batch IS DISTINCT FROM number - 1 THEN RAISE SQLSTATE '${lostCommitsState}'; END IF;

    FOR op IN
      WITH given AS MATERIALIZED (
        SELECT *, CASE WHEN base = 0 THEN nextval('${schema}.ordinals') END AS ordinal
        FROM ROWS FROM (json_to_recordset(operations) AS (
          type text, stream text, base int, seen text, revision int, epoch int, events text, large json,
          seal text, summary text, wake_at float8, finished boolean
        )) WITH ORDINALITY
      )
      SELECT * FROM given ORDER BY stream COLLATE "C", ordinality
    LOOP
      answer := ${answers.done};
      IF op.type = 'claim' THEN
        UPDATE ${schema}.streams SET epoch = nextval('${schema}.epochs'), lease_until = clock_timestamp() + lease
        WHERE name = op.stream AND ${unclaimed} RETURNING epoch, chain, wake_at, false AS free INTO head;
        answer := head.epoch;
      ELSIF op.type <> 'append' THEN
        UPDATE ${schema}.streams SET lease_until = CASE WHEN op.type = 'renew' THEN clock_timestamp() + lease END
        WHERE name = op.stream AND epoch = op.epoch AND NOT ${unclaimed}
        RETURNING epoch, chain, wake_at, lease_until IS NULL AS free INTO head;
      ELSIF op.base = 0 AND op.epoch IS NULL THEN
        INSERT INTO ${schema}.streams (name, kind, ordinal, revision, wake_at, finished, chain, seal, summary)
        VALUES (op.stream, split_part(op.stream, '/', 1), op.ordinal, op.revision, op.wake_at, op.finished,
          sha256(convert_to(op.stream || op.events, 'UTF8')), decode(op.seal, 'hex'), op.summary)
        ON CONFLICT DO NOTHING RETURNING epoch, chain, wake_at, true AS free INTO head;
        new_streams := new_streams + FOUND::int;
      ELSE
        UPDATE ${schema}.streams SET
          revision = op.revision,
          chain = sha256(chain || convert_to(op.events, 'UTF8')),
          seal = COALESCE(decode(op.seal, 'hex'), seal),
          summary = COALESCE(op.summary, summary),
          finished = COALESCE(op.finished, finished),
          wake_at = CASE WHEN op.seal IS NULL THEN wake_at ELSE op.wake_at END
        WHERE name = op.stream AND revision = op.base AND (op.seen IS NULL OR summary = op.seen)
          AND (op.epoch IS NULL OR epoch = op.epoch AND NOT ${unclaimed})
        RETURNING epoch, chain, wake_at, ${unclaimed} AS free INTO head;
      END IF;

      IF NOT FOUND THEN
        answer := ${answers.refused};
        IF op.type = 'append' AND op.epoch IS NOT NULL THEN
          PERFORM FROM ${schema}.streams WHERE name = op.stream AND epoch = op.epoch AND NOT ${unclaimed};
          IF NOT FOUND THEN answer := ${answers.fenced}; END IF;
        END IF;
        outcome[op.ordinality] := answer;
        CONTINUE;
      END IF;
      outcome[op.ordinality] := answer;

      IF op.type = 'append' THEN
        INSERT INTO ${schema}.commits (batch, writer, base, revision, stream, chain, events)
        VALUES (number, writer_id, op.base, op.revision, op.stream, head.chain, op.events);
        IF op.large IS NOT NULL THEN
          INSERT INTO ${schema}.large_values SELECT * FROM json_to_recordset(op.large) AS (hash text, json text)
          ORDER BY 1 ON CONFLICT DO NOTHING;
          GET DIAGNOSTICS added = ROW_COUNT;
          new_values := new_values + added;
        END IF;
        notice := notice || E'\\n' || op.stream || ' ' || op.base || ' ' || op.revision;
        IF octet_length(notice) > 7000 THEN
          PERFORM pg_notify('${schema}', concat_ws(' ', 'part', writer_id, number) || notice);
          notice := '';
        END IF;
      END IF;

      IF head.free AND head.wake_at <= ${soonMs} THEN
        INSERT INTO ${schema}.wake_ups (stream, kind, position)
        VALUES (op.stream, split_part(op.stream, '/', 1), op.ordinality) ON CONFLICT DO NOTHING;
        woke := true;
      ELSIF op.type = 'claim' OR head.free AND op.base > 0 THEN
        DELETE FROM ${schema}.wake_ups WHERE stream = op.stream;
      END IF;
    END LOOP;

    UPDATE ${schema}.writers SET batch = number, results = outcome, at = now(),
      streams_created = streams_created + new_streams, values_created = values_created + new_values
    WHERE id = writer_id;
    PERFORM pg_notify('${schema}', concat_ws(' ', CASE WHEN woke THEN 'woke' ELSE 'batch' END, writer_id, number) || notice);
    RETURN outcome;
  END $$;
`;
