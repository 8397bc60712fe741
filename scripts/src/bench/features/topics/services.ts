import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startReplayServer } from "@docket-agent/core/testing";
import { medianTime, timed } from "../../figures.js";
import { type Home, type ServedHost, type Store, stores, whileServing, withHome } from "../../home.js";
import type { Feature } from "../feature.js";

const dispatcher = { capacity: 64 };
const oneStep = { tier: "simple" };
const ended = (host: ServedHost) => host.until(({ queued, running }) => queued + running === 0);

async function notices(store: Store, tasks: number): Promise<Record<string, number>> {
  const receiver = await startReplayServer();
  const run = (home: Home, expected: number) =>
    whileServing(home, (host) =>
      timed(async () => {
        for (let sent = 0; sent < tasks; sent += 500) await host.submit(500, oneStep);
        await ended(host);
        while (receiver.received.length < expected) await sleep(5);
      }),
    );
  const plugins = { "notify-webhook": { endpoints: { chat: { url: `${receiver.url}/bench-hook`, format: "slack" } } } };
  const without = await withHome({ store, config: { dispatcher } }, (home) => run(home, 0));
  return withHome({ store, config: { dispatcher, plugins } }, async (home) => {
    const delivered = await run(home, tasks);
    const restart = await medianTime(5, () => home.command("serve", "--until-idle"));
    assert.equal(receiver.received.filter(({ body }) => body.includes("is completed")).length, tasks);
    return {
      [`${store}: run them, no endpoint`]: without,
      [`${store}: run them and deliver each notice`]: delivered,
      [`${store}: then serve --until-idle`]: restart,
    };
  }).finally(receiver.close);
}

interface Listed {
  readonly firings: readonly { readonly taskStatus?: string }[];
}

function schedules(store: Store, count: number): Promise<Record<string, number>> {
  async function measure(home: Home, host: ServedHost) {
    const call = async (name: string, input = {}) =>
      ((await host.post("v1/services/schedules", { name, input })) as { result: { schedules: Listed[] } }).result;
    const task = { task: "Read the notes.", workspace: home.workspace, ...oneStep };
    async function addAll(cron: string) {
      for (let number = 0; number < count; number++) {
        await call("add", { name: `job-${number}`, cron, timeZone: "Europe/Berlin", task, replace: true });
      }
    }
    const added = await timed(() => addAll("@yearly"));

    // A schedule that is soon due costs more to add, since the host then looks at them all.
    const due = new Date(Date.now() + 4 * added + 2000);
    await addAll(`${due.getUTCSeconds()} ${due.getUTCMinutes()} * * * *`);
    assert.ok(due.setUTCMilliseconds(0) > Date.now(), "Their time came before all were replaced.");
    await sleep(due.getTime() - Date.now());
    const fired = await timed(async () => {
      while ((await host.metric('docket_tasks_ended_total{status="completed"}')) < count) await sleep(20);
    });
    const check = (listed: readonly Listed[]) =>
      assert.equal(listed.filter(({ firings }) => firings[0]?.taskStatus === "completed").length, count);

    const file = join(home.root, "task.json");
    writeFileSync(file, JSON.stringify(task));
    const command = (...args: string[]) => home.command("schedules", ...args);
    const list = async () => assert.equal((await command("list")).match(/, completed$/gm)?.length, count);
    return {
      [`${store}: add each, HTTP`]: added,
      [`${store}: all fire at once, and their tasks end`]: fired,
      [`${store}: list, HTTP`]: await medianTime(3, async () => check((await call("list")).schedules)),
      [`${store}: list, command`]: await medianTime(3, list),
      [`${store}: replace one, command`]: await timed(() =>
        command("add", "job-0", "--cron", "@daily", "--file", file, "--replace"),
      ),
    };
  }
  return withHome({ store, config: { dispatcher } }, (home) => whileServing(home, (host) => measure(home, host)));
}

const onEachStore = (measure: typeof notices) => async (size: number) => {
  const figures = {};
  for (const store of stores) Object.assign(figures, await measure(store, size));
  return figures;
};

export const features: Feature[] = [
  { unit: "tasks of one step, over HTTP", usual: 500, measure: onEachStore(notices) },
  { unit: "schedules", usual: 100, measure: onEachStore(schedules) },
];
