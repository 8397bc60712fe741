import { LLMock } from "@copilotkit/aimock";
import { afterAll, beforeEach, expect, test } from "vitest";
import { connect, readFile } from "./wire.ts";

const mock = new LLMock({ port: 0, chunkSize: 3 });
const ask = await connect({ baseUrl: await mock.start() });

beforeEach(() => void mock.reset());
afterAll(() => mock.stop());

test("streams text, with usage and the model that answered", async () => {
  mock.onMessage("hello", { content: "Grüße, 世界", usage: { prompt_tokens: 7, completion_tokens: 4 } });
  const reply = await ask();
  expect(reply).toMatchObject({ text: "Grüße, 世界", calls: [], finish: "stop", servedBy: "m" });
  expect(reply.usage).toMatchObject({ inputTokens: 7, outputTokens: 4 });
});

test("carries parallel tool calls and their results through a second turn", async () => {
  mock.onToolResult("b", { content: "both read" });
  const calls = ["a", "b"].map((id) => ({ id, name: "read_file", arguments: `{"path":"${id}.txt"}` }));
  mock.onMessage("hello", { toolCalls: calls });
  const first = await ask({ tools: [readFile] });
  expect(first.calls).toEqual(calls);

  const results = calls.map(({ id, name }) => ({ role: "tool", callId: id, name, text: "x", failed: false }));
  const messages = [{ role: "user", text: "hello" }, { role: "assistant", ...first }, ...results];
  expect((await ask({ tools: [readFile], messages })).text).toBe("both read");
});

test("asks for structured output", async () => {
  mock.addFixture({ match: { responseFormat: "json_schema" }, response: { content: '{"ok":true}' } });
  const schema = { type: "object", properties: { ok: { type: "boolean" } }, required: ["ok"] };
  expect((await ask({ output: { name: "answer", schema } })).text).toBe('{"ok":true}');
});

test("keeps reasoning out of the answer", async () => {
  mock.onMessage("hello", { content: "four", reasoning: "two and two" });
  const reply = await ask();
  expect(reply.text).toBe("four");
  expect(JSON.stringify(reply.echo)).toContain("two and two");
});

test.each([
  [401, false],
  [429, true],
  [503, true],
])("reports a %i after one request", async (status, transient) => {
  mock.onMessage("hello", { status, error: { message: "not now", type: "some_error" } });
  const message = expect.stringContaining(`HTTP ${status}: not now`);
  await expect(ask()).rejects.toMatchObject({ code: "http_status", status, transient, message });
  expect(mock.getRequests()).toHaveLength(1);
});

test("fails on a stream that breaks off", async () => {
  mock.onMessage("hello", { content: "a long answer that never ends" }, { truncateAfterChunks: 3, latency: 2 });
  await expect(ask()).rejects.toMatchObject({ code: "http_network", transient: true });
});
