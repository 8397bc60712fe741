import { loadPlugin, manualClock, memoryDriver } from "@docket-agent/core/testing";
import plugin from "@docket-agent/outages";
import { eventually } from "@docket-agent/test-kit/drive";
import { failure, memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { done, plan, verdict } from "@docket-agent/test-kit/script";
import { expect, onTestFinished, test, vi } from "vitest";

const hour = 3_600_000;
const down = failure("http_status", "HTTP 503.", { status: 503, transient: true });
const noQuota = failure("http_status", "HTTP 429: no quota.", { status: 429, outOfQuota: true });
const busy = (retryAfterMs) => failure("http_status", "HTTP 429.", { status: 429, transient: true, retryAfterMs });
const isProbe = ({ messages }) => messages[0].text === "Reply with OK.";

/** A host on which `server.fault` says how each request fails, if it does. */
async function hostWith(fault, config = {}) {
  const [server, notices] = [{ fault }, []];
  const play = (reply) => (request) => server.fault?.(request) ?? reply;
  const call = async (_, notice) => {
    if (server.cannotTell) throw new Error("No notice can be saved.");
    return notices.push(notice);
  };
  const eraser = (context) => ({ call: (_, id) => context.forget({ tasks: [id], how: "erased" }) });
  const host = await memoryHost(
    { dispatcher: play(plan("simple")), worker: play(done()), reviewer: play(verdict()) },
    {
      plugins: [ownPackage(import.meta.url)],
      config,
      provides: {
        services: [
          { id: "notify-webhook", open: () => ({ call }) },
          { id: "eraser", open: eraser },
        ],
      },
    },
  );
  return { ...host, server, notices, probes: () => host.requests.filter(isProbe).length };
}

async function serving(host) {
  await host.serve();
  return host;
}

const health = async ({ operator }) => (await operator.callService({ id: "outages", name: "health" })).result.providers;
const tasksOf = async ({ operator }) => (await operator.list({})).tasks;
const stateOf = ({ status, reason }) => [status, reason?.wait?.cause ?? reason?.code].join(" ").trim();
const all = (host, state) =>
  eventually(async () => expect(new Set((await tasksOf(host)).map(stateOf))).toEqual(new Set([state])));
const submit = (host, count, task = {}) =>
  Promise.all(Array.from({ length: count }, (_, index) => host.submit({ task: `Task ${index}.`, ...task })));

/** Moves the clock from each sleep's end to the next, until the condition holds. */
async function passUntil({ clock }, isMet) {
  while (!(await isMet())) {
    for (let turns = 0; turns < 5; turns++) await new Promise(setImmediate);
    if (!(await isMet())) clock.advance((clock.nextWake ?? clock.now()) - clock.now());
  }
}
const passTime = (host, ms, end = host.clock.now() + ms) => passUntil(host, () => host.clock.now() >= end);
const passUntilAll = (host, state) =>
  passUntil(host, async () => (await tasksOf(host)).every((task) => stateOf(task) === state));

test.each([
  ["simple", down],
  ["dispatcher", down],
  ["reviewer", down],
  ["simple", noQuota],
])("tasks sleep while the %s role fails with %s, and spend none of their budget on it", async (role, error) => {
  const host = await serving(await hostWith(({ model }) => (model === role ? error : undefined)));
  const tasks = await submit(host, 10, { strategy: "planned", budget: { modelCalls: 3, workingTime: "5s" } });
  await all(host, "queued outage");
  await passTime(host, 60_000);
  expect(await health(host)).toMatchObject([{ name: "scripted", state: "down", reason: error.message, waiting: 10 }]);
  expect(host.probes()).toBe(6);
  expect(host.requestsTo(role).length).toBeLessThanOrEqual(6 + 4);

  host.server.fault = undefined;
  await passUntilAll(host, "completed");
  expect((await host.operator.show(tasks[0])).usage.modelCalls).toBe(3);
  expect(await health(host)).toEqual([{ name: "scripted", state: "up", waiting: 0 }]);
  expect(host.notices).toMatchObject([{ type: "provider.down", message: error.message }]);
});

test("a task on another model is not held up, even with one slot", async () => {
  const fault = ({ model }) => (model === "high" ? down : undefined);
  const host = await serving(await hostWith(fault, { dispatcher: { capacity: 1 } }));
  await submit(host, 3, { tier: "high" });
  expect((await host.settled(await host.submit())).status).toBe("completed");
});

test("a long Retry-After holds across a restart and on a second host, with one notice", async () => {
  const first = await serving(await hostWith(() => busy(180_000)));
  await submit(first, 6);
  await all(first, "queued outage");
  await eventually(() => expect(first.notices).toHaveLength(1));
  const sent = first.requests.length;
  first.server.fault = undefined;

  const host = await serving(await first.restart());
  await serving(await host.another());
  await submit(host, 1, { task: "A later one." });
  await passTime(host, 177_000);
  expect(host.requests).toHaveLength(sent);
  await passUntilAll(host, "completed");
  expect([first.probes(), first.notices.length]).toEqual([1, 1]);
});

test("a host that starts days later tries the provider before it gives any task up", async () => {
  const first = await serving(await hostWith(() => down));
  await submit(first, 3);
  await all(first, "queued outage");
  await first.end();
  first.clock.advance(72 * hour);
  first.server.fault = undefined;
  await all(await serving(await first.another()), "completed");
});

test("after the longest wait tasks block with one more notice, and `retry` moves them on", async () => {
  const host = await serving(await hostWith(() => down, { plugins: { outages: { maxWait: "1m" } } }));
  const [task] = await submit(host, 3);
  await all(host, "queued outage");
  expect((await health(host))[0].givesUpAt).toBe("2030-01-01T00:01:00.000Z");
  await passUntilAll(host, "blocked model_unavailable");
  await passTime(host, 10_000);
  expect(host.notices.map(({ type }) => type)).toEqual(["provider.down", "provider.still_down"]);
  expect((await host.events(task)).at(-1)).toMatchObject({ type: "blocked", gaveUp: true });

  host.server.fault = undefined;
  await host.operator.retry(task);
  await passUntil(host, async () => (await host.operator.show(task)).status === "completed");
});

test("a task that is cancelled, or whose authority ends, during the wait makes no further call", async () => {
  const host = await serving(await hostWith(() => down));
  const [cancelled, expired] = [await host.submit(), await host.submit({ task: "Soon.", expires: "10s" })];
  await all(host, "queued outage");
  await host.operator.cancel(cancelled);
  await passTime(host, 10_000);
  const sent = host.requests.length - host.probes();
  host.server.fault = undefined;
  await passUntil(host, async () => stateOf(await host.operator.show(expired)) === "blocked authority_expired");
  expect([host.requests.length - host.probes(), (await host.operator.show(cancelled)).status]).toEqual([
    sent,
    "cancelled",
  ]);
});

test.each([
  ["a 500", failure("http_status", "HTTP 500.", { status: 500, transient: true })],
  ["a 503 with Retry-After", failure("http_status", "HTTP 503.", { status: 503, transient: true, retryAfterMs: 2000 })],
  ["a 429", busy(undefined)],
])("one request that always gets %s blocks its own task in the end, and no other", async (_, error) => {
  const fault = ({ messages }) => (messages[0].text.includes("Poison") ? error : undefined);
  const host = await serving(await hostWith(fault, { dispatcher: { retryDelay: "10ms" } }));
  const poison = await host.submit({ task: "Poison." });
  await passTime(host, 1000);
  const other = await host.submit();
  await passUntil(host, async () => (await host.operator.show(other)).status === "completed");
  await passUntil(host, async () => stateOf(await host.operator.show(poison)) === "blocked model_unavailable");
  expect(host.requests.length).toBeLessThan(80);
});

test("a wrong key blocks at once, and so does one that an outage hid", async () => {
  const host = await serving(await hostWith(() => down));
  await submit(host, 2);
  await all(host, "queued outage");
  host.server.fault = () => failure("http_status", "HTTP 401.", { status: 401 });
  await passUntilAll(host, "blocked model_unavailable");
  const probes = host.probes();
  expect(stateOf(await host.settled(await host.submit({ task: "Another." })))).toBe("blocked model_unavailable");
  expect(host.probes()).toBe(probes);
});

test.each(["simple", "dispatcher"])(
  "a task that somebody waits for blocks on %s, and `serve` takes it up",
  async (role) => {
    const host = await hostWith(({ model }) => (model === role ? noQuota : undefined));
    const task = await host.run({ strategy: "planned" });
    expect([task.status, task.reason.code, host.probes()]).toEqual(["blocked", "model_unavailable", 0]);
    host.server.fault = undefined;
    await all(await serving(await host.restart()), "completed");
  },
);

test("resuming a sleeping task tries at once, and its success wakes the rest", async () => {
  const host = await serving(await hostWith(() => busy(hour)));
  const [task] = await submit(host, 3);
  await all(host, "queued outage");
  expect(await host.resume(task)).toMatchObject({ status: "blocked", reason: { code: "model_unavailable" } });
  host.server.fault = undefined;
  host.clock.advance(1);
  const other = (await tasksOf(host)).find(({ status }) => status === "queued");
  await host.resume({ id: other.id });
  await eventually(async () =>
    expect((await tasksOf(host)).filter(({ status }) => status === "completed")).toHaveLength(2),
  );
});

test("under a slow limit tasks give up their slots, and the wait is not working time", async () => {
  let nextAt = 0;
  const host = await serving(await hostWith(undefined, { dispatcher: { capacity: 20 } }));
  host.server.fault = () => {
    if (host.clock.now() < nextAt) return busy(undefined);
    nextAt = host.clock.now() + 3000;
  };
  const tasks = await submit(host, 20, { budget: { modelCalls: 2, workingTime: "1s" } });
  await passUntil(host, async () => (await tasksOf(host)).some((task) => stateOf(task) === "queued rate_limit"));
  expect(await health(host)).toMatchObject([{ state: "limited", requestsPerSecond: expect.any(Number) }]);
  await passUntilAll(host, "completed");
  expect([(await host.operator.show(tasks[19])).usage.modelCalls, host.notices]).toEqual([2, []]);
});

test.each([undefined, 10_500])("a 429 that never ends becomes an outage (Retry-After %s)", async (retryAfterMs) => {
  const host = await serving(await hostWith(() => busy(retryAfterMs)));
  await submit(host, 1);
  await passUntil(host, async () => /outage|blocked/.test(stateOf((await tasksOf(host))[0])));
  await all(host, "queued outage");
  host.server.fault = undefined;
  await passUntilAll(host, "completed");
});

test("a notice that cannot be sent holds up no probe", async () => {
  const host = await serving(await hostWith(() => down));
  host.server.cannotTell = true;
  await submit(host, 1);
  await all(host, "queued outage");
  await passTime(host, 60_000);
  expect(host.probes()).toBe(6);
  host.server.cannotTell = false;
  await passUntil(host, () => host.notices.length > 0);
});

test("a host goes on when its sleeping task has been ended and erased through another", async () => {
  const host = await serving(await hostWith(() => down, { plugins: { outages: { maxWait: "10s" } } }));
  const [{ id }] = await submit(host, 1);
  await all(host, "queued outage");
  const { operator } = await host.another();
  await operator.cancel({ id });
  await operator.callService({ id: "eraser", name: "erase", input: id });
  expect(await tasksOf(host)).toEqual([]);
  await passTime(host, 11_000);
  host.server.fault = undefined;
  await submit(host, 1, { task: "Another." });
  const end = host.clock.now() + 60_000;
  await passUntil(host, async () => host.clock.now() > end || (await tasksOf(host))[0].status === "completed");
  expect((await tasksOf(host)).map(stateOf)).toEqual(["completed"]);
});

/** The plugin alone, on nodes that share a store. */
async function nodes(count) {
  const [clock, driver] = [manualClock(), memoryDriver()];
  await driver.create({ name: "shared" });
  const records = await driver.open({ name: "shared" }, "write");
  const loaded = await loadPlugin(plugin, { clock, roles: { simple: { model: "p/m" } } });
  onTestFinished(loaded.close);
  async function start() {
    const wakeTasks = vi.fn(async () => {});
    const watchProviders = vi.fn(() => ({ wakeTasks }));
    const service = await loaded.services[0].open({ watchProviders, records, complete: async () => ({}) });
    await service.serve();
    onTestFinished(service.close);
    const [watch] = watchProviders.mock.lastCall;
    const fail = (error) =>
      watch.call({ model: "p/m", signal: new AbortController().signal, send: () => Promise.reject(error) });
    await new Promise(setImmediate);
    return { wakeTasks, fail, stop: service.close, isDown: () => watch.isDown("p/m") };
  }
  return { clock, records, nodes: await Promise.all(Array.from({ length: count }, start)) };
}

test("a node that never saw an outage wakes its tasks, since the one that did may have died first", async () => {
  const cluster = await nodes(2);
  const [first, second] = cluster.nodes;
  await first.fail(failure("http_status", "HTTP 503.", { status: 503, transient: true, retryAfterMs: 2000 }));
  await passUntil(cluster, () => !first.isDown());
  await first.stop();
  second.wakeTasks.mockRejectedValueOnce(new Error("The ledger is away."));
  await passTime(cluster, 180_000);
  expect(second.wakeTasks).toHaveBeenCalledTimes(2);
});

test("a request whose outage cannot be recorded fails as itself, and so is retried", async () => {
  const cluster = await nodes(1);
  vi.spyOn(cluster.records, "read").mockRejectedValue(new Error("The ledger is away."));
  await expect(cluster.nodes[0].fail(down)).rejects.toBe(down);
});

test("a task keeps its longest wait if its model goes down again just as it is woken", async () => {
  const first = await serving(await hostWith(() => down, { plugins: { outages: { maxWait: "10s" } } }));
  await submit(first, 1);
  await all(first, "queued outage");
  const isDown = vi.fn(() => true).mockReturnValueOnce(false);
  const open = (context) => ({ serve: async () => void context.watchProviders({ isDown }) });
  const host = await serving(
    await first.restart({ plugins: [], config: {}, provides: { services: [{ id: "w", open }] } }),
  );
  await eventually(() => expect(isDown).toHaveBeenCalledTimes(2));
  await host.wakeUp();
  await all(host, "blocked model_unavailable");
});
