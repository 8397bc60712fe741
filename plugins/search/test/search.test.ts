import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "@docket-agent/test-kit/drive";
import { write } from "@docket-agent/test-kit/files";
import { assigned, memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { done, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const plugins = [ownPackage(import.meta.url)];
const dayMs = 86_400_000;

/** Its worker reports whatever follows "Report:" in the request, reversed, so that only the report has those words. */
async function open() {
  const worker = (request) => {
    const { task } = assigned(request);
    return task.includes("Stick") ? stuck() : done([...(task.split("Report:")[1] ?? "ko")].reverse().join(""));
  };
  const services = [
    { id: "probe", open: (context) => ({ call: (_, tasks) => context.forget({ tasks, how: "erased" }) }) },
  ];
  const host = await memoryHost({ worker }, { plugins, provides: { services } });
  const forget = (ids) => host.operator.callService({ id: "probe", name: "", input: ids });
  return { ...host, forget };
}

const found = async ({ operator }, query) => (await operator.list(query)).tasks.map(({ id }) => id);
const filesOf = ({ home }) => {
  const folder = join(home, "search");
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
};
const isOnDisk = (host, word) => filesOf(host).some((file) => readFileSync(file).includes(word));
const submitMany = async ({ operator, workspace }, texts) =>
  (await operator.submit({ tasks: texts.map((task) => ({ task, workspace })) })).map(({ id }) => id);

test("every word must be part of the request or a report, however either is written, saved or not", async () => {
  let host = await open();
  const long = await host.run({
    task: `Fix src/Slugify.js for the Café (C++) in 東京都. ${"Filler. ".repeat(2000)} ΟΔΟΣ Report: enotsyek`,
    outcomes: ["It is idempotent."],
    hiddenChecks: ["true # unseen"],
  });
  const other = await host.run({ task: "Fix the tests." });
  for (const _ of ["in memory", "from its files"]) {
    const words = [
      "slugify.JS",
      "cafe",
      "CAFE\u0301",
      "c++",
      "京都",
      "οδοσ",
      "KEYSTONE fix",
      '"src filler"',
      "idempot",
    ];
    for (const search of [...words, long.id.slice(0, 8)])
      expect(await found(host, { search }), search).toEqual([long.id]);
    for (const search of ["keystone tests", ".*", "unseen", "fixsrc"])
      expect(await found(host, { search }), search).toEqual([]);
    for (const search of ["fix", " "]) expect(await found(host, { search })).toEqual([other.id, long.id]);
    host = await host.restart();
  }
});

test("filters combine, and a bad one is refused by name", async () => {
  const host = await open();
  const first = await host.run({ task: "Stick at one.", project: "Shop" });
  host.clock.advance(dayMs);
  const second = await host.run({ task: "Do one." });
  const third = await host.submit({ task: "Do two.", project: "Shop" });
  for (const [query, tasks] of [
    [{ status: "blocked" }, [first]],
    [{ status: "Queued,completed" }, [third, second]],
    [{ project: "shop" }, [third, first]],
    [{ project: "none" }, [second]],
    [{ until: "2030-01-01" }, [first]],
    [{ since: "2030-01-02", until: "2030-01-02" }, [third, second]],
    [{ since: "2030-01-01T23:00:00-02:00" }, []],
    [{ search: "one", unfinished: true }, [first]],
  ]) {
    expect(await found(host, query), JSON.stringify(query)).toEqual(tasks.map(({ id }) => id));
  }
  await expect(found(host, { since: "2030-02-30" })).rejects.toThrow("since: must be a day");
  await expect(found(host, { status: "stuck" })).rejects.toThrow(/status.*blocked/);
  await expect(found(host, { search: "a", cursor: "x" })).rejects.toMatchObject({ code: "input_invalid" });
});

test("a change is found at once, also one made while no index was open", async () => {
  const first = await open();
  const task = await first.run({ task: "Alpha." });
  expect(await found(first, { search: "beta" })).toEqual([]);
  await first.operator.continue({ id: task.id, text: "Beta." });
  const later = await first.submit({ task: "Beta too." });
  expect(await found(first, { search: "beta", status: "queued" })).toEqual([later.id, task.id]);

  const second = await first.restart();
  await second.operator.clarify({ id: task.id, text: "Gamma." });
  expect(await found(await second.restart(), { search: "gamma alpha" })).toEqual([task.id]);
});

test("pages of thousands of tasks agree with a plain scan, though the last task of a page moves on", async () => {
  const first = await open();
  const texts = Array.from({ length: 2200 }, (_, at) => `Item ${(at * 7919) % 1009}x of w${at % 13}y`);
  const ids = await submitMany(first, texts);
  await found(first, { search: "nothing" });
  const host = await first.restart();
  expect(filesOf(host)).toHaveLength(2);
  for (const search of ["77", "9x w1", "w12y"]) {
    const seen = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const { tasks, next } = await host.operator.list({
        search,
        status: "queued",
        limit: 30,
        cursor: cursor || undefined,
      });
      seen.push(...tasks);
      if (search === "w12y") await host.operator.cancel(tasks.at(-1));
      cursor = next;
    }
    const isMatch = (_, at) => search.split(" ").every((word) => texts[at].includes(word));
    expect(seen.map(({ id }) => id)).toEqual(ids.filter(isMatch).reverse());
  }
});

test.each([
  ["damaged", (file) => writeFileSync(file, readFileSync(file, "latin1").replace("needle", "noodle"), "latin1")],
  ["emptied", (file) => writeFileSync(file, "")],
  ["deleted", (file) => rmSync(file)],
])("an index that is %s is made again", async (_, harm) => {
  const first = await open();
  const { id } = await first.run({ task: "A needle." });
  await found(first, { search: "needle" });
  const host = await first.restart();
  for (const file of filesOf(host)) harm(file);
  expect([await found(host, { search: "noodle" }), await found(host, { search: "needle" })]).toEqual([[], [id]]);
  await host.end();
  expect(filesOf(host).map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
  expect(isOnDisk(host, "needle")).toBe(true);
});

test("a search works where no index can be saved, and so does forgetting", async () => {
  const host = await open();
  write(join(host.home, "search"), "");
  const { id } = await host.run({ task: "A needle." });
  expect(await found(host, { search: "needle" })).toEqual([id]);
  await host.forget([id]);
  expect(await found(host, { search: "needle" })).toEqual([]);
});

test("once somebody has searched, a serving host indexes by itself, and a forgotten task's words are in no file", async () => {
  const host = await open();
  const kept = await host.run({ task: "Use another." });
  await found(host, { search: "use" });
  const leak = await host.run({ task: "Use hunter2xyz." });
  await host.serve();
  await eventually(() => {
    host.clock.advance(10_000);
    expect(isOnDisk(host, "hunter2xyz")).toBe(true);
  });
  await host.forget([leak.id]);
  expect([isOnDisk(host, "hunter2xyz"), isOnDisk(host, "another")]).toEqual([false, true]);
  expect(await found(host, { search: "use" })).toEqual([kept.id]);
});
