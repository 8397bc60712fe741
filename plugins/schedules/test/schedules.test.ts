import { mkdirSync, renameSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import plugin from "@docket-agent/schedules";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { handClock, openService, openWithContext } from "@docket-agent/test-kit/services";
import { expect, onTestFinished, test } from "vitest";

const minute = 60_000;

async function scheduled(start: string, cron = "0 * * * *", timeZone = "UTC") {
  const home = await makeHome();
  const host = await openWithContext(home);
  const clock = handClock(start);
  const node = (context = host.context) => openService(plugin, context, { clock });
  const service = await node();
  const task = { task: "Check the backups.", workspace: home.workspace };
  const add = (more = {}) => service.call("add", { name: "nightly", cron, timeZone, task, ...more });
  await add();
  const tasks = async (unfinished = false) => (await host.operator.list({ limit: 1000, unfinished })).tasks.reverse();
  const firings = async () => (await service.call("show", { name: "nightly" })).firings;
  /** Sets the clock, and then clears the way for the next firing. */
  async function pass(time) {
    await clock.set(time);
    for (const { id } of await tasks(true)) await host.operator.cancel({ id });
  }
  const times = async () => (await firings()).map(({ at }) => at.slice(5, 16)).reverse();
  return { home, host, clock, node, service, task, add, tasks, firings, pass, times };
}

test("a firing is an ordinary task, and is skipped while the last is unfinished", async () => {
  const { host, clock, service, tasks, firings } = await scheduled("2027-01-04T08:30Z");
  await service.serve();
  await clock.set("2027-01-04T08:59:59Z");
  expect(await tasks()).toEqual([]);
  await clock.set("2027-01-04T09:00Z");
  await clock.set("2027-01-04T10:00Z");
  const [first, ...others] = await tasks();
  expect(others).toEqual([]);
  expect(await host.resume(first)).toMatchObject({
    status: "completed",
    origin: "schedule/nightly",
    key: "schedule/nightly/2027-01-04T09:00:00.000Z",
  });
  await clock.set("2027-01-04T11:00Z");
  expect(await firings()).toMatchObject([
    { outcome: "submitted", taskStatus: "queued" },
    { outcome: "skipped", task: first.id },
    { outcome: "submitted", task: first.id, taskStatus: "completed" },
  ]);
});

test("a time that comes before the next look is not missed, and a later one costs no look", async () => {
  const { host, node, task } = await scheduled("2027-01-04T08:59:57Z");
  const { records } = host.context;
  let looks = 0;
  const list = (query) => ++looks && records.list(query);
  const service = await node({ ...host.context, records: { ...records, list } });
  await service.serve();
  const replace = (cron) => service.call("add", { name: "nightly", cron, timeZone: "UTC", task, replace: true });
  await replace("@daily");
  await replace("@weekly");
  expect(looks).toBe(1);
  await replace("@hourly");
  await eventually(() => expect(looks).toBe(2));
});

test("a firing reads no more of the ledger when other schedules have the same task", async () => {
  async function eventsReadWith(others) {
    const { host, clock, node, add, tasks } = await scheduled("2027-01-04T08:30Z");
    for (let number = 0; number < others; number++) await add({ name: `other-${number}`, cron: "@yearly" });
    const { records } = host.context;
    let events = 0;
    async function read(...query) {
      const found = await records.read(...query);
      events += found?.events.length ?? 0;
      return found;
    }
    await (await node({ ...host.context, records: { ...records, read } })).serve();
    await clock.set("2027-01-04T09:00Z");
    expect(await tasks()).toHaveLength(1);
    return events;
  }
  expect(await eventsReadWith(3)).toBe(await eventsReadWith(0));
});

test("40 hourly schedules, ten hours down and three nodes give one catch-up each", async () => {
  const { clock, node, service, add, tasks, pass } = await scheduled("2027-01-04T08:30Z");
  await Promise.all(Array.from({ length: 39 }, (_, index) => add({ name: `job-${index}` })));
  await clock.set("2027-01-04T18:30Z");
  await Promise.all([service, await node(), await node()].map((each) => each.serve()));
  expect(new Set((await tasks()).map(({ origin }) => origin)).size).toBe(40);
  await pass("2027-01-04T18:31Z");
  await pass("2027-01-04T18:32Z");
  expect(await tasks()).toHaveLength(40);
  const { schedules } = await service.call("list", {});
  expect(new Set(schedules.map(({ nextAt }) => nextAt))).toEqual(new Set(["2027-01-04T19:00:00.000Z"]));
});

test.each([
  ["a time that spring skips", "30 2 * * *", "America/New_York", "2027-03-14T06:00Z", ["03-14T07:00"]],
  ["a time that autumn repeats", "30 1 * * *", "America/New_York", "2027-11-07T04:45Z", ["11-07T05:30"]],
  ["the same, east of Greenwich", "30 2 * * *", "europe/berlin", "2027-10-30T23:45Z", ["10-31T00:30"]],
  ["every hour", "0 * * * *", "Europe/Berlin", "2027-10-30T23:45Z", ["10-31T00:00", "10-31T01:00", "10-31T02:00"]],
])("daylight saving: %s", async (_, cron, zone, start, expected) => {
  const { service, pass, times } = await scheduled(start, cron, zone);
  await service.serve();
  for (let step = 1; step <= 12; step++) await pass(Date.parse(start) + step * 15 * minute);
  expect(await times()).toEqual(expected);
});

test("a clock that is set back runs no time twice, and one that was years ahead silences nothing", async () => {
  const { service, tasks, pass, times } = await scheduled("2027-01-04T08:30Z");
  await service.serve();
  for (const time of ["09:00", "08:40", "09:00", "09:20"]) await pass(`2027-01-04T${time}Z`);
  expect(await times()).toEqual(["01-04T09:00"]);
  await pass("2037-01-01T00:10Z");
  for (const time of ["08:50", "09:00", "10:00", "11:00"]) await pass(`2027-01-04T${time}Z`);
  // 09:00, the catch-up for 10:00 that the wrong clock caused, and 11:00.
  expect(await tasks()).toHaveLength(3);
  expect((await times()).at(-1)).toBe("01-04T11:00");
});

test.each(["before", "after"])("a host that dies %s it submits leaves one task", async (when) => {
  const { host, clock, node, service, tasks, firings } = await scheduled("2027-01-04T08:30Z");
  const submit = async (input) => {
    if (when === "after") await host.operator.submit(input);
    throw new Error("The host is gone.");
  };
  await clock.set("2027-01-04T09:00Z");
  const dying = await node({ ...host.context, operator: { ...host.operator, submit } });
  await dying.serve();
  await dying.close();
  expect(await firings()).toEqual([]);
  await clock.set("2027-01-04T14:10Z");
  await service.serve();
  expect(await tasks()).toHaveLength(1);
  expect(await firings()).toMatchObject([{ outcome: "skipped" }, { outcome: "submitted" }]);
});

test("a node follows what another adds, pauses, replaces and removes", async () => {
  const { node, service, task, add, tasks, pass } = await scheduled("2027-01-04T08:30Z", "@yearly");
  await (await node()).serve();
  const order = (name) => service.call(name, { name: "Hourly" });
  await add({ name: "hourly", cron: "@hourly" });
  await pass("2027-01-04T09:00Z");
  await order("pause");
  await pass("2027-01-04T10:30Z");
  await order("resume");
  await pass("2027-01-04T10:31Z");
  const changed = { name: "hourly", cron: "@hourly", task: { ...task, task: "Check the disks." } };
  await expect(add(changed)).rejects.toThrow("--replace");
  await add({ ...changed, replace: true });
  await add(changed);
  await pass("2027-01-04T11:00Z");
  await order("remove");
  await pass("2027-01-04T12:00Z");
  expect((await tasks()).map(({ title }) => title)).toEqual(["Check the backups.", "Check the disks."]);
  await expect(order("show")).rejects.toThrow('no schedule "hourly"');
});

test("a firing that cannot be submitted is shown, and the next one goes ahead", async () => {
  const { home, service, firings, pass } = await scheduled("2027-01-04T08:30Z");
  await service.serve();
  rmSync(home.workspace, { recursive: true });
  await pass("2027-01-04T09:00Z");
  mkdirSync(home.workspace);
  await pass("2027-01-04T10:00Z");
  const message = expect.stringContaining(`${home.workspace} cannot be opened`);
  expect(await firings()).toMatchObject([{ outcome: "submitted" }, { outcome: "failed", message }]);
});

test("what could never fire is refused when it is added", async () => {
  const { home, service, task, add, tasks } = await scheduled("2027-01-04T08:30Z");
  const faults = [
    [{ cron: "* * *" }, "not a cron expression"],
    [{ cron: "2027-01-05T10:00:00" }, "not a cron expression"],
    [{ cron: "61 * * * *" }, "61"],
    [{ cron: "0 0 30 2 *" }, "no day that exists"],
    [{ timeZone: "Europe/Berln" }, "not a time zone"],
    [{ timeZone: "BST" }, "not a time zone"],
    [{ name: "../task" }, "name: must be"],
    [{ task: { task: "Do it." } }, "needs a workspace"],
    [{ task: { ...task, workspace: home.root } }, "Docket's home"],
    [{ task: { ...task, strategy: "sequental" } }, 'Did you mean "sequential"'],
    [{ task: { ...task, secrets: ["UNSET_KEY"] } }, "UNSET_KEY is not set"],
    [{ task: { ...task, key: "mine" } }, "a key of its own"],
  ];
  for (const [fault, message] of faults) {
    const refusal = { code: "input_invalid", message: expect.stringContaining(message) };
    await expect(add({ name: "other", ...fault })).rejects.toMatchObject(refusal);
  }
  expect((await service.call("list", {})).schedules).toHaveLength(1);
  expect(await tasks()).toEqual([]);
});

test("the command adds a task file as people save it, and a serving host fires it", async () => {
  const home = await makeHome({}, { config: { plugins: { "gateway-http": { enabled: false } } } });
  home.write("jobs/check.yaml", "\uFEFFTask: Check the backups.\r\nworkspace: ..\r\n");
  const added = await home.docket("schedules", "add", "often", "--cron", "* * * * * *", "--file", "jobs/check.yaml");
  expect(added).toMatchObject({ code: 0, stderr: expect.stringContaining("docket serve") });
  expect(added.stdout).toMatch(/Task: {2}Check the backups.\n {2}Next: {2}\d{4}-/);
  const host = await home.open();
  await host.serve({});
  await eventually(async () =>
    expect((await host.operator.list({})).tasks.at(-1)).toMatchObject({
      status: "completed",
      workspace: home.workspace,
    }),
  );
});

test("the command gives its order once, though the connection breaks while it asks for the host's status", async () => {
  const home = await makeHome();
  const host = await home.open();
  const input = { name: "nightly", cron: "@daily", timeZone: "UTC", task: { task: "Go.", workspace: home.workspace } };
  await host.operator.callService({ id: "schedules", name: "add", input });
  await host.listen();
  const [socket, moved] = [join(home.home, "run/host.sock"), join(home.root, "moved.sock")];
  renameSync(socket, moved);
  let looks = 0;
  const relay = createServer((client) => {
    const toHost = connect(moved);
    pipeline(toHost, client, () => {});
    client.on("data", (request) => {
      // The first is the command's look for a host.
      if (request.includes("GET /v1/status") && ++looks === 2) setTimeout(() => client.destroy(), 100);
      else toHost.write(request);
    });
  }).listen(socket);
  onTestFinished(() => void relay.close());
  // A second order would find no such schedule.
  expect(await home.docket("schedules", "remove", "nightly")).toMatchObject({ code: 0 });
  expect(looks).toBeGreaterThan(2);
});

test("a schedule that is added again while a prune drops the removed one keeps its text", async () => {
  const { host, node, service, task, tasks } = await scheduled("2027-01-04T08:30Z");
  const { id } = await host.run();
  await service.call("remove", { name: "nightly" });
  const { context } = host;
  async function append(given) {
    if (given.stream === "schedule/nightly") await context.forget({ tasks: [id], how: "pruned" });
    return context.records.append(given);
  }
  const other = await node({ ...context, records: { ...context.records, append } });
  await other.call("add", { name: "nightly", cron: "0 * * * *", timeZone: "UTC", task });
  await service.call("run", { name: "nightly" });
  expect(await tasks()).toMatchObject([{ origin: "schedule/nightly" }]);
});

test("an erase takes the text of schedules that were removed or replaced, and leaves the others'", async () => {
  const { host, service, task, add } = await scheduled("2027-01-04T08:30Z");
  await add({ name: "gone", task: { ...task, task: "Use the old secret." } });
  await service.call("remove", { name: "gone" });
  await add({ replace: true, task: { ...task, task: "Use no secret." } });
  const { records, forget } = host.context;
  await forget({ tasks: [(await host.run()).id], how: "erased" });
  const { heads } = await records.list({ kind: "schedule-task", limit: 9 });
  expect(heads).toHaveLength(1);
  expect((await records.read(heads[0].stream)).events[0].json).toContain("Use no secret.");
  // Its earlier states had the old text as their title.
  expect((await records.read("schedule/nightly")).head.revision).toBe(1);
});
