// Docket beside coding agents, on one task of 20 commands: main.js [--rounds N] [--files N,N] [--only NAME,NAME]
import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { agentProgram } from "../../agents/install.js";
import { isolate } from "../../agents/isolate.js";
import { repository, settle } from "../features/repository.js";
import { machine, median, rounded } from "../figures.js";
import { bin } from "../home.js";
import { entrants, type Name } from "./entrants.js";
import { type Measured, openSessions } from "./session.js";

const { values } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    files: { type: "string", default: "1000,50000" },
    only: { type: "string", default: Object.keys(entrants).join() },
  },
});
const names = (Object.keys(entrants) as Name[]).filter((name) => values.only.split(",").includes(name));
const programs = new Map<Name, string>();
for (const name of names) programs.set(name, name === "docket" ? bin : await agentProgram(name));
isolate();

/** Each entrant's sessions in a new repository of that size, its first one first. */
async function sessionsIn(files: number): Promise<Map<Name, Measured[]>> {
  const workspace = mkdtempSync(join(homedir(), "project-"));
  repository(workspace, files, 1);
  await settle();
  const open = await Promise.all(
    [...programs].map(async ([name, program]) => ({
      name,
      results: [] as Measured[],
      ...(await openSessions(program, entrants[name], workspace)),
    })),
  );
  for (let round = 0; round <= Number(values.rounds); round++) {
    for (const { run, results } of open) results.push(await run());
  }
  for (const { close } of open) await close();
  return new Map(open.map(({ name, results }) => [name, results]));
}

const columns = {
  ms: (each) => each.ms,
  "peak MB": (each) => each.peakMegabytes,
  "first request, kB": (each) => each.firstRequestBytes / 1000,
  "all requests, kB": (each) => each.allRequestsBytes / 1000,
} satisfies Record<string, (each: Measured) => number>;

console.log("One task from start to exit, in which a scripted zero-latency model asks for 20 commands, one a turn.");
console.log(`Medians of ${values.rounds} interleaved rounds, after a first session in each home. ${machine}.`);
for (const files of values.files.split(",").map(Number)) {
  const rows = [...(await sessionsIn(files))].map(([name, [first, ...later]]) => {
    const medians = Object.entries(columns).map(([column, read]) => [column, rounded(median(later.map(read)))]);
    const row: Record<string, number> = { ...Object.fromEntries(medians), "first session, ms": rounded(first?.ms) };
    return [name, row] as const;
  });
  console.log(`${files.toLocaleString("en")} files:`);
  console.table(Object.fromEntries(rows));
  const [own, ...peers] = rows.map(([name, { ms = 0 }]) => ({ name, ms }));
  const [fastest] = peers.toSorted((a, b) => a.ms - b.ms);
  if (own && fastest)
    console.log(`${own.name} takes ${(own.ms / fastest.ms).toFixed(2)}x the time of ${fastest.name}.`);
}
