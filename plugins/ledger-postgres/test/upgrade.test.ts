import { readFileSync } from "node:fs";
import { loadPlugin } from "@docket-agent/core/testing";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { oneServer, serverTest as test } from "@docket-agent/test-kit/postgres";
import { expect, onTestFinished } from "vitest";
import plugin from "../dist/index.js";

const server = oneServer();
const [driver] = (await loadPlugin(plugin)).ledgerStores;
const fixture = (name, format = 1) =>
  readFileSync(new URL(`fixtures/ledger-format-${format}/${name}`, import.meta.url), "utf8");
const answers = JSON.parse(fixture("answers.json"));

/** Loads the dump of a format 1 ledger. Each test replaces the one before. */
async function loadFormat1() {
  const { query: sql, url } = await server();
  await sql(`DROP SCHEMA IF EXISTS format_1 CASCADE; ${fixture("ledger.sql")}`);
  const section = { url, schema: "format_1" };
  const format = async () => (await sql("SELECT format FROM format_1.ledger"))[0].format;
  return { sql, format, section, options: driver.options.parse(section) };
}

test("a ledger of format 1 reads whole before and after its upgrade, and its unfinished tasks go on", async () => {
  const { format, section, options } = await loadFormat1();
  const config = { ledger: { store: "postgres", ...section }, plugins: { "gateway-http": { enabled: false } } };
  const home = await makeHome({}, { config });
  const [oldest] = answers.slice(-1);
  expect(await driver.verify(options)).toMatchObject({ faults: [] });
  expect((await home.docket("show", oldest.shown.id, "--json")).json).toMatchObject(oldest.shown);
  expect(await format()).toBe(1);

  const node = await home.open();
  expect(await format()).toBe(3);
  for (const { shown, logs } of answers) {
    expect(await node.operator.show({ id: shown.id })).toMatchObject(shown);
    expect(await node.events(shown)).toMatchObject(logs);
  }

  await node.serve();
  await eventually(async () => {
    const tasks = await Promise.all(answers.map(({ shown }) => node.operator.show({ id: shown.id })));
    expect(Object.fromEntries(tasks.map(({ key, status, reason }) => [key, reason?.code ?? status]))).toEqual({
      "mid-step": "completed",
      queued: "completed",
      waiting: "approval_expired",
      blocked: "worker_blocked",
      completed: "completed",
    });
  });
  expect(await driver.verify(options)).toMatchObject({ faults: [] });
});

test.for([
  { format: 2, tasks: 5 },
  { format: 3, tasks: 6 },
])("a ledger of format $format, with events of version 2, reads whole", async ({ format, tasks }) => {
  const { query: sql, url } = await server();
  await sql(fixture("ledger.sql", format));
  const section = { url, schema: `format_${format}` };
  const stored = JSON.parse(fixture("answers.json", format));
  const home = await makeHome({}, { config: { ledger: { store: "postgres", ...section } } });
  const node = await home.openAsWritten(stored);
  expect(await driver.verify(driver.options.parse(section))).toMatchObject({ faults: [] });
  expect(stored).toHaveLength(tasks);
  for (const { shown, logs } of stored) {
    expect(await node.operator.show({ id: shown.id })).toMatchObject(shown);
    expect(await node.events(shown)).toMatchObject(logs);
  }
});

test("nodes that start together upgrade it once, to what a new ledger has", async () => {
  const { sql, options } = await loadFormat1();
  for (const store of await Promise.all([1, 2, 3].map(() => driver.open(options, "write")))) await store.close();
  await driver.create({ ...options, schema: "made_now" });

  const contents = async (schema) => {
    const rows = await sql(
      `SELECT relname::text || ' ' || attname || ' ' || format_type(atttypid, NULL) AS line
        FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid WHERE relnamespace = $1::regnamespace
      UNION ALL SELECT typname::text FROM pg_type WHERE typnamespace = $1::regnamespace
      UNION ALL SELECT proname::text || prosrc FROM pg_proc WHERE pronamespace = $1::regnamespace`,
      [schema],
    );
    return rows.map(({ line }) => line.replaceAll(schema, "")).sort();
  };
  expect(await contents("format_1")).toEqual(await contents("made_now"));
  expect(await sql("SELECT stream FROM format_1.wake_ups")).toHaveLength(3);
});

test("the upgrade is refused while a node holds a task, until its lease has expired", async () => {
  const { sql, format, options } = await loadFormat1();
  const holdFor = (time) => sql(`UPDATE format_1.streams SET lease_until = now() + '${time}' WHERE NOT finished`);
  await holdFor("1 hour");
  await expect(driver.open(options, "write")).rejects.toMatchObject({ code: "ledger_locked" });
  expect(await format()).toBe(1);

  await holdFor("0 s");
  const store = await driver.open(options, "write");
  onTestFinished(() => store.close());
  expect(await format()).toBe(3);
});
