import { hash } from "node:crypto";
import { loadPlugin } from "@docket-agent/core/testing";
import { updateState, withoutHistory } from "@docket-agent/kit/service";
import { eventually } from "@docket-agent/test-kit/home";
import { oneServer, serverTest as test } from "@docket-agent/test-kit/postgres";
import pg from "pg";
import { expect, onTestFinished } from "vitest";
import plugin from "../dist/index.js";
import { operationOf } from "../dist/rows.js";

const server = oneServer();
const [driver] = (await loadPlugin(plugin)).ledgerStores;
const value = { json: '"large"', hash: hash("sha256", '"large"') };
let ledgers = 0;

const first = (stream) => ({
  stream,
  expected: 0,
  events: [{ half: "execution", json: JSON.stringify(value.hash) }],
  values: [value],
  state: { summary: "{}", wakeAt: null, finished: true },
});
const removalOf = async (store, stream) => [{ head: (await store.read(stream)).head }];

async function twoNodes(isolation = "read committed") {
  const { url, query } = await server();
  const schema = `rewrite_${++ledgers}`;
  const setting = encodeURIComponent(`-c default_transaction_isolation=${isolation.replace(" ", "\\ ")}`);
  const options = driver.options.parse({ url: `${url}${url.includes("?") ? "&" : "?"}options=${setting}`, schema });
  await driver.create(options);
  const nodes = [await driver.open(options, "write"), await driver.open(options, "write")];
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => Promise.all([client.end(), ...nodes.map((node) => node.close())]));
  const waiting = "SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'";
  return {
    nodes,
    /** In a session of its own, which can hold locks. */
    sql: (text) => client.query(text.replaceAll("@", `${schema}.`)),
    untilWaiting: (count) => eventually(async () => expect(await query(waiting)).toHaveLength(count)),
  };
}

test("an update that another node began before an erase does not bring the erased words back", async () => {
  const [slow, eraser] = (await twoNodes()).nodes;
  const adding = (word) => (state) => ({ state: [...(state ?? []), word], events: [{}], finished: true });
  for (const word of ["kept", "secret"]) await updateState(eraser, "notes/a", adding(word));
  const state = await updateState(slow, "notes/a", async (before, head) => {
    if (before.includes("secret")) {
      await eraser.rewrite([withoutHistory(head, ["kept"])]);
      await updateState(eraser, "notes/a", adding("later"));
    }
    return adding("slow")(before);
  });
  expect(state).toEqual(["kept", "later", "slow"]);
});

test("a claim on a stream that was removed does not hold the next stream of that name", async () => {
  const [old, other] = (await twoNodes()).nodes;
  await old.append(first("task/a"));
  const claim = await old.claim("task/a");
  await other.rewrite(await removalOf(other, "task/a"));
  await other.append(first("task/a"));
  await other.claim("task/a");
  expect(await old.append({ ...first("task/a"), expected: 1, claim })).toBe("fenced");
});

test.for([
  ["read committed", "1 hour"],
  ["repeatable read", "0 s"],
])("a value stays if a commit takes it up during a rewrite (%s, begun %s before)", async ([isolation, age]) => {
  const { nodes, sql, untilWaiting } = await twoNodes(isolation);
  const [store] = nodes;
  await store.append(first("task/old"));
  await sql(`BEGIN; SELECT @apply(99, 1, '1 s', ${pg.escapeLiteral(JSON.stringify([operationOf(first("task/new"))]))});
    UPDATE @commits SET at = at - interval '${age}' WHERE stream = 'task/new'`);
  const rewriting = store.rewrite(await removalOf(store, "task/old"));
  await untilWaiting(1);
  await sql("COMMIT");
  expect(await rewriting).toBe("committed");
  expect(await store.readValue(value.hash)).toBe(value.json);
});

test("a value goes when two nodes at once remove the two streams that have it", async () => {
  const { nodes, sql, untilWaiting } = await twoNodes();
  for (const [at, node] of nodes.entries()) await node.append(first(`task/${at}`));
  const removals = await Promise.all(nodes.map((node, at) => removalOf(node, `task/${at}`)));
  await sql("BEGIN; LOCK TABLE @commits");
  const rewriting = Promise.all(nodes.map((node, at) => node.rewrite(removals[at])));
  await untilWaiting(2);
  await sql("COMMIT");
  expect(await rewriting).toEqual(["committed", "committed"]);
  await expect(nodes[0].readValue(value.hash)).rejects.toMatchObject({ code: "ledger_missing" });
});
