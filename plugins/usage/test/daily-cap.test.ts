import { eventually, makeHome, temporaryFolder } from "@docket-agent/test-kit/home";
import { memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { call, done, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const plugins = [ownPackage(import.meta.url)];
const dayMs = 24 * 3_600_000;
const usage = { inputTokens: 900, outputTokens: 100 };
const endless = ({ turn }) => ({ ...call("read", { path: `${turn}` }), usage });
const counted = { worker: [{ text: done(), usage }], reviewer: [{ text: verdict(), usage }] };
/** A dollar for each reply. */
const priced = (role) => ({ [role]: { model: `scripted/${role}`, prices: { input: 1000, output: 1000 } } });
const allPriced = Object.assign({}, ...["dispatcher", "simple", "medium", "high", "reviewer"].map(priced));
const capped = (day, roles = {}) => ({ plugins, config: { budgets: { day }, roles } });

test("a day's usage is by role and model, planner and judge included, and matches the tasks' own", async () => {
  const first = await memoryHost({}, { plugins, config: { roles: priced("medium") } });
  const tasks = [await first.run({ strategy: "planned" }), await first.run()];
  const rows = await (await first.restart()).operator.usage({});
  expect(rows.map(({ day, role, model, calls, costUsd }) => [day, role, model, calls, costUsd !== null])).toEqual([
    ["2030-01-01", "dispatcher", "scripted/dispatcher", 1, false],
    ["2030-01-01", "simple", "scripted/simple", 1, false],
    ["2030-01-01", "judge", "scripted/reviewer", 2, false],
    ["2030-01-01", "medium", "scripted/medium", 1, true],
  ]);
  const tokensOf = (each) => each.reduce((sum, { inputTokens, outputTokens }) => sum + inputTokens + outputTokens, 0);
  expect(tokensOf(rows)).toBe(tokensOf(tasks.map((task) => task.usage)));
});

test.each([
  [{ tokens: 2500 }, "2500 tokens"],
  [{ costUsd: 2.5 }, "$2.5"],
])("the day's cap of %j stops every task, and neither a restart nor a retry lifts it", async (cap, says) => {
  const first = await memoryHost({ worker: endless }, capped(cap, allPriced));
  const task = await first.run();
  expect(task.reason.message).toContain(`The day (2030-01-01, UTC) has used its ${says}`);

  const host = await first.restart();
  expect((await host.run()).reason.code).toBe("budget_exhausted");
  expect((await host.resume(await host.operator.retry(task))).reason.code).toBe("budget_exhausted");
  expect(host.asked()).toHaveLength(3);
});

test.each([
  ["the same host", async (host) => host],
  ["a new host", (host) => host.restart()],
])("the cap holds until midnight in UTC, and %s then has the whole of it again", async (_, next) => {
  const first = await memoryHost({ worker: endless }, capped({ tokens: 2500 }));
  const task = await first.run();
  first.clock.advance(dayMs - 1);
  await first.resume(await first.operator.retry(task));
  expect(first.asked()).toHaveLength(3);

  first.clock.advance(1);
  const host = await next(first);
  expect((await host.resume(await host.operator.retry(task))).reason.message).toContain("(2030-01-02, UTC)");
  expect((await host.operator.usage({})).map(({ day, calls }) => `${day} ${calls}`)).toEqual([
    "2030-01-02 3",
    "2030-01-01 3",
  ]);
});

test("a cap counts what was spent that day before it was set", async () => {
  const first = await memoryHost(counted, { plugins });
  await first.run();
  const host = await first.restart(capped({ tokens: 2000 }));
  expect([(await host.run()).reason.code, host.asked().length]).toEqual(["budget_exhausted", 2]);
});

test("a cap on cost is refused at the start while a role has no price, and a cap on tokens is not", async () => {
  const first = await memoryHost(counted, capped({ tokens: 100_000 }));
  await expect(first.restart(capped({ costUsd: 100 }, { ...allPriced, high: "scripted/high" }))).rejects.toMatchObject({
    code: "config_invalid",
    message: expect.stringMatching(/^roles.high: budgets.day.costUsd is set, and scripted.high has no known price/),
  });
});

test("what was spent before a role had prices counts at those prices", async () => {
  const first = await memoryHost(counted, { plugins });
  await first.run();
  const host = await first.restart(capped({ costUsd: 3.5 }, allPriced));
  expect((await host.run()).status).toBe("completed");
  expect((await host.run()).reason.message).toContain("has used its $3.5");
});

test.each([
  ["at midnight", async (host) => host.clock.advance(dayMs)],
  ["once the cap is raised", async (host) => (await host.restart(capped({ tokens: 100_000 }))).serve()],
])("the planners, workers and judges that the day's cap has stopped go on by themselves %s", async (_, next) => {
  const host = await memoryHost(counted, capped({ tokens: 5000 }));
  await Promise.all([host.run(), host.run()]);
  const stopped = [await host.run(), await host.run(), await host.run({ strategy: "planned" })];
  expect(stopped.map(({ status, reason }) => [status, reason.wait.until])).toEqual(
    Array(3).fill(["blocked", Date.UTC(2030, 0, 2)]),
  );
  await host.serve();
  await next(host);
  const reader = await host.another();
  await eventually(async () => expect((await reader.operator.list({ unfinished: true })).tasks).toEqual([]));
});

test("spending is by project too, which a day's usage adds up", async () => {
  const meter = { id: "usage", name: "spend", input: { days: 7 } };
  const home = await makeHome();
  home.configure({ projects: { shop: { path: home.workspace } } });
  const host = await home.open();
  await host.run();
  await host.run({ workspace: temporaryFolder() });
  const { rows } = (await host.operator.callService(meter)).result;
  expect(rows.filter(({ role }) => role === "judge").map(({ project }) => project)).toEqual(["shop", undefined]);
  expect((await host.operator.usage({})).map(({ calls }) => calls)).toEqual([2, 2]);
});

test("two hosts on one ledger each add to the day, and a third starts from their sum", async () => {
  const one = await memoryHost(counted, { plugins });
  const two = await one.another();
  await Promise.all([one.run(), two.run(), one.run()]);
  await Promise.all([one.close(), two.close()]);

  const third = await one.another(capped({ tokens: 6000 }));
  expect(await third.operator.usage({})).toMatchObject(Array(2).fill({ calls: 3, inputTokens: 2700 }));
  expect((await third.run()).reason.code).toBe("budget_exhausted");
});

test("no other service may write the totals, and a prune drops their old events and keeps their figures", async () => {
  let [context] = [];
  const open = (given) => {
    context = given;
    return {};
  };
  const host = await memoryHost({}, { plugins, provides: { services: [{ id: "other", open }] } });
  await host.serve();
  const tasks = [];
  for (const days of [0, 0, 1, 0, 1]) {
    host.clock.advance(days * dayMs);
    tasks.push((await host.run()).id);
    await host.operator.usage({});
  }
  const { operator, records, forget } = context;
  const revisions = async () => (await records.list({ kind: "usage", limit: 9 })).heads.map((head) => head.revision);
  const [rows, [today, yesterday, oldest]] = [await operator.usage({}), await revisions()];
  expect(Math.min(yesterday, oldest)).toBeGreaterThan(1);
  await forget({ tasks, how: "pruned" });
  expect([await operator.usage({}), await revisions()]).toEqual([rows, [today, yesterday, 1]]);
  const append = { stream: "usage/2030-01-01", expected: 1, events: [{ half: "book", json: "1" }] };
  await expect(records.append(append)).rejects.toMatchObject({ code: "plugin_invalid" });
});
