// What schedules and notifications cost, on a short history and a long one.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
import { startReplayServer, startScriptedModel } from "@docket-agent/core/testing";
import { bundledPlugins } from "@docket-agent/deployment-base";
import { scratchFolder } from "../repo/command.js";

const receiver = await startReplayServer();
const model = await startScriptedModel(({ body }) =>
  body.response_format ? '{"verdict":"completed","reason":"Scripted."}' : "Done.\nSTEP-STATUS: complete",
);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

async function newHome(notifies: boolean) {
  const root = scratchFolder("bench");
  const [home, workspace] = [join(root, "home"), join(root, "work")];
  for (const folder of [home, workspace]) mkdirSync(folder);
  const endpoints = notifies ? { chat: { url: `${receiver.url}/bench-hook`, format: "slack" } } : {};
  const config = {
    providers: { local: { type: "openai", baseUrl: model.url } },
    roles: { simple: "local/m", medium: "local/m", high: "local/m", reviewer: "local/m" },
    dispatcher: { capacity: 64 },
    plugins: { "notify-webhook": { endpoints } },
  };
  writeFileSync(join(home, "docket.yaml"), JSON.stringify(config));
  const options = { home, env: {}, plugins: bundledPlugins() };
  const { driver, options: ledger } = await ledgerOf(loadBase(options, true));
  await driver.create(ledger);
  const open = () => openHost({ ...options, mode: "work" });
  /** One `serve --until-idle`, with `count` new tasks. It ends once the receiver has heard of each. */
  async function serve(count: number): Promise<void> {
    receiver.serve({});
    const host = await open();
    const tasks = Array.from({ length: count }, () => ({ task: "Do it.", workspace }));
    if (count > 0) await host.operator.submit({ tasks });
    await host.serve({ untilIdle: true });
    await host.idle();
    while (notifies && receiver.received.length < count) await sleep(5);
    await host.close();
  }
  return { workspace, open, serve };
}

const [plain, notifying] = [await newHome(false), await newHome(true)];
const rows: Record<string, object> = {};
let history = 0;
for (const count of [500, 5000]) {
  history += count;
  const [without, withNotices] = [await timed(() => plain.serve(count)), await timed(() => notifying.serve(count))];
  const restarts: number[] = [];
  for (let pass = 0; pass < 11; pass++) restarts.push(await timed(() => notifying.serve(0)));
  rows[`${count} tasks, ${history} in all`] = {
    "ms, no endpoint": without,
    "ms, one endpoint": withNotices,
    "median ms to start, sweep and stop": restarts.sort((a, b) => a - b)[5],
  };
}
console.table(rows);

const host = await plain.open();
const call = (name: string, input: object) => host.operator.callService({ id: "schedules", name, input });
const lists: Record<string, object> = {};
let added = 0;
for (const count of [40, 1000]) {
  for (; added < count; added++) {
    const [name, task] = [`job-${added}`, { task: `Job ${added}.`, workspace: plain.workspace }];
    await call("add", { name, cron: "@yearly", timeZone: "Europe/Berlin", task });
    await call("run", { name });
  }
  await host.operator.compact();
  lists[`${count} schedules`] = { "ms to list": await timed(() => call("list", {})) };
}
console.table(lists);
await Promise.all([host.close(), model.close(), receiver.close()]);
