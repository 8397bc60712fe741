// Docket beside its peers: main.js [--rounds N] [--seconds S] [--only NAME,NAME]
import { parseArgs } from "node:util";
import { noServer, serverPrograms } from "@docket-agent/ledger-postgres/scratch-server";
import { callsPerTask, type Entrant, entrants, installPeers, type Name, openArena, type Result } from "./arena.js";
import { commandTimes } from "./command-times.js";
import { machine, median, rounded } from "./figures.js";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "3" },
    seconds: { type: "string", default: "4" },
    only: { type: "string", default: "docket,langgraph,langgraph-synced,dbos,mastra,calls-alone" },
  },
});
const chosen = values.only.split(",").map((name) => name.trim().toLowerCase()) as Name[];
const unknown = chosen.find((name) => !Object.hasOwn(entrants, name));
if (unknown !== undefined) {
  console.error(`There is no contender "${unknown}". Choose from: ${Object.keys(entrants).join(", ")}`);
  process.exit(2);
}
const names = chosen.filter((name) => serverPrograms() || !(entrants[name] as Entrant).postgres);
for (const name of chosen) if (!names.includes(name)) console.log(`Left out ${name}. ${noServer}`);
const others = names.filter((name) => !name.startsWith("docket"));
const peers = others.filter((name) => name !== "calls-alone");
if (others.length > 0) installPeers();

const arena = await openArena();
const results: { name: Name; concurrency: number; result: Result }[] = [];
let commands: Awaited<ReturnType<typeof commandTimes>> | undefined;
try {
  for (let round = 1; round <= Number(values.rounds); round++) {
    for (const concurrency of [64, 1]) {
      for (const name of names) {
        const result = await arena.measure(name, concurrency, values.seconds);
        console.error(`Round ${round}, ${concurrency} at a time, ${name}: ${result.tasksPerSecond.toFixed(0)} tasks/s`);
        results.push({ name, concurrency, result });
      }
    }
  }
  if (names.includes("docket")) commands = await commandTimes(arena, 3 * Number(values.rounds));
} finally {
  await arena.close();
}

const columns = {
  "tasks/s, 64 at a time": [64, (each) => each.tasksPerSecond],
  "tasks/s, 1 at a time": [1, (each) => each.tasksPerSecond],
  "CPU ms a task": [64, (each) => each.cpuMsPerTask + each.serverCpuMsPerTask],
  "CPU ms, own process": [64, (each) => each.cpuMsPerTask],
  "first task, ms": [1, (each) => each.firstTaskMs],
  "peak MB": [64, (each) => each.peakMegabytes + each.serverMegabytes],
  "MB, own process": [64, (each) => each.peakMegabytes],
  "disk kB a task": [64, (each) => each.kilobytesPerTask],
} satisfies Record<string, [concurrency: number, read: (result: Result) => number]>;
type Column = keyof typeof columns;

function figure(name: Name, column: Column): number {
  const [at, read] = columns[column];
  return median(results.flatMap((each) => (each.name === name && each.concurrency === at ? read(each.result) : [])));
}
const row = (name: Name) =>
  Object.fromEntries(Object.keys(columns).map((column) => [column, rounded(figure(name, column as Column))]));

console.log(
  `The standard task on a scripted zero-latency server: ${callsPerTask} model calls and 3 tool calls, each saved.`,
);
console.log(`Medians of ${values.rounds} interleaved rounds. ${machine}.`);
console.log(`CPU and memory ${process.platform === "linux" ? "include" : "leave out"} a database server.`);
console.table(Object.fromEntries(names.map((name) => [name, { ...row(name), syncs: entrants[name].syncs }])));

type Goal = readonly [bound: "at least" | "at most" | "above" | "below", ratio: number];
function report(what: string, ratio: number, of: string, [bound, goal]: Goal): void {
  const isMet = { "at least": ratio >= goal, "at most": ratio <= goal, above: ratio > goal, below: ratio < goal }[
    bound
  ];
  console.log(`${what}: ${ratio.toFixed(2)}x ${of}. Goal: ${bound} ${goal}x, ${isMet ? "met" : "MISSED"}.`);
}

const goals: [Column, string, readonly Name[], Goal][] = [
  ["tasks/s, 64 at a time", "the fastest peer", peers, ["at least", 5]],
  ["tasks/s, 1 at a time", "the fastest that syncs", peers.filter((name) => entrants[name].syncs), ["at least", 2]],
  ["tasks/s, 1 at a time", "the fastest that does not", peers.filter((name) => !entrants[name].syncs), ["above", 1]],
  ["CPU ms a task", "the best peer", peers, ["at most", 0.2]],
  ["CPU ms, own process", "the best peer", peers, ["at most", 0.2]],
  ["first task, ms", "the quickest LangGraph", peers.filter((name) => name.startsWith("langgraph")), ["at most", 0.5]],
  ["peak MB", "the smallest peer", peers, ["below", 1]],
  ["MB, own process", "the smallest peer", peers, ["below", 1]],
];
for (const [column, who, among, goal] of commands ? goals : []) {
  const ranked = among.toSorted((a, b) => figure(a, column) - figure(b, column));
  const best = column.startsWith("tasks/s") ? ranked.at(-1) : ranked[0];
  if (best) report(column, figure("docket", column) / figure(best, column), `${who} (${best})`, goal);
}
for (const [name, ratio] of Object.entries(commands ?? {})) {
  report(`docket ${name}`, ratio, "node -e 0", ["at most", name === "--help" ? 2 : 4]);
}
