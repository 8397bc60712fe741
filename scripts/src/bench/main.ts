import { execFile, execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs, promisify } from "node:util";
import type { Measured } from "./contender.js";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const peers = here("../../peers");
const contenders = {
  Docket: here("docket.js"),
  "LangGraph, SQLite": join(peers, "langgraph.js"),
  "LangGraph, SQLite, synced": join(peers, "langgraph-synced.js"),
};
const callsPerTask = 10;

const { values } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, seconds: { type: "string", default: "4" } },
});

if (!existsSync(join(peers, "node_modules/.package-lock.json"))) {
  console.error(
    "Installing the peers, outside the normal install. This compiles SQLite where no build of it can be had.",
  );
  execFileSync("npm", ["ci", "--prefix", peers, "--loglevel=error"], { stdio: ["ignore", 2, 2] });
}

const root = mkdtempSync(join(tmpdir(), "docket-bench-"));
const workspace = join(root, "workspace");
mkdirSync(workspace);
writeFileSync(join(workspace, "notes.txt"), "All is well.\n");
const mock = fork(here("mock.js"));
const [url] = await once(mock, "message");

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + statSync(join(folder, `${name}`)).size, 0);

type Result = Measured & { readonly kilobytesPerTask: number };

async function measure(module: string, concurrency: number): Promise<Result> {
  const folder = mkdtempSync(join(root, "store-"));
  const args = [here("measure.js"), module, JSON.stringify({ url, folder, workspace, concurrency }), values.seconds];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: { PATH: process.env.PATH } });
  const measured: Measured = JSON.parse(stdout);
  mock.send("calls");
  const [calls] = await once(mock, "message");
  if (calls !== measured.tasks * callsPerTask)
    throw new Error(`${module} made ${calls} calls for ${measured.tasks} tasks.`);
  const kilobytesPerTask = bytesIn(folder) / 1000 / measured.tasks;
  rmSync(folder, { recursive: true });
  return { ...measured, kilobytesPerTask };
}

const results: { name: string; concurrency: number; result: Result }[] = [];
try {
  for (let round = 1; round <= Number(values.rounds); round++) {
    for (const concurrency of [64, 1]) {
      for (const [name, module] of Object.entries(contenders)) {
        const result = await measure(module, concurrency);
        console.error(`Round ${round}, ${concurrency} at a time, ${name}: ${result.tasksPerSecond.toFixed(0)} tasks/s`);
        results.push({ name, concurrency, result });
      }
    }
  }
} finally {
  mock.disconnect();
  rmSync(root, { recursive: true });
}

function median(name: string, concurrency: number, figure: keyof Result): number {
  const matching = results.filter((each) => each.name === name && each.concurrency === concurrency);
  const sorted = matching.map(({ result }) => result[figure]).sort((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)] ?? Number.NaN;
}

const columns = [
  ["tasks/s, 64 at a time", 64, "tasksPerSecond", Math.max],
  ["tasks/s, 1 at a time", 1, "tasksPerSecond", Math.max],
  ["CPU ms a task", 64, "cpuMsPerTask", Math.min],
  ["first task, ms", 1, "firstTaskMs", Math.min],
  ["peak MB", 64, "peakMegabytes", Math.min],
  ["disk kB a task", 64, "kilobytesPerTask", Math.min],
] as const;
const names = Object.keys(contenders);
const row = (name: string) =>
  Object.fromEntries(columns.map(([title, at, figure]) => [title, Number(median(name, at, figure).toPrecision(3))]));

console.log(
  `The standard task on a scripted zero-latency server: ${callsPerTask} model calls and 3 tool calls, each saved.`,
);
console.log(
  `Medians of ${values.rounds} interleaved rounds. Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}.`,
);
console.table(Object.fromEntries(names.map((name) => [name, row(name)])));
for (const [title, at, figure, best] of columns) {
  const [ours = Number.NaN, ...theirs] = names.map((name) => median(name, at, figure));
  console.log(`${title}: Docket is at ${(ours / best(...theirs)).toFixed(2)}x the best peer`);
}
