import { setTimeout as sleep } from "node:timers/promises";
import type { CodedError, Host } from "@docket-agent/core";
import pg from "pg";
import { isTransient, toLedgerError } from "./faults.js";
import type { Options } from "./options.js";

/**
 * A prepared statement is planned once, often while its tables are empty, so the first three make it use the indexes.
 * With the last, a statement that has waited for a lock sees what was committed meanwhile.
 */
const settings = `SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
  SET default_transaction_isolation = 'read committed'`;

/** The driver checks the certificate in full for each of these modes, and prints a warning unless it is told so. */
const withPlainSslMode = (url: string) =>
  /[?&]uselibpqcompat=true/.test(url)
    ? url
    : url.replace(/([?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, "$1verify-full");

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
  /** How long a statement is retried. It is 0 until a store is open, so an unreachable database fails at once. */
  retryForMs = 0;
  readonly #config: pg.PoolConfig;
  readonly #reads: pg.Pool;
  /** Its own connection, so that no number of reads delays a commit or a renewal. */
  readonly #writes: pg.Pool;
  #isUnreachable = false;
  /** Until that is known, a setting might reach the sessions of other programs. */
  #hasOwnSessions = false;

  constructor(options: Options, host: Host) {
    this.options = options;
    this.schema = options.schema;
    this.host = host;
    this.#config = {
      connectionString: withPlainSslMode(options.url),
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
    // The address gives full control of the ledger, so all of it is masked, even if its password is short.
    if (client.password) host.keepSecret("ledger.url", options.url);
    this.place = `the schema ${this.schema} of the database ${client.database} at ${client.host}:${client.port}`;
    const onConnect = (opened: pg.ClientBase) => this.#hasOwnSessions && opened.query(settings);
    // The pool drops an idle connection that breaks, and the next statement makes another.
    const pool = (max: number) => new pg.Pool({ ...this.#config, max, onConnect }).on("error", () => {});
    this.#reads = pool(3);
    this.#writes = pool(1);
  }

  /** Opens two connections. Notices and prepared statements need each to keep one session of the server to itself. */
  async connect(): Promise<void> {
    const sessionOf = async (pool: pg.Pool) =>
      (await this.#run<{ pid: number }>(pool, { text: "SELECT pg_backend_pid() AS pid" }))[0]?.pid;
    const pools = [this.#reads, this.#writes];
    const [reading, writing] = await Promise.all(pools.map(sessionOf));
    // A pooler hands out the session that was used last, or the next in line. Either way one of these differs.
    const again = [await sessionOf(this.#reads), await sessionOf(this.#reads), await sessionOf(this.#writes)];
    if (reading === writing || `${again}` !== `${[reading, reading, writing]}`) {
      const found = `${this.place} is behind a pooler that shares sessions, as PgBouncer does in transaction mode`;
      const advice = "Set its pool_mode to session, or give ledger.url the address of the server itself.";
      throw this.host.error("config_invalid", `Ledger refused: ${found}.\n${advice} Nothing was changed.`);
    }
    this.#hasOwnSessions = true;
    await Promise.all(pools.map((pool) => this.#run(pool, { text: settings })));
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
    this.retryForMs = 0;
    await Promise.all([this.#reads, this.#writes].map((pool) => pool.ending || pool.end()));
  }

  async #run<Row>(pool: pg.Pool, statement: Statement): Promise<Row[]> {
    const started = performance.now();
    for (let waitMs = 10; ; waitMs = Math.min(2 * waitMs, 250)) {
      try {
        // Several statements in one text have a result each.
        const rows = [await pool.query(statement)].flat().at(-1)?.rows ?? [];
        if (this.#isUnreachable) this.host.log.info("the database answers again");
        this.#isUnreachable = false;
        return rows;
      } catch (thrown) {
        if (!isTransient(thrown) || performance.now() - started >= this.retryForMs) throw toLedgerError(thrown, this);
        if (!this.#isUnreachable) this.host.log.warn(`trying the database again after: ${(thrown as Error).message}`);
        this.#isUnreachable = true;
        await sleep(waitMs);
      }
    }
  }
}
