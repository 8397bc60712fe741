export const format = 1;

/** The pg-boss queue. A stream has at most one job, whose id is the MD5 of its name. */
export const queue = "wake";

/** Database time, in the epoch milliseconds of `wake_at`. */
export const nowMs = "date_part('epoch', clock_timestamp()) * 1000";
export const unclaimed = "(lease_until IS NULL OR lease_until <= clock_timestamp())";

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
`;
