// Costs with a short history against a long one: node scripts/dist/bench/history.js [--tasks N] [--rounds N] [--json]
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { parseArgs } from "node:util";
import { type Arena, openArena } from "./arena.js";
import { bytesIn, median, rounded, timed } from "./figures.js";
import { addTasks, openerFor, recordSample, type Sample } from "./history-tasks.js";
import { bin, commandHome } from "./home.js";

// Linux carries `maxRSS` over from the parent, so this takes the resident size at the end.
const reportMemory = 'data:text/javascript,process.on("exit",()=>console.error("\\nrss",process.memoryUsage.rss()))';
const shortHistory = 1000;

interface Ledger {
  readonly home: string;
  readonly oldest: string;
  readonly stallMs: number;
  readonly bytesPerTask: number;
}

/** One round's figures, by name. */
type Round = Record<string, number>;

async function fill(arena: Arena, sample: Sample, tasks: number): Promise<Ledger> {
  const { home, docket } = commandHome(arena);
  docket("ledger", "create");
  const store = await (await openerFor(home, "write"))();
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const oldest = await addTasks(store, sample, tasks, 64);
  await store.close();
  delay.disable();
  return { home, oldest, stallMs: delay.max / 1e6, bytesPerTask: bytesIn(join(home, "ledger")) / tasks };
}

function docket(home: string, ...args: string[]): { ms: number; megabytes: number } {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", reportMemory, bin, "--home", home, ...args]);
  const ms = performance.now() - began;
  if (status !== 0) throw new Error(`docket ${args.join(" ")} failed: ${stderr}`);
  return { ms, megabytes: Number(/^rss (\d+)$/m.exec(`${stderr}`)?.[1]) / 1e6 };
}

async function readRound({ home, oldest }: Ledger): Promise<Round> {
  const serve = docket(home, "serve", "--until-idle");
  const open = await openerFor(home, "read");
  const storeMs = await timed(async () => {
    const store = await open();
    await Promise.all([store.list({ kind: "task", limit: 20 }), store.read(`task/${oldest}`)]);
    await store.close();
  });
  return {
    "start-up: serve --until-idle (ms)": serve.ms,
    "memory: serve --until-idle (MB)": serve.megabytes,
    "list, first page (ms)": docket(home, "list", "--limit", "20").ms,
    "show, oldest task (ms)": docket(home, "show", oldest).ms,
    "the store alone: open, list and read (ms)": storeMs,
  };
}

async function commitRound(home: string, sample: Sample): Promise<Round> {
  const store = await (await openerFor(home, "write"))();
  const perCommit = async (tasks: number, atOnce: number) =>
    (1000 * (await timed(() => addTasks(store, sample, tasks, atOnce)))) / (tasks * sample.commits.length);
  const round = {
    "commit, 1 task at a time (µs)": await perCommit(100, 1),
    "commit, 64 tasks at a time (µs)": await perCommit(1000, 64),
  };
  await store.close();
  return round;
}

function medians(rounds: readonly Round[]): Round {
  const medianOf = (name: string) => median(rounds.flatMap((round) => round[name] ?? []));
  return Object.fromEntries([...new Set(rounds.flatMap(Object.keys))].map((name) => [name, medianOf(name)]));
}

/** The two ledgers take turns, so that a busy moment costs both. */
async function compare(arena: Arena, tasks: number, roundCount: number) {
  const sample = await recordSample(arena);
  const long = await fill(arena, sample, tasks);
  const short = await fill(arena, sample, shortHistory);
  const rounds: Record<"short" | "long", Round[]> = { short: [], long: [] };
  for (let round = 0; round < roundCount; round++) {
    rounds.short.push(await readRound(short));
    rounds.long.push(await readRound(long));
  }
  for (let round = 0; round < roundCount; round++) {
    // The short history stays short: each round adds to a copy.
    const copy = join(arena.root, `short-${round}`);
    execFileSync("cp", ["-Rp", short.home, copy]);
    execFileSync("sync");
    rounds.short.push(await commitRound(copy, sample));
    rounds.long.push(await commitRound(long.home, sample));
  }
  const figures = ({ stallMs, bytesPerTask }: Ledger, each: Round[]): Round => ({
    ...medians(each),
    "longest event-loop stall while filling (ms)": stallMs,
    "on disk for each task (bytes)": bytesPerTask,
  });
  return { sample, short: figures(short, rounds.short), long: figures(long, rounds.long) };
}

const { values } = parseArgs({
  options: { tasks: { type: "string" }, rounds: { type: "string" }, json: { type: "boolean" } },
});
const [tasks, rounds] = [Number(values.tasks ?? 100_000), Number(values.rounds ?? 9)];
if (![tasks, rounds].every((number) => Number.isInteger(number) && number > 0)) {
  console.error("--tasks and --rounds take a whole number above 0.");
  process.exit(2);
}
const arena = await openArena();
const { sample, short, long } = await compare(arena, tasks, rounds).finally(arena.close);

const rows = Object.entries(short).map(([name, figure]) => [
  name,
  {
    [`${shortHistory} tasks`]: rounded(figure),
    [`${tasks} tasks`]: rounded(long[name]),
    ratio: rounded((long[name] ?? Number.NaN) / figure),
  },
]);
if (values.json) {
  console.log(JSON.stringify(Object.fromEntries(rows)));
} else {
  const events = sample.commits.flat();
  const bytes = events.reduce((sum, { json }) => sum + json.length, 0);
  console.log(
    `Copies of one standard task, run against a scripted model: ${sample.commits.length} commits, ` +
      `${events.length} events, ${bytes} bytes. Times and memory are medians of ${rounds} rounds.`,
  );
  console.table(Object.fromEntries(rows));
}
