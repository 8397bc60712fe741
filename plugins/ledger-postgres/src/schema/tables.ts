/** Stored in the table `ledger`. `upgrade.ts` brings an earlier format up to this one. */
export const format = 3;

/** Database time, in the epoch milliseconds of `wake_at`. */
export const nowMs = "date_part('epoch', clock_timestamp()) * 1000";
export const unclaimed = "(lease_until IS NULL OR lease_until <= clock_timestamp())";

/** How far ahead of the database's clock a node's may be. A stream that is due within this time counts as due now. */
const clockSkewMs = 1000;
export const soonMs = `${nowMs} + ${clockSkewMs}`;

/** The queue of streams that are due. `position` orders those that one batch added. */
export const wakeUpsTable = (schema: string): string => `
  CREATE TABLE ${schema}.wake_ups (
    stream text COLLATE "C" PRIMARY KEY,
    kind text COLLATE "C" NOT NULL,
    queued_at timestamptz NOT NULL DEFAULT now(),
    position bigint NOT NULL
  );
  CREATE INDEX ON ${schema}.wake_ups (kind, queued_at, position);
`;

/** Epochs are counted across streams, since one that is removed and created again must not repeat its own. */
export const counters = (schema: string): string => `
  CREATE SEQUENCE ${schema}.epochs AS int CYCLE;
  ALTER TABLE ${schema}.ledger ADD COLUMN rewrites int NOT NULL DEFAULT 0;
`;

/** No index holds a column that every commit changes, so most updates of a stream's row stay on its page. */
export const tables = (schema: string): string => `
  CREATE TABLE ${schema}.ledger (format int NOT NULL);
  INSERT INTO ${schema}.ledger VALUES (${format});

  CREATE SEQUENCE ${schema}.ordinals;
  CREATE TABLE ${schema}.streams (
    name text COLLATE "C" PRIMARY KEY,
    kind text COLLATE "C" NOT NULL,
    ordinal bigint NOT NULL,
    revision int NOT NULL,
    epoch int NOT NULL DEFAULT 0,
    lease_until timestamptz,
    wake_at float8,
    finished boolean NOT NULL,
    chain bytea NOT NULL,
    seal bytea NOT NULL,
    summary text NOT NULL
  ) WITH (fillfactor = 70);
  CREATE INDEX ON ${schema}.streams (kind, ordinal);
  CREATE INDEX ON ${schema}.streams (kind, ordinal) WHERE NOT finished;
  CREATE INDEX ON ${schema}.streams (kind, wake_at, ordinal) WHERE wake_at IS NOT NULL;

  CREATE TABLE ${schema}.commits (
    at timestamptz NOT NULL DEFAULT now(),
    batch bigint NOT NULL,
    writer int NOT NULL,
    base int NOT NULL,
    revision int NOT NULL,
    stream text COLLATE "C" NOT NULL,
    chain bytea NOT NULL,
    events text NOT NULL,
    PRIMARY KEY (stream, revision)
  );
  CREATE INDEX ON ${schema}.commits USING brin (at) WITH (autosummarize = on);

  CREATE TABLE ${schema}.large_values (hash text COLLATE "C" PRIMARY KEY, json text NOT NULL);

  CREATE SEQUENCE ${schema}.writer_ids AS int;
  CREATE TABLE ${schema}.writers (
    id int PRIMARY KEY,
    batch bigint NOT NULL DEFAULT 0,
    at timestamptz NOT NULL DEFAULT now(),
    streams_created bigint NOT NULL DEFAULT 0,
    values_created bigint NOT NULL DEFAULT 0,
    results int[]
  ) WITH (fillfactor = 50);

  ${wakeUpsTable(schema)}
  ${counters(schema)}
`;
