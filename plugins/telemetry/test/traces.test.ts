import { loadPlugin } from "@docket-agent/core/testing";
import { eventually } from "@docket-agent/test-kit/drive";
import { failure, memoryHost, ownPackage } from "@docket-agent/test-kit/memory-host";
import { done, plan, silence, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import plugin from "../dist/index.js";
import { outline, startCollector } from "./collector.js";

async function traced(parts, { settings = {}, answer = undefined, ...more } = {}) {
  const collector = await startCollector(answer);
  const config = { plugins: { telemetry: { ...collector.settings, ...settings } } };
  const host = await memoryHost(parts, { plugins: [ownPackage(import.meta.url)], config, ...more });
  return { ...collector, host };
}

const usage = { inputTokens: 120, outputTokens: 7, cachedTokens: 100, costUsd: 0.25 };
const read = { name: "read", input: { path: "private.txt" } };

test("a task is one trace of its planner, steps, model calls, tools and judges", async () => {
  const calls = [read, { name: "read", input: { path: "missing" } }, { name: "made_up", input: {} }];
  const { host, spans, named } = await traced({
    dispatcher: [plan("simple", "high")],
    simple: [{ calls, usage, servedBy: "small-0301" }, done()],
    reviewer: [{ text: verdict(), usage }],
  });
  host.write("private.txt", "text");
  const { id } = await host.run({ strategy: "planned" });
  await host.close();
  expect(outline(spans)).toEqual([
    "invoke_workflow planned, completed",
    "  chat dispatcher",
    "  invoke_agent simple, completed",
    "    chat simple",
    "    execute_tool read",
    "    execute_tool read, tool_failed",
    "    execute_tool made_up, tool_refused",
    "    chat simple",
    "    judge review",
    "      chat reviewer",
    "  invoke_agent high, completed",
    "    chat high",
    "    judge review",
    "      chat reviewer",
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(named("chat simple")[0]).toMatchObject({ kind: 3, status: { code: 0 } });
  expect(named("chat simple")[0].tags).toEqual({
    "docket.task.id": id,
    "docket.usage.cost_usd": 0.25,
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "scripted",
    "gen_ai.request.model": "simple",
    "gen_ai.response.model": "small-0301",
    "gen_ai.response.finish_reasons": ["tool_call"],
    "gen_ai.usage.input_tokens": 120,
    "gen_ai.usage.output_tokens": 7,
    "gen_ai.usage.cache_read.input_tokens": 100,
  });
  expect(named("execute_tool read").map(({ tags }) => tags["gen_ai.tool.call.id"])).toEqual(["call_0_0", "call_0_1"]);
  expect(named("judge review")[0].tags["gen_ai.evaluation.score.label"]).toBe("completed");
  expect(named("chat reviewer")[0].tags["gen_ai.usage.input_tokens"]).toBe(120);
});

const wordy = {
  worker: [{ text: "private thought", calls: [read] }, done("private report"), failure("http_status", "private error")],
  reviewer: [verdict("incomplete", "private reason")],
};

test("nothing that a user, a model or a tool wrote is sent by default", async () => {
  const { host, requests, spans } = await traced(wordy);
  host.write("private.txt", "private file");
  await host.run({ task: "private request" });
  await host.close();
  expect(outline(spans)).toHaveLength(8);
  const sent = requests.map(({ body }) => body).join();
  expect([sent.includes("private"), sent.includes(host.workspace)]).toEqual([false, false]);
});

test("a call that a model garbled into its tool's name is content too", async () => {
  const { host, requests, spans } = await traced({
    worker: [{ calls: [{ name: 'read("private.txt")', input: {} }] }, done()],
  });
  await host.run();
  await host.close();
  expect(outline(spans)).toContain("    execute_tool unknown, tool_refused");
  expect(requests.map(({ body }) => body).join()).not.toContain("private");
});

test("with content it is sent, with secrets masked even where the text is cut", async () => {
  const key = "hcaik01234567890abcdefghij";
  const settings = { content: true, headers: { "x-honeycomb-team": key } };
  const worker = [{ text: `${"x".repeat(7990)}${key}`, calls: [read] }, ...wordy.worker.slice(1)];
  const { host, requests } = await traced({ ...wordy, worker }, { settings });
  host.write("private.txt", `private file ${key}`);
  await host.run({ task: "private request" });
  await host.close();
  const sent = requests.map(({ body }) => body).join();
  for (const text of ["request", "file", "report", "reason", "error"]) expect(sent).toContain(`private ${text}`);
  expect(sent).toContain("private.txt");
  expect(sent).not.toContain(key.slice(0, 8));
  expect(requests[0]).toMatchObject({ url: "/v1/traces", headers: { "x-honeycomb-team": key } });
});

test("a trace goes on after a restart, and no call is sent twice", async () => {
  const { host, spans } = await traced({ dispatcher: [plan("simple", "high")], high: [silence, done()] });
  const task = await host.attend(await host.submit({ strategy: "planned" }));
  await eventually(() => expect(host.asked()).toContain("high"));
  const next = await host.restart();
  await next.resume(task);
  await next.close();
  expect(outline(spans).filter((line) => !/reviewer|review/.test(line))).toEqual([
    "invoke_workflow planned, completed",
    "  chat dispatcher",
    "  invoke_agent simple, completed",
    "    chat simple",
    "  invoke_agent high, completed",
    "    chat high, interrupted",
    "    chat high",
  ]);
  expect(spans.filter(({ name }) => name.startsWith("chat"))).toHaveLength(6);
});

test("a task that blocks has a whole trace, and its next run joins that", async () => {
  const { host, spans } = await traced({ worker: [failure("http_status", "HTTP 401."), done()] });
  const task = await host.run();
  const next = await host.restart();
  const { code } = task.reason;
  const first = [`invoke_workflow one-step, blocked, ${code}`, `  invoke_agent medium, blocked, ${code}`];
  expect(outline(spans)).toEqual([...first, `    chat medium, ${code}`]);
  await next.resume(await next.operator.retry(task));
  await next.close();
  expect(outline(spans).slice(3, 6)).toEqual([
    "  invoke_workflow one-step, completed",
    "    invoke_agent medium, completed",
    "      chat medium",
  ]);
});

test("a cancelled task's call ends in its own step", async () => {
  const { host, spans } = await traced({ worker: [silence] });
  const task = await host.attend(await host.submit());
  await eventually(() => expect(host.asked()).toHaveLength(1));
  await host.operator.cancel(task);
  await host.idle();
  await host.close();
  expect(outline(spans)).toEqual([
    "invoke_workflow one-step, cancelled",
    "  invoke_agent medium, cancelled",
    "    chat medium, interrupted",
  ]);
});

test("spans wait for a collector that is down", async () => {
  const { host, spans, requests } = await traced({}, { answer: (count) => (count === 1 ? 503 : 200) });
  await host.run();
  await eventually(() => expect(requests).toHaveLength(1));
  await eventually(() => {
    host.clock.advance(1000);
    expect(spans).toHaveLength(5);
  });
});

test("a collector that never answers holds up neither the task nor the host's end", async () => {
  const { host, requests } = await traced({}, { answer: () => undefined, settings: { exitWait: "100ms" } });
  expect((await host.run()).status).toBe("completed");
  await eventually(() => expect(requests).toHaveLength(1));
  await host.close();
  // Had the first request run to its timeout, there would be a second.
  expect(requests).toHaveLength(1);
});

test.each([
  ["/otel/", "/otel/v1/traces"],
  ["/v1/traces/", "/v1/traces"],
])("an endpoint that ends in %s is sent to at %s", async (path, url) => {
  const { settings, requests } = await startCollector();
  const { host } = await traced({}, { settings: { endpoint: settings.endpoint + path } });
  await host.run();
  await host.close();
  expect(requests[0].url).toBe(url);
});

test.each([
  [{ content: true }, "is needed"],
  [{ endpoint: "localhost:4318" }, "http"],
  [{ endpoint: "http://localhost:4317", protocol: "grpc" }, "http/protobuf"],
])("the settings %j are refused", async (config, message) => {
  await expect(loadPlugin(plugin, { config })).rejects.toThrow(message);
});
