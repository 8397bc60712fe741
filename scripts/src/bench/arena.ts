import { execFile, execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type ScratchServer, startScratchServer } from "@docket-agent/ledger-postgres/scratch-server";
import type { Measured, Setting } from "./contender.js";
import { bytesIn } from "./figures.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const peers = here("../../peers");
export const callsPerTask = 10;

export interface Entrant {
  readonly module: string;
  /** Each step is on the disk before the next begins. */
  readonly syncs: boolean;
  readonly postgres?: boolean;
}

export const entrants = {
  docket: { module: here("docket.js"), syncs: true },
  "docket-postgres": { module: here("docket.js"), syncs: true, postgres: true },
  langgraph: { module: join(peers, "langgraph.js"), syncs: false },
  "langgraph-synced": { module: join(peers, "langgraph-synced.js"), syncs: true },
  "langgraph-postgres": { module: join(peers, "langgraph-postgres.js"), syncs: true, postgres: true },
  dbos: { module: join(peers, "dbos.js"), syncs: true, postgres: true },
  mastra: { module: join(peers, "mastra.js"), syncs: false },
  "calls-alone": { module: join(peers, "calls-alone.js"), syncs: false },
} satisfies Record<string, Entrant>;
export type Name = keyof typeof entrants;

export type Result = Measured & { readonly kilobytesPerTask: number };

export function installPeers(): void {
  const { dependencies } = JSON.parse(readFileSync(join(peers, "package.json"), "utf8"));
  if (Object.keys(dependencies).every((name) => existsSync(join(peers, "node_modules", name)))) return;
  console.error(
    "Installing the peers, outside the normal install. This compiles SQLite where no build of it can be had.",
  );
  execFileSync("npm", ["ci", "--prefix", peers, "--loglevel=error"], { stdio: ["ignore", 2, 2] });
}

/** The mock, the workspace and the PostgreSQL settings that every contender of one run gets. */
export async function openArena({ latencyMs = 0, serverSettings = {} } = {}) {
  const root = mkdtempSync(join(tmpdir(), "docket-bench-"));
  const workspace = join(root, "workspace");
  mkdirSync(workspace);
  writeFileSync(join(workspace, "notes.txt"), "All is well.\n");
  const mock = fork(here("mock.js"), [`${latencyMs}`]);
  const [url] = await once(mock, "message");
  let server: ScratchServer | undefined;
  let databases = 0;

  async function newDatabase() {
    server ??= await startScratchServer(serverSettings);
    const { query } = server;
    const name = `bench_${++databases}`;
    await query(`CREATE DATABASE ${name}`);
    const size = async () => Number((await query("SELECT pg_database_size($1) AS bytes", [name]))[0]?.bytes);
    const empty = await size();
    return {
      url: server.url.replace("/postgres?", `/${name}?`),
      query: (text: string, values?: unknown[]) => query(text, values, name),
      bytes: async () => (await size()) - empty,
    };
  }
  type Database = Awaited<ReturnType<typeof newDatabase>>;

  /** Runs one contender in a process of its own, on an empty store. `look` sees its database before that is removed. */
  async function measure(
    name: Name,
    concurrency: number,
    seconds: string,
    look?: (database: Database, tasks: number) => Promise<void>,
  ): Promise<Result> {
    const { module, postgres }: Entrant = entrants[name];
    const folder = mkdtempSync(join(root, "store-"));
    const database = postgres ? await newDatabase() : undefined;
    const setting: Setting = {
      url,
      folder,
      workspace,
      concurrency,
      databaseUrl: database?.url,
      serverPid: database && server?.pid(),
    };
    const env = { PATH: process.env.PATH, MASTRA_TELEMETRY_DISABLED: "1", LANGSMITH_TRACING: "false" };
    const args = [here("measure.js"), module, JSON.stringify(setting), seconds];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env });
    const measured: Measured = JSON.parse(stdout.slice(stdout.lastIndexOf("\n")));
    mock.send("calls");
    const [calls] = await once(mock, "message");
    if (calls !== measured.tasks * callsPerTask)
      throw new Error(`${name} made ${calls} calls for ${measured.tasks} tasks.`);
    const kilobytesPerTask = (database ? await database.bytes() : bytesIn(folder)) / 1000 / measured.tasks;
    if (database) await look?.(database, measured.tasks);
    // Each gets a new server, so that none is charged for the memory that another has touched.
    await server?.stop();
    server = undefined;
    rmSync(folder, { recursive: true });
    return { ...measured, kilobytesPerTask };
  }

  async function close() {
    mock.disconnect();
    await server?.stop();
    rmSync(root, { recursive: true });
  }
  return { url: url as string, root, workspace, newDatabase, measure, close };
}
export type Arena = Awaited<ReturnType<typeof openArena>>;
