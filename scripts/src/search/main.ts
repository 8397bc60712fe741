// Times searches over HTTP on a long history: npm run test:search -- [--tasks N] [--store file|postgres]
import assert from "node:assert/strict";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { TaskPage } from "@docket-agent/core";
import { openArena } from "../bench/arena.js";
import { bytesIn, median, rounded, timed } from "../bench/figures.js";
import { openerFor, recordSample } from "../bench/history-tasks.js";
import { type Home, type ServedHost, stores, whileServing, withHome } from "../bench/home.js";
import { fill, word } from "./fill.js";

const goalMs = 200;
const { values } = parseArgs({ options: { tasks: { type: "string" }, store: { type: "string" } } });
const count = Number(values.tasks ?? 100_000);
const chosen = stores.filter((store) => (values.store ?? store) === store);
if (!Number.isInteger(count) || count < 1000 || chosen.length === 0) {
  console.error("--tasks takes a whole number from 1000, and --store is file or postgres.");
  process.exit(2);
}

const absent = { search: "nowhere-at-all" };
/** Each with the fewest and the most tasks that its first page may have. */
const queries: Record<string, [Record<string, string>, number, number]> = {
  "a common word": [{ search: word(3) }, 20, 20],
  "one letter": [{ search: "e" }, 20, 20],
  "the oldest task's report": [{ search: "done-0." }, 1, 1],
  "no task": [absent, 0, 0],
  "three rare words": [{ search: [9000, 12_000, 30_000].map(word).join(" ") }, 0, 19],
  "short words, the oldest task": [{ search: "e a t-0." }, 1, 1],
  "word, project and date": [
    { search: word(3), project: "project7", until: new Date(Date.now() - 200 * 86_400_000).toISOString() },
    1,
    20,
  ],
  "status alone": [{ status: "cancelled" }, 0, 0],
};

const list = (host: ServedHost, query: Record<string, string>) =>
  host.get<TaskPage>(`v1/tasks?${new URLSearchParams(query)}`);

async function timeQueries(host: ServedHost) {
  const rows: Record<string, { median: number; worst: number; "host CPU": number }> = {};
  for (const [name, [query, least, most]] of Object.entries(queries)) {
    const times: number[] = [];
    const before = await host.cpuMs();
    for (let round = 0; round < 9; round++) {
      const search = async () => {
        const { length } = (await list(host, query)).tasks;
        assert.ok(length >= least && length <= most, `${name}: ${length} tasks`);
      };
      times.push(await timed(search));
    }
    rows[name] = {
      median: Math.round(median(times)),
      worst: Math.round(Math.max(...times)),
      "host CPU": Math.round(((await host.cpuMs()) - before) / times.length),
    };
  }
  return rows;
}

async function measure(home: Home): Promise<boolean> {
  const store = await (await openerFor(home.home, "write"))();
  await fill(store, sample, count).finally(() => store.close());
  const once: Record<string, number> = {};
  once["no index: a common word (ms)"] = await timed(() => home.command("list", "--search", word(3)));
  once["no index: no task, which indexes all (s)"] =
    (await timed(() => home.command("list", "--search", absent.search))) / 1000;
  once["index on disk (MB)"] = bytesIn(join(home.home, "search")) / 1e6;
  once["no host: docket list (ms)"] = await timed(() => home.command("list"));
  once["no host: a common word (ms)"] = await timed(() => home.command("list", "--search", word(3)));
  once["no host: no task (ms)"] = await timed(() => home.command("list", "--search", absent.search));
  const rows = await whileServing(home, async (host) => {
    const before = await host.memory();
    once["straight after a restart: no task (ms)"] = await timed(() => list(host, absent));
    const rows = await timeQueries(host);
    once["added to the host's heap (MB)"] = (await host.memory()).heapMb - before.heapMb;
    once["with a host: docket list --search (ms)"] = await timed(() => home.command("list", "--search", absent.search));
    return rows;
  });
  console.table(Object.fromEntries(Object.entries(once).map(([name, figure]) => [name, rounded(figure)])));
  console.table(rows);
  return Object.values(rows).every((row) => row.median <= goalMs);
}

const arena = await openArena();
const sample = await recordSample(arena).finally(arena.close);
for (const store of chosen) {
  console.log(`${count} generated tasks on the ${store} store. The second table is in ms, over 9 rounds.`);
  if (await withHome({ store }, measure)) continue;
  console.error(`A median is over ${goalMs} ms.`);
  process.exitCode = 1;
}
