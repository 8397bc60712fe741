import { afterEach, expect, test, vi } from "vitest";
import {
  calls,
  connect,
  events,
  hello,
  key,
  lastBody,
  message,
  says,
  server,
  start,
  thinks,
  tools,
} from "./made-up.ts";

const ask = await connect();
const plain = { body: message("end_turn", says("Zoë 🙂")) };
afterEach(() => void vi.unstubAllEnvs());

test.each([0, 1, 4])("reads text and cached usage past unknown events (seed %i)", async (seed) => {
  server.serve({ body: events({ type: "ping" }, { type: "novel" }) + plain.body.trimEnd(), seed });
  const usage = { inputTokens: 123, outputTokens: 9, cachedTokens: 100, cacheWriteTokens: 20 };
  expect(await ask()).toEqual({ text: "Zoë 🙂", calls: [], finish: "stop", servedBy: "served", usage });
  expect(server.received).toMatchObject([{ url: "/v1/messages", headers: { "x-api-key": key } }]);
});

test("sends thinking back untouched and in order, to the same model only", async () => {
  const redacted = { type: "redacted_thinking", data: "sealed" };
  const blocks = [
    thinks(" hm\n", "s1"),
    says("One."),
    [redacted],
    thinks("", "s2"),
    says("Two."),
    calls("t1", ""),
    calls("t2", '{"p":1}'),
  ];
  server.serve({ body: message("tool_use", ...blocks), seed: 2 });
  const reply = await ask({ tools });
  const results = reply.calls.map(({ id, name }) => ({
    role: "tool",
    callId: id,
    name,
    text: "x",
    failed: id === "t2",
  }));
  const messages = [hello, JSON.parse(JSON.stringify({ role: "assistant", ...reply })), ...results];

  await ask({ tools, messages });
  const [, turn, answers] = lastBody().messages;
  expect(turn.content).toEqual([
    { type: "thinking", thinking: " hm\n", signature: "s1" },
    { type: "text", text: "One." },
    redacted,
    { type: "thinking", thinking: "", signature: "s2" },
    { type: "text", text: "Two." },
    { type: "tool_use", id: "t1", name: "read_file", input: {} },
    { type: "tool_use", id: "t2", name: "read_file", input: { p: 1 } },
  ]);
  expect(answers.content).toMatchObject([{ tool_use_id: "t1" }, { tool_use_id: "t2", is_error: true }]);

  await ask({ tools, messages, model: "claude-opus-5-5" });
  expect(lastBody().messages[1].content.map(({ type }) => type)).toEqual(["text", "tool_use", "tool_use"]);
});

test("makes another provider's history acceptable", async () => {
  server.serve(plain);
  const messages = [
    hello,
    {
      role: "assistant",
      text: "\n",
      calls: [{ id: "f.read:0", name: "read_file", arguments: '{"p' }],
      echo: "foreign",
    },
    { role: "tool", callId: "f.read:0", name: "read_file", text: "x", failed: true },
    { role: "assistant", text: "", calls: [] },
    hello,
  ];
  await ask({ tools, messages });
  expect(lastBody().messages.slice(1)).toMatchObject([
    { content: [{ type: "tool_use", id: "f_read_0", input: {} }] },
    { content: [{ tool_use_id: "f_read_0" }, { text: "hello" }] },
  ]);
});

test.each([
  ["claude-haiku-4-5", undefined, undefined, undefined],
  ["claude-haiku-4-5", "off", { type: "disabled" }, undefined],
  ["claude-haiku-4-5-20251001", "medium", { type: "enabled", budget_tokens: 8192 }, undefined],
  ["claude-sonnet-4-20250514", "low", { type: "enabled", budget_tokens: 2048 }, undefined],
  ["claude-opus-4-7", "low", { type: "adaptive" }, "low"],
  ["claude-opus-5-5", "high", { type: "adaptive" }, "high"],
  ["claude-opus-5-5", "off", { type: "adaptive" }, "low"],
  ["claude-sonnet-5-5", "off", { type: "between_tools" }, "low"],
  ["claude-sonnet-5-6", "off", { type: "adaptive" }, "low"],
  ["claude-haiku-5-5", "off", { type: "disabled" }, undefined],
])("asks %s for the thinking level %s", async (model, thinking, expected, effort) => {
  server.serve(plain);
  await ask({ model, thinking });
  expect([lastBody().thinking, lastBody().output_config?.effort]).toEqual([expected, effort]);
});

test("keeps the config's blockBinding beside a role's thinking level", async () => {
  server.serve(plain);
  const thinking = { blockBinding: { prefixMismatchBehavior: "drop_block" } };
  await (await connect({ providerOptions: { anthropic: { thinking } } }))({
    model: "claude-opus-5-5",
    thinking: "high",
  });
  expect(lastBody().thinking).toEqual({ type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } });
});

test("gives another vendor's model room for a large write, unless its role has a cap", async () => {
  server.serve(plain);
  await ask({ model: "glm-5" });
  expect(lastBody().max_tokens).toBe(16_384);
  await ask({ model: "glm-5", maxOutputTokens: 500 });
  expect(lastBody().max_tokens).toBe(500);
});

test("marks the system text and a worker's history for caching", async () => {
  server.serve(plain);
  const markers = () => [lastBody().system[0].cache_control?.ttl, lastBody().cache_control?.ttl];
  await ask({ tools });
  expect(markers()).toEqual(["5m", "5m"]);
  await ask();
  expect(markers()).toEqual(["5m", undefined]);
  await (await connect({ cache: "off" }))({ tools });
  expect(server.received.at(-1).body).not.toContain("cache_control");
});

test("asks for structured output", async () => {
  server.serve(plain);
  const schema = {
    type: "object",
    properties: { a: { type: "string" } },
    required: ["a"],
    additionalProperties: false,
  };
  await ask({ output: { name: "answer", schema } });
  expect(lastBody().output_config.format).toEqual({ type: "json_schema", schema });
});

test.each([
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "refused"],
])("gives no calls after %s", async (reason, finish) => {
  server.serve({ body: message(reason, calls("t1", '{"p')) });
  expect(await ask({ tools })).toMatchObject({ finish, calls: [] });
});

test("never takes a key or an address from the environment", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "from-the-environment");
  vi.stubEnv("ANTHROPIC_BASE_URL", `${server.url}/elsewhere`);
  server.serve(plain);
  await (await connect({ apiKey: undefined, baseUrl: ` ${server.url}/v1/messages/` }))();
  expect(server.received[0].url).toBe("/v1/messages");
  expect(JSON.stringify(server.received)).not.toContain("from-the-environment");
});

const error = (type, text) => ({ type: "error", error: { type, message: text } });
const refusal = (status, ...rest) => ({
  status,
  body: JSON.stringify(error(...rest)),
  headers: { "retry-after": "2" },
});

test.each([
  [
    "401",
    refusal(401, "authentication_error", `Bad ${key}`),
    { code: "http_status", status: 401, transient: false },
    /Bad.*apiKey/,
  ],
  [
    "429",
    refusal(429, "rate_limit_error", "Slow"),
    { code: "http_status", transient: true, retryAfterMs: 2000 },
    /429: Slow/,
  ],
  [
    "an overflow",
    refusal(400, "invalid_request_error", "prompt is too long"),
    { code: "context_exceeded" },
    /too long/,
  ],
  [
    "a proxy's page",
    { status: 502, body: "<h1>Bad Gateway</h1>" },
    { code: "http_status", transient: true },
    /502: Bad Gateway/,
  ],
  [
    "an error first",
    { body: events(error("overloaded_error", "Busy")) },
    { code: "http_status", status: 529, transient: true },
    /Busy/,
  ],
  [
    "an error later",
    { body: events(start, error("invalid_request_error", "No")) },
    { status: 400, transient: false },
    /No/,
  ],
  ["an error as JSON in a 200", refusal(200, "api_error", "Oops"), { code: "http_status", status: 500 }, /Oops/],
  [
    "a failed schema",
    { body: message("schema_enforcement_failed", calls("t1", "{}")) },
    { code: "http_status" },
    /schema_enf/,
  ],
  ["a cut between events", { body: events(start) }, { code: "http_network", transient: true }, /ended before/],
  [
    "a cut inside an event",
    { body: plain.body.slice(0, 300) },
    { code: "http_network", transient: true },
    /ended before/,
  ],
  ["a reset", { body: events(start), fault: "reset" }, { code: "http_network", transient: true }, /broke off/],
  [
    "a broken event",
    { body: events(start, { type: "content_block_delta" }) },
    { code: "reply_malformed" },
    /cannot be read/,
  ],
  ["a web page", { body: `<p>${key}</p>` }, { code: "reply_malformed" }, /check baseUrl/],
])("reports %s after one request, without the key", async (_, canned, expected, words) => {
  server.serve({ seed: 3, ...canned });
  const failure = await ask().catch((thrown) => thrown);
  expect(failure).toMatchObject({ ...expected, message: expect.stringMatching(words) });
  expect(failure.stack).not.toContain(key);
  expect(server.received).toHaveLength(1);
});

test("keeps the host's timeout as a timeout", async () => {
  server.serve({ body: events(start), fault: "silence" });
  await expect((await connect({ timeoutMs: 100 }))()).rejects.toMatchObject({ code: "call_timeout" });
});
