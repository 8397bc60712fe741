import { makeCluster } from "@docket-agent/test-kit/cluster";
import { oneServer, serverTest as test } from "@docket-agent/test-kit/postgres";
import { expect } from "vitest";
import { eventually, running, serve } from "./support/gateway.js";

const server = oneServer();

test("on PostgreSQL, any node's gateway shows, approves and resumes another's task", async () => {
  const config = { gates: { sandbox: "none" }, plugins: { "gateway-http": { port: 0 } } };
  const cluster = await makeCluster(await server(), { worker: running("true") }, { config, lease: "10s" });
  const [one, two] = [await serve(cluster), await serve(cluster)];
  const all = await two.follow("/v1/stream");
  const { id } = (await one.submit()).json;
  const before = await one.follow(`/v1/tasks/${id}/stream`);
  const needsOn = async ({ get }) => (await get("/v1/overview")).json.needs;
  for (const node of [one, two]) await eventually(async () => expect(await needsOn(node)).toMatchObject([{ id }]));
  await eventually(() => expect(before.messages.at(-1).data.type).toBe("waiting"));
  before.response.destroy();

  const after = await two.follow(`/v1/tasks/${id}/stream`, before.messages.at(-1).id);
  await one.post(`/v1/approvals/${(await needsOn(two))[0].approvals[0].id}/approve`);
  await eventually(() => expect(after.messages.at(-1).data.type).toBe("completed"));
  expect([...before.messages, ...after.messages].map(({ data }) => data)).toEqual(await one.host.events({ id }));
  await eventually(() => expect(all.messages.at(-1).data).toMatchObject({ id, status: "completed" }));

  const idle = { counts: { queued: 0, running: 0, waiting: 0, blocked: 0 }, needing: 0, needs: [], holds: [] };
  for (const { get } of [one, two])
    await eventually(async () => expect((await get("/v1/overview")).json).toEqual(idle));
  const scraped = (await one.get("/metrics")).body + (await two.get("/metrics")).body;
  expect(scraped.match(/^docket_tasks_ended_total.*/gm)).toEqual(['docket_tasks_ended_total{status="completed"} 1']);
});
