// One step of 500 turns with 5 kB results under a 32 kB budget, on a scripted model that refuses what a strict server would.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { configFile, ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
import { bundledPlugins } from "@docket-agent/deployment-base";

const [turns, every, maxInputBytes] = [500, 100, 32_000];
setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");

const root = mkdtempSync(join(tmpdir(), "docket-bench-"));
const [home, workspace] = [join(root, "home"), join(root, "workspace")];
for (const folder of [home, workspace]) mkdirSync(folder, { mode: 0o700 });
for (let turn = 0; turn < turns; turn++)
  writeFileSync(join(workspace, `${turn}.txt`), randomBytes(3750).toString("base64").replace(/.{99}/g, "$&\n"));

const ledgerBytes = () =>
  readdirSync(join(home, "ledger"), { recursive: true })
    .filter((name) => !`${name}`.startsWith("log"))
    .reduce((sum, name) => sum + statSync(join(home, "ledger", `${name}`)).size, 0);

const rows: Record<string, object> = {};
const seen = { turn: 0, since: 0, fixedBytes: 0, breaks: 0, previous: "" };

async function sample(): Promise<void> {
  const msPerTurn = (performance.now() - seen.since) / every;
  await host.operator.compact();
  collect();
  const round = (figure: number) => Number(figure.toPrecision(3));
  rows[`turn ${seen.turn}`] = {
    "ms a turn": round(msPerTurn),
    "heap MB": round(process.memoryUsage().heapUsed / 1e6),
    "ledger kB": round(ledgerBytes() / 1e3),
  };
  seen.since = performance.now();
}

async function reply(body: string): Promise<object> {
  if (body.includes('"model":"reviewer"')) return { content: '{"verdict":"completed","reason":"Scripted."}' };
  if (!body.includes('"tools":')) return { content: "The files so far were read." };
  if (seen.turn === 0) Object.assign(seen, { fixedBytes: Buffer.byteLength(body), since: performance.now() });
  else if (seen.turn % every === 0) await sample();
  if (!body.startsWith(seen.previous.slice(0, -2))) seen.breaks++;
  seen.previous = body;
  if (seen.turn === turns) return { content: "Read.\nSTEP-STATUS: complete" };
  const call = { name: "read_file", arguments: JSON.stringify({ path: `${seen.turn++}.txt` }) };
  return { tool_calls: [{ id: `call_${seen.turn}`, type: "function", function: call }] };
}

const server = createServer(async (request, response) => {
  const body = await buffer(request);
  if (body.length > maxInputBytes) return void response.writeHead(400).end("too large");
  const choices = [{ message: await reply(`${body}`), finish_reason: "stop" }];
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
});
await once(server.listen(0, "127.0.0.1"), "listening");

const providers = {
  mock: { type: "openai", baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` },
};
const roles = { medium: { model: "mock/worker", maxInputBytes }, reviewer: "mock/reviewer" };
writeFileSync(configFile(home), JSON.stringify({ providers, roles }));
const options = { home, env: {}, plugins: bundledPlugins() };
const ledger = await ledgerOf(loadBase(options, true));
await ledger.driver.create(ledger.options);
const host = await openHost({ ...options, mode: "work" });

try {
  const [{ id } = { id: "" }] = await host.operator.submit({ tasks: [{ task: "Read every file.", workspace }] });
  await host.operator.attend({ id, waiting: true });
  const { status, reason } = await host.operator.wait({ id, waitMs: 300_000 });
  if (status !== "completed") throw new Error(`The task is ${status}: ${reason?.message}`);
  const passes = (await host.operator.events({ id })).events.filter(({ type }) => type === "context_eased").length;
  console.table(rows);
  console.log(`The first request, with the default tools, took ${seen.fixedBytes} bytes.`);
  console.log(`There were ${passes} maintenance passes, and ${seen.breaks} requests did not extend the one before.`);
} finally {
  await host.close();
  server.close();
  rmSync(root, { recursive: true });
}
