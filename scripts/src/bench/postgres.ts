// The PostgreSQL ledger beside its peers, what a task costs the database, and a second node's worth:
// postgres.js [--rounds N] [--seconds S] [--only peers,costs,nodes]
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Arena, installPeers, openArena } from "./arena.js";
import { machine, median, rounded } from "./figures.js";
import { commandHome } from "./home.js";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "4" },
    only: { type: "string", default: "peers,costs,nodes" },
  },
});

async function inArena(setting: Parameters<typeof openArena>[0], work: (arena: Arena) => Promise<void>) {
  const arena = await openArena(setting);
  await work(arena).finally(arena.close);
}

async function besidePeers(arena: Arena): Promise<void> {
  installPeers();
  const rates = { "docket-postgres": [] as number[], dbos: [] as number[], "langgraph-postgres": [] as number[] };
  for (let round = 1; round <= Number(values.rounds); round++) {
    for (const name of Object.keys(rates) as (keyof typeof rates)[]) {
      rates[name].push(rounded((await arena.measure(name, 64, values.seconds)).tasksPerSecond));
    }
  }
  console.log("Tasks a second on the standard task, 64 at a time, in interleaved rounds:");
  console.table(rates);
  const [ours = 0, ...theirs] = Object.values(rates).map(median);
  console.log(
    `By medians, Docket is at ${(ours / Math.max(...theirs)).toFixed(2)}x the faster peer. Goal: at least 3x.\n`,
  );
}

/** Counted by pg_stat_statements, which slows the server a little, so the peers are not run beside it. */
async function costs(arena: Arena): Promise<void> {
  const table: Record<string, object> = {};
  for (const concurrency of [1, 64]) {
    await arena.measure("docket-postgres", concurrency, values.seconds, async ({ query, bytes }, tasks) => {
      const stored = await bytes();
      await query("CREATE EXTENSION pg_stat_statements");
      const [sums = {}] = await query(
        `SELECT sum(calls) FILTER (WHERE toplevel) / $1 AS "statements sent",
          sum(calls) FILTER (WHERE toplevel AND query LIKE '%.apply($%') / $1 AS "of those, batches",
          sum(rows) FILTER (WHERE NOT toplevel AND query ~ '^(INSERT|UPDATE|DELETE)') / $1 AS "rows written",
          sum(total_exec_time) FILTER (WHERE toplevel) / $1 AS "server ms",
          sum(wal_bytes) FILTER (WHERE toplevel) / 1000 / $1 AS "WAL kB"
        FROM pg_stat_statements JOIN pg_database ON oid = dbid
        WHERE datname = current_database() AND query !~* '^CREATE'`,
        [tasks],
      );
      const all = Object.entries({ ...sums, "stored kB": stored / 1000 / tasks, tasks });
      table[`${concurrency} at a time`] = Object.fromEntries(all.map(([key, value]) => [key, rounded(value)]));
    });
  }
  console.log("What one standard task costs the database:");
  console.table(table);
}

const scaling = { latencyMs: 100, capacity: 8, tasks: 96 };

/** Real `docket serve` processes, and one batch of tasks submitted through the first. */
async function rateWith(arena: Arena, count: number): Promise<number> {
  const database = await arena.newDatabase();
  const ledger = { store: "postgres", url: database.url };
  const config = { ledger, log: { level: "warn" }, dispatcher: { strategy: "sequential", capacity: scaling.capacity } };
  const first = commandHome(arena, config);
  first.docket("ledger", "create");
  const others = Array.from({ length: count - 1 }, () => commandHome(arena, config));
  const hosts = await Promise.all([first, ...others].map((node) => node.serve()));
  try {
    const file = join(arena.root, "tasks.jsonl");
    const line = `${JSON.stringify({ task: "Read the notes.", workspace: arena.workspace })}\n`;
    writeFileSync(file, line.repeat(scaling.tasks * count));
    const tasks: unknown[] = JSON.parse(first.docket("submit", "--file", file, "--json"));
    const isBusy = async () => (await database.query("SELECT FROM docket.streams WHERE NOT finished")).length > 0;
    await sleep(((scaling.tasks / scaling.capacity) * 10 + 20) * scaling.latencyMs);
    for (const end = Date.now() + 60_000; await isBusy(); await sleep(500)) {
      if (Date.now() > end) throw new Error("Some tasks did not finish.");
    }
    // From the first submission to the last completion, in the database's own time.
    const [{ ms } = {}] = await database.query(
      "SELECT date_part('epoch', max(at) - min(at)) * 1000 AS ms FROM docket.commits WHERE stream LIKE 'task/%'",
    );
    return (tasks.length * 1000) / Number(ms);
  } finally {
    await Promise.all(hosts.map((host) => host.stop()));
  }
}

async function secondNode(arena: Arena): Promise<void> {
  const [one, two] = [await rateWith(arena, 1), await rateWith(arena, 2)];
  console.log(
    `With ${scaling.latencyMs} ms for each model call and ${scaling.capacity} slots a node, one node does ${rounded(one)} tasks a second`,
  );
  console.log(`and two do ${rounded(two)}: ${(two / one).toFixed(2)}x. Goal: at least 1.8x.`);
}

console.log(`A scripted model server, and PostgreSQL as installed with every commit synced. ${machine}.\n`);
const counting = { shared_preload_libraries: "pg_stat_statements", "pg_stat_statements.track": "all" };
if (values.only.includes("peers")) await inArena({}, besidePeers);
if (values.only.includes("costs")) await inArena({ serverSettings: counting }, costs);
if (values.only.includes("nodes")) await inArena({ latencyMs: scaling.latencyMs }, secondNode);
