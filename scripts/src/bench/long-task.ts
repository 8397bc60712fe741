// One step of 500 turns with 5 kB results under a 32 kB budget, on a scripted model that refuses what a strict server would.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskDetail, TaskEvent } from "@docket-agent/core";
import type { Script } from "@docket-agent/core/testing";
import { bytesIn, rounded } from "./figures.js";
import { type ServedHost, whileServing } from "./home.js";
import { passes, reports, withScriptedHome } from "./scripted-home.js";

const [turns, every, maxInputBytes] = [500, 100, 32_000];

const rows: Record<string, object> = {};
const seen = { turn: 0, since: 0, fixedBytes: 0, breaks: 0, previous: "" };
let host: ServedHost;

async function sample(): Promise<void> {
  const msPerTurn = (performance.now() - seen.since) / every;
  await host.post("v1/ledger/compact", {});
  const ledger = join(host.home, "ledger");
  rows[`turn ${seen.turn}`] = {
    "ms a turn": rounded(msPerTurn),
    "heap MB": rounded((await host.memory()).heapMb),
    "ledger kB": rounded((bytesIn(ledger) - bytesIn(join(ledger, "log"))) / 1e3),
  };
  seen.since = performance.now();
}

const script: Script = async ({ model, body, headers }) => {
  const bytes = Number(headers["content-length"]);
  if (bytes > maxInputBytes) return { status: 400, body: "too large" };
  if (model === "reviewer") return passes;
  if (!body.tools) return "The files so far were read.";
  if (seen.turn === 0) Object.assign(seen, { fixedBytes: bytes, since: performance.now() });
  else if (seen.turn % every === 0) await sample();
  const sent = JSON.stringify(body);
  if (!sent.startsWith(seen.previous.slice(0, -2))) seen.breaks++;
  seen.previous = sent;
  return seen.turn === turns ? reports : { calls: [{ name: "read_file", input: { path: `${seen.turn++}.txt` } }] };
};

const roles = { medium: { model: "mock/worker", maxInputBytes } };
await withScriptedHome(script, { config: { roles } }, (home) =>
  whileServing(home, async (served) => {
    host = served;
    for (let turn = 0; turn < turns; turn++) {
      const text = randomBytes(3750).toString("base64").replace(/.{99}/g, "$&\n");
      writeFileSync(join(home.workspace, `${turn}.txt`), text);
    }
    const [{ id } = { id: "" }] = await host.submit(1, { task: "Read every file." });
    const { status, reason } = await host.get<TaskDetail>(`v1/tasks/${id}/wait?waitMs=300000`);
    if (status !== "completed") throw new Error(`The task is ${status}: ${reason?.message}`);
    const events: TaskEvent[] = JSON.parse(await home.command("logs", id, "--json"));
    const passes = events.filter((event) => event.type === "internal" && event.text?.includes("gave way")).length;
    console.table(rows);
    console.log(`The first request, with the default tools, took ${seen.fixedBytes} bytes.`);
    console.log(`There were ${passes} maintenance passes, and ${seen.breaks} requests did not extend the one before.`);
  }),
);
