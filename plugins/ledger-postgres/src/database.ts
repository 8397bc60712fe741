import { setTimeout as sleep } from "node:timers/promises";
import type { CodedError, Host } from "@docket-agent/core";
import pg from "pg";
import { explain, isTransient } from "./faults.js";
import type { Options } from "./options.js";

/** Plans are made once, often while the tables are empty, so they are held to the indexes. */
const settings = "-c enable_seqscan=off -c jit=off -c plan_cache_mode=force_generic_plan";

export interface Statement {
  readonly text: string;
  readonly values?: unknown[];
  /** Prepares it, once for each connection. */
  readonly name?: string;
}

/** One ledger's connections. Every statement is its own transaction, so a paused process holds no lock. */
export class Database {
  readonly options: Options;
  readonly schema: string;
  readonly host: Host;
  /** Names the ledger in messages, without its password. */
  readonly place: string;
  /** Set after damage or a failed write. Nothing more is written. */
  stopped: CodedError | undefined;
  /** How long a statement is tried again. Until a store is open, a database that is away is an error at once. */
  patienceMs = 0;
  readonly #config: pg.PoolConfig;
  readonly #reads: pg.Pool;
  /** Its own connection, so that no number of reads delays a commit or a renewal. */
  readonly #writes: pg.Pool;
  #isAway = false;

  constructor(options: Options, host: Host) {
    this.options = options;
    this.schema = options.schema;
    this.host = host;
    this.#config = {
      connectionString: options.url,
      options: settings,
      application_name: "docket",
      keepAlive: true,
      connectionTimeoutMillis: 10_000,
      query_timeout: 30_000,
      idleTimeoutMillis: 0,
    };
    let client: pg.Client;
    try {
      client = this.newClient();
    } catch (thrown) {
      throw host.error("config_invalid", `ledger.url cannot be used: ${(thrown as Error).message}`);
    }
    // Whoever has the address is the operator, however short its password.
    if (client.password) host.keepSecret("ledger.url", options.url);
    this.place = `the schema ${this.schema} of the database ${client.database} at ${client.host}:${client.port}`;
    // The pool drops an idle connection that breaks, and the next statement makes another.
    const pool = (max: number) => new pg.Pool({ ...this.#config, max }).on("error", () => {});
    this.#reads = pool(3);
    this.#writes = pool(1);
  }

  newClient(): pg.Client {
    return new pg.Client(this.#config);
  }

  read<Row>(statement: Statement): Promise<Row[]> {
    return this.#run(this.#reads, statement);
  }

  /** The statement must do no harm when it is sent twice. */
  write<Row>(statement: Statement): Promise<Row[]> {
    return this.#run(this.#writes, statement);
  }

  damaged(what: string): CodedError {
    const advice = "Nothing more is written. See: docket ledger verify, then restore the database from a backup.";
    this.stopped = this.host.error("ledger_damaged", `Ledger refused: in ${this.place}, ${what}.\n${advice}`);
    return this.stopped;
  }

  async close(): Promise<void> {
    this.patienceMs = 0;
    await Promise.all([this.#reads, this.#writes].map((pool) => pool.ending || pool.end()));
  }

  async #run<Row>(pool: pg.Pool, statement: Statement): Promise<Row[]> {
    const started = performance.now();
    for (let waitMs = 10; ; waitMs = Math.min(2 * waitMs, 250)) {
      try {
        const { rows } = await pool.query(statement);
        if (this.#isAway) this.host.log.info("the database answers again");
        this.#isAway = false;
        return rows;
      } catch (thrown) {
        if (!isTransient(thrown) || performance.now() - started >= this.patienceMs) throw explain(thrown, this);
        if (!this.#isAway) this.host.log.warn(`trying the database again after: ${(thrown as Error).message}`);
        this.#isAway = true;
        await sleep(waitMs);
      }
    }
  }
}
