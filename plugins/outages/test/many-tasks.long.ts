import { setTimeout as sleep } from "node:timers/promises";
import { startReplayServer } from "@docket-agent/core/testing";
import { makeCluster } from "@docket-agent/test-kit/cluster";
import { makeHome, write } from "@docket-agent/test-kit/home";
import { oneServer, serverTest } from "@docket-agent/test-kit/postgres";
import { done, lastMessage, verdict } from "@docket-agent/test-kit/script";
import { describe, expect, onTestFinished, test, vi } from "vitest";

/** The real command, in real time, against a scripted server. It takes about ten minutes. */

const [count, timeout] = [500, 900_000];
const postgres = oneServer();
const until = (check) => vi.waitFor(check, { timeout, interval: 200 });
const error = (code, message) => JSON.stringify({ error: { code, message } });

async function homeOn(store, answer, capacity) {
  const receiver = await startReplayServer();
  onTestFinished(receiver.close);
  receiver.serve({});
  const endpoints = { ops: { url: `${receiver.url}/notices`, format: "ntfy", on: ["blocked"] } };
  const plugins = { "gateway-http": { enabled: false }, "notify-webhook": { endpoints } };
  const config = { dispatcher: { capacity, retryDelay: "1s" }, plugins };
  const parts = { worker: (request) => answer(request, done()), reviewer: (request) => answer(request, verdict()) };
  const home = await (store === "file"
    ? makeHome(parts, { config })
    : makeCluster(await postgres(), parts, { config }));
  const tasks = Array.from({ length: count }, (_, index) =>
    JSON.stringify({ task: `Task ${index}.`, workspace: home.workspace }),
  );
  write(`${home.root}/tasks.jsonl`, tasks.join("\n"));
  expect((await home.docket("submit", "--file", `${home.root}/tasks.jsonl`)).code).toBe(0);
  return {
    ...home,
    notices: () => receiver.received.map(({ body }) => JSON.parse(body).title),
    serve: (nodes) => Promise.all(Array.from({ length: nodes }, () => home.serve?.() ?? home.start("serve"))),
    async statuses() {
      const { json: tasks } = await home.docket("list", "--json");
      return tasks.map(({ status }) => status);
    },
  };
}

describe.each([
  ["file", test, 1],
  ["postgres", serverTest, 2],
])("on the %s store", (store, it, nodes) => {
  it("500 tasks pass a 503, a spent quota, a long Retry-After and a kill, with no order", { timeout }, async () => {
    const faults = [
      { name: "503", after: 0, ms: 20_000, reply: { status: 503 } },
      { name: "quota", after: 250, ms: 5000, reply: { status: 429, body: error("insufficient_quota", "No quota.") } },
      { name: "Retry-After", after: 500, ms: 180_000, reply: { status: 429, headers: { "retry-after": "180" } } },
    ].map((fault) => ({ ...fault, from: undefined, requests: 0, probes: 0 }));
    let [answered, probes] = [0, 0];
    const answer = (request, reply) => {
      const isProbe = lastMessage(request) === "Reply with OK.";
      probes += Number(isProbe);
      const fault = faults.findLast(({ after }) => answered >= after);
      fault.from ??= Date.now();
      if (Date.now() >= fault.from + fault.ms) {
        answered += Number(!isProbe);
        return reply;
      }
      fault[isProbe ? "probes" : "requests"]++;
      return fault.reply;
    };
    const home = await homeOn(store, answer, 10);
    const hosts = await home.serve(nodes);
    await until(() => expect(faults[2].from).toBeDefined());
    await sleep(45_000);
    for (const { child } of hosts) child.kill("SIGKILL");
    await Promise.all(hosts.map(({ ended }) => ended));
    const beforeRestart = home.model.requests.length;
    await home.serve(nodes);
    await sleep(faults[2].from + 175_000 - Date.now());
    expect(home.model.requests).toHaveLength(beforeRestart);
    await until(() => expect(answered).toBeGreaterThanOrEqual(2 * count));
    await until(async () => expect(await home.statuses()).toEqual(Array(count).fill("completed")));

    const refused = faults.map(({ name, requests, probes }) => `${name}: ${requests} requests and ${probes} probes`);
    console.log(
      `${store}, ${nodes} node(s): ${probes} probes in all, ${home.notices().length} notice(s). Refused: ${refused.join("; ")}`,
    );
    for (const fault of faults) expect(fault.probes).toBeLessThanOrEqual(8);
    for (const fault of faults) expect(fault.requests).toBeLessThanOrEqual(2 * 10 * nodes);
    expect(home.notices()).toEqual([expect.stringContaining("The provider local is down")]);
  });

  it("500 tasks on 100 slots keep to a limit of 30 requests a second", { timeout }, async () => {
    const taken = [];
    let refused = 0;
    const answer = (_, reply) => {
      if (Date.now() - (taken.at(-30) ?? 0) >= 1000) return taken.push(Date.now()) && reply;
      refused++;
      return { status: 429, body: error("rate_limit_exceeded", "Too many requests.") };
    };
    const home = await homeOn(store, answer, 100);
    await home.serve(1);
    await until(() => expect(taken.length).toBeGreaterThanOrEqual(2 * count));
    await until(async () => expect(await home.statuses()).toEqual(Array(count).fill("completed")));
    const [share, rate] = [refused / (refused + taken.length), taken.length / ((taken.at(-1) - taken[0]) / 1000)];
    console.log(`${store}: ${(100 * share).toFixed(1)}% refused, ${rate.toFixed(1)} requests a second`);
    expect(share).toBeLessThan(0.1);
    expect(rate).toBeGreaterThan(24);
    expect(home.notices()).toEqual([]);
  });
});
