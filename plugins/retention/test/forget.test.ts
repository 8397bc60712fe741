import { memoryDriver } from "@docket-agent/core/testing";
import { updateState, withoutHistory } from "@docket-agent/kit/service";
import { eventually } from "@docket-agent/test-kit/home";
import { memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { expect, test } from "vitest";
import { age } from "../dist/age.js";
import { ask } from "./support.js";

const dayMs = 86_400_000;
const plugins = [ownPackage(import.meta.url)];
const ids = (tasks) => tasks.map(({ id }) => id);
const listed = async ({ operator }) => ids((await operator.list({})).tasks);

test("a prune goes by when a task last changed, and leaves tombstones", async () => {
  const host = await memoryHost({}, { plugins });
  const [old, late, queued] = [
    await host.run({ key: "old" }),
    await host.submit(),
    await host.submit({ task: "Wait." }),
  ];
  host.clock.advance(dayMs);
  const before = host.clock.now();
  await host.operator.cancel({ id: late.id });

  expect(ids((await ask(host, "prune", { before, dryRun: true })).removed)).toEqual([old.id]);
  expect(await listed(host)).toHaveLength(3);
  expect(await ask(host, "prune", { before })).toMatchObject({ removed: [{ id: old.id }], spared: [], left: [] });
  const next = await host.restart();
  expect(await listed(next)).toEqual([queued.id, late.id]);
  const words = `pruned on ${new Date(before).toISOString().slice(0, 10)}`;
  const gone = { code: "task_not_found", message: `Task ${old.id} was ${words}.` };
  await expect(next.operator.show({ id: old.id })).rejects.toMatchObject(gone);
  await expect(next.operator.reopen({ id: old.id, text: "More." })).rejects.toMatchObject(gone);
  await expect(next.submit({ key: "old" })).rejects.toMatchObject({
    code: "key_conflict",
    message: expect.stringContaining(words),
  });

  const { spared } = await ask(next, "erase", { id: queued.id.slice(0, 8) });
  expect(spared).toEqual([{ id: queued.id, why: `It is queued. End it first: docket cancel ${queued.id}` }]);
  await expect(ask(next, "erase", { id: "0".repeat(12) })).rejects.toThrow("There is no task");
});

test("services hear first: a throw keeps the task, a task that goes on meanwhile stays, and their streams go", async () => {
  let [listener, records] = [];
  const open = (context) => {
    ({ records } = context);
    context.onForget((...given) => listener(...given));
    return {};
  };
  const host = await memoryHost({}, { plugins, provides: { services: [{ id: "copier", open }] } });
  const { id } = await host.run();
  listener = () => Promise.reject(new Error("The index is full."));
  await expect(ask(host, "erase", { id })).rejects.toThrow("The index is full.");
  listener = async () => void (await host.operator.reopen({ id, text: "More." }));
  expect((await ask(host, "erase", { id })).removed).toEqual([]);
  await host.operator.cancel({ id });

  const content = { events: [{ half: "book", json: "1" }], state: { summary: "1", wakeAt: null, finished: true } };
  const streams = [`copy/${id}`, "copy/all", "copy/other"];
  for (const stream of streams) await records.append({ stream, expected: 0, ...content });
  listener = async () => [{ head: (await records.read(`task/${id}`)).head }];
  await expect(ask(host, "erase", { id })).rejects.toMatchObject({ code: "plugin_invalid" });
  listener = async () => [{ head: (await records.read("copy/all")).head }];
  await ask(host, "erase", { id });
  expect((await records.list({ kind: "copy", limit: 9 })).heads).toMatchObject([{ stream: "copy/other" }]);
});

test("a service's update that an erase overtakes does not bring back what was erased", async () => {
  let [records] = [];
  const open = (context) => {
    ({ records } = context);
    context.onForget(async () => [withoutHistory((await records.read("notes/all")).head, [])]);
    return {};
  };
  const host = await memoryHost({}, { plugins, provides: { services: [{ id: "notes", open }] } });
  await host.serve();
  const { id } = await host.run();
  const add = (note, meanwhile = async () => {}) =>
    updateState(records, "notes/all", async (notes = []) => {
      if (notes.includes("secret")) await meanwhile();
      return { state: [...notes, note], events: [{}], finished: true };
    });
  await add("secret");
  expect(await add("later", () => ask(host, "erase", { id }))).toEqual(["later"]);
});

test("with the setting, a serving host prunes by itself", async () => {
  const host = await memoryHost({}, { plugins, config: { plugins: { retention: { olderThan: "30d" } } } });
  await host.run();
  await host.serve();
  host.clock.advance(20 * dayMs);
  const young = await host.run();
  host.clock.advance(11 * dayMs);
  await eventually(async () => {
    // The service may have begun its minute's sleep after that.
    host.clock.advance(60_000);
    expect(await listed(host)).toEqual([young.id]);
  });
});

test("a store that cannot remove says so, and goes on", async () => {
  const driver = memoryDriver();
  const ledger = { ...driver, open: async (...given) => ({ ...(await driver.open(...given)), rewrite: undefined }) };
  const host = await memoryHost({}, { plugins, ledger, config: { plugins: { retention: { olderThan: "1d" } } } });
  await host.serve();
  const { id } = await host.run();
  await expect(ask(host, "erase", { id })).rejects.toThrow("This ledger's store cannot remove tasks.");
  expect((await host.run()).status).toBe("completed");
});

test("an age has a unit, and one that may mean months is refused", () => {
  expect([" 30D ", "1.5 h", "2w", "0s"].map((text) => age.parse(text))).toEqual([30 * dayMs, 5_400_000, 14 * dayMs, 0]);
  for (const text of [30, "30", "6M", "-1d", "1d12h", ""]) expect(age.safeParse(text).success).toBe(false);
});
