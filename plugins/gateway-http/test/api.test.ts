import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import { answers } from "../dist/openapi/schemas.js";
import { done, eventually, running, serve, silence, startGateway } from "./support/gateway.js";

test("a task is submitted once by its key, approved and completed, as the OpenAPI document describes", async () => {
  const { get, post, submit, home } = await startGateway({ worker: running("echo hi > made") });
  const document = (await get("/v1/openapi.json")).json;
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  const file = document.paths["/v1/tasks"].post.requestBody.content["application/json"].schema;
  expect(file).toMatchObject({ required: ["task"], properties: { tier: { enum: ["simple", "medium", "high"] } } });
  expect(document.paths["/v1/tasks/{id}/wait"].get.parameters).toMatchObject([
    { name: "id", in: "path", required: true },
    { name: "waitMs", in: "query", required: true, schema: { type: "integer", maximum: 300_000 } },
  ]);
  expect(document.paths["/v1/stream"].get.parameters.map(({ name }) => name)).toEqual(["from", "Last-Event-ID"]);

  const described = (method, path, { status, json }) => {
    const { $ref } = document.paths[path][method].responses[status].content["application/json"].schema;
    answers[$ref.split("/").at(-1)].parse(json);
    return json;
  };
  const [first, again] = await Promise.all([submit({ key: "k" }), submit({ key: "k" })]);
  const { id } = described("post", "/v1/tasks", first);
  expect(again.json.id).toBe(id);
  expect(described("post", "/v1/tasks", await submit({ key: "k", task: "Other." })).error.code).toBe("key_conflict");

  const wait = async () => described("get", "/v1/tasks/{id}/wait", await get(`/v1/tasks/${id}/wait?waitMs=30000`));
  const [approval] = (await wait()).approvals;
  expect(described("get", "/v1/overview", await get("/v1/overview"))).toMatchObject({
    counts: { queued: 0, running: 0, waiting: 1, blocked: 0 },
    needs: [{ id, approvals: [{ action: "echo hi > made" }] }],
  });
  described("post", "/v1/approvals/{id}/approve", await post(`/v1/approvals/${approval.id}/approve`));
  expect((await wait()).status).toBe("completed");
  expect(home.read("made")).toBe("hi\n");
  expect((await post(`/v1/approvals/${approval.id}/approve`)).status).toBe(409);
  expect((await get("/v1/overview")).json).toMatchObject({ needing: 0, counts: { waiting: 0, running: 0 } });
  for (const path of ["/v1/tasks", "/v1/tasks/{id}", "/v1/tasks/{id}/events", "/v1/usage", "/v1/status", "/readyz"]) {
    described("get", path, await get(path.replace("{id}", id)));
  }
});

test("bad input is named and saves nothing, and a body as editors save it is read", async () => {
  const { get, post, submit, send, home } = await startGateway({}, { maxBodyBytes: 2000 });
  const long = JSON.stringify({ task: "x".repeat(3000) });
  const refused = [
    [await post("/v1/tasks", "task: x"), 400, /not a JSON object/],
    [await post("/v1/tasks", "[]"), 400, /not a JSON object/],
    [await post("/v1/tasks", Buffer.from('{"task":"café"}', "latin1")), 400, /not UTF-8/],
    [await post("/v1/tasks"), 400, /task: is required/],
    [await submit({ chekcs: [] }), 400, /Did you mean "checks"/],
    [await submit({ workspace: undefined }), 400, /needs a workspace/],
    [await submit({ workspace: `${home.home}/secrets` }), 400, /within a worker's reach/],
    [await get("/v1/tasks?limit=0"), 400, /limit/],
    [await get("/v1/tasks?cursor=nonsense"), 400, /cursor/],
    [await get("/v1/tasks/%E0%A4"), 400, /not a task id/],
    [await get("/v1/tasks/absent"), 404, /no task absent/],
    [await get("/v1/tasks/absent/stream"), 404, /no task absent/],
    [await get("/v1/stream?from=soon"), 400, /Last-Event-ID/],
    [await send("DELETE", "/v1/tasks"), 404, /no DELETE/],
    [await post("/v1/tasks", long), 413, /2000 bytes/],
    [await post("/v1/tasks", long, { "transfer-encoding": "chunked" }), 413, /2000 bytes/],
    [await post("/v1/tasks", "{", { "content-length": "900000000" }), 413, /2000 bytes/],
  ];
  for (const [{ status, json }, expected, message] of refused) {
    expect([status, json.error.message]).toEqual([expected, expect.stringMatching(message)]);
  }
  expect((await get("/v1/tasks")).json.tasks).toEqual([]);

  const saved = `\ufeff{\r\n"Task": "Dö it.", "TIER": "High", "workspace": ${JSON.stringify(home.workspace)}}\r\n`;
  expect((await post("/v1/tasks", saved, { "transfer-encoding": "chunked" })).json.task).toBe("Dö it.");
});

test("a full queue refuses more, still takes orders, and lists in pages", async () => {
  const gateway = await startGateway({ worker: [silence] }, { maxQueued: 3 }, { dispatcher: { capacity: 1 } });
  const { get, post, submit, home } = gateway;
  const batch = (length) =>
    post("/v1/batches", { tasks: Array(length).fill({ task: "x", workspace: home.workspace }) });
  const ids = [(await submit()).json.id];
  await eventually(() => expect(home.model.requests).toHaveLength(1));
  expect((await batch(4)).status).toBe(429);
  ids.push(...(await batch(3)).json.map(({ id }) => id));
  expect(await submit()).toMatchObject({
    status: 429,
    headers: { "retry-after": "5" },
    json: { error: { code: "backlog_full" } },
  });

  const first = (await get("/v1/tasks?limit=3")).json;
  const second = (await get(`/v1/tasks?limit=3&cursor=${encodeURIComponent(first.next)}`)).json;
  expect([...first.tasks, ...second.tasks].map(({ id }) => id)).toEqual(ids.toReversed());
  await post(`/v1/tasks/${ids[3]}/cancel`);
  expect((await submit()).status).toBe(200);
});

test("metrics count what happened, and a restart keeps the age of a blocked task", async () => {
  const worker = [done(), "STEP-STATUS: blocked"];
  const gateway = await startGateway(
    { worker },
    {},
    { roles: { simple: { model: "local/small", prices: { input: 2, output: 10 } } } },
  );
  const { host, home } = gateway;
  const scrape = async ({ get }) => {
    const lines = (await get("/metrics")).body.matchAll(/^(\w.*) (\S+)$/gm);
    return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
  };
  await host.settled(await host.submit({ tier: "simple" }));
  const blocked = await host.settled(await host.submit({ tier: "high" }));
  const row = (await host.operator.usage({})).find(({ role }) => role === "simple");
  expect(row.inputTokens).toBeGreaterThan(0);
  await scrape(gateway);
  const metrics = await scrape(gateway);
  expect(metrics).toMatchObject({
    docket_queue_depth: 0,
    'docket_tasks{status="blocked"}': 1,
    'docket_tasks_ended_total{status="completed"}': 1,
    'docket_tokens_total{tier="simple",model="local/small",direction="input"}': row.inputTokens,
    'docket_cost_usd_total{tier="simple",model="local/small"}': expect.closeTo(
      (row.inputTokens * 2 + row.outputTokens * 10) / 1e6,
      9,
    ),
    'docket_verdicts_total{judge="model",verdict="completed"}': 1,
    'docket_judge_duration_seconds_count{judge="model"}': 1,
  });
  expect(metrics.docket_commit_duration_seconds_count).toBeGreaterThan(5);
  const blockedAt = (await host.events(blocked)).at(-1).at;
  await host.close();

  const restarted = await serve(home);
  const ageBefore = (Date.now() - blockedAt) / 1000;
  const after = await scrape(restarted);
  expect(after.docket_oldest_blocked_seconds).toBeGreaterThanOrEqual(ageBefore);
  expect(after['docket_tokens_total{tier="simple",model="local/small",direction="input"}']).toBe(0);
  expect((await restarted.get("/v1/overview")).json.needs).toMatchObject([{ id: blocked.id, since: blockedAt }]);
});

test("an order for a revision that has passed changes nothing, unless the task has only kept running", async () => {
  const { host, post } = await startGateway({ worker: [done(), silence] });
  const { id, revision } = await host.run();
  const going = await host.operator.continue({ id, text: "More.", ifRevision: revision });
  await eventually(async () => expect((await host.operator.show({ id })).status).toBe("running"));
  const steps = [{ task: "Do it.", tier: "simple", reason: "Small.", evidence: "Done." }];
  const orders = {
    ...Object.fromEntries(["cancel", "retry", "recheck", "close", "reopen", "undo", "apply"].map((name) => [name, {}])),
    accept: { note: "Yes." },
    replan: { note: "No." },
    waive: { outcome: 1, note: "Yes." },
    resolve: { happened: true },
    clarify: { text: "So." },
    continue: { text: "So." },
    amend: { expires: "2h" },
    plan: { steps },
  };
  for (const [name, body] of Object.entries(orders)) {
    const { status, json } = await post(`/v1/tasks/${id}/${name}`, { ...body, ifRevision: revision });
    expect([name, status, json.error?.code]).toEqual([name, 409, "task_changed"]);
  }
  const now = await host.operator.show({ id });
  expect([now.status, now.clarifications, now.revision > going.revision]).toEqual(["running", ["More."], true]);
  expect((await post(`/v1/tasks/${id}/undo`, { ifRevision: going.revision })).json.task.status).toBe("cancelled");
});

test("spend takes every period that the OpenAPI document allows, and names a wrong one", async () => {
  const { get } = await startGateway();
  const [{ schema }] = (await get("/v1/openapi.json")).json.paths["/v1/spend"].get.parameters;
  for (const query of ["", `?days=${schema.minimum}`, `?days=${schema.maximum}`]) {
    expect(await get(`/v1/spend${query}`)).toMatchObject({ status: 200, json: { rows: [] } });
  }
  for (const days of [schema.minimum - 1, schema.maximum + 1, "many"]) {
    const { status, json } = await get(`/v1/spend?days=${days}`);
    expect([status, json.error.message]).toEqual([400, expect.stringContaining("days")]);
  }
});
