import { expect, test } from "vitest";
import { call, delta, say, server, stop, stream } from "./made-up.ts";
import { connect, readFile, type } from "./wire.ts";

/** What would go to a vendor's address. Nothing is sent. */
async function written(options, request = {}) {
  const ask = await connect(options, (sent) => Promise.reject(sent));
  const sent = await ask(request).catch((rejected) => rejected);
  return { ...sent, json: JSON.parse(sent.body) };
}

const local = { baseUrl: "http://127.0.0.1:11434/v1" };
const hello = { role: "user", text: "hello" };
const closed = { type: "object", properties: { a: { type: "string" } }, required: ["a"], additionalProperties: false };
const output = { name: "answer", schema: closed };

test.each([
  [" http://box:8080/v1/ \n", "http://box:8080/v1/chat/completions"],
  ["HTTP://Box:8080", "http://box:8080/v1/chat/completions"],
  ["localhost:11434", "http://localhost:11434/v1/chat/completions"],
  ["http://box/chat/completions/", "http://box/chat/completions"],
  ["https://box/proxy//v4?api-version=1", "https://box/proxy/v4/chat/completions?api-version=1"],
  ["api.openai.com", "https://api.openai.com/v1/responses"],
  ["https://api.openai.com/v1/chat/completions", "https://api.openai.com/v1/responses"],
  ["https://box/v1/responses", "https://box/v1/responses"],
  ["https://openrouter.ai/api", "https://openrouter.ai/api/v1/chat/completions"],
])("reads the baseUrl %j", async (baseUrl, url) => expect((await written({ baseUrl })).url).toBe(url));

test.each([
  [{ baseUrl: "box:8080" }, "http:// or https://"],
  [{ baseUrl: "ftp://box" }, "http:// or https://"],
  [{ baseUrl: "http://me:hunter2@box" }, "password"],
  [{ ...local, apiKey: "hunter2\nmore" }, "line break"],
  [{ ...local, body: { model: "other" } }, "must not set"],
  [{ ...local, apikey: "hunter2" }, "apikey"],
])("refuses the options %j", (options, says) => {
  const { message } = type.options.safeParse(options).error;
  expect(message).toContain(says);
  expect(message).not.toContain("hunter2");
});

test.each([
  [{ apiKey: " sk-1\r\n" }, "Bearer sk-1"],
  [{ apiKey: "Bearer sk-1" }, "Bearer sk-1"],
  [{ apiKey: "" }, undefined],
  [{ apiKey: "sk-1", headers: { Authorization: "Basic abc" } }, "Basic abc"],
])("authorises with %j", async (options, authorization) => {
  const { headers } = await written({ ...local, ...options });
  expect(headers).toEqual({ "content-type": "application/json", authorization });
});

const stream_options = { include_usage: true };
const response_format = { type: "json_schema", json_schema: { ...output, strict: true } };
const usual = { stream_options, response_format, max_tokens: 9 };

test.each([
  [local, { ...usual, reasoning_effort: "none" }],
  [
    { baseUrl: "https://api.openai.com/v1", api: "chat" },
    { stream_options, response_format, max_completion_tokens: 9, reasoning_effort: "none" },
  ],
  [
    { baseUrl: "https://openrouter.ai/api/v1", body: { provider: { sort: "price" } } },
    { ...usual, reasoning: { effort: "none" }, provider: { require_parameters: true, sort: "price" } },
  ],
  [
    { baseUrl: "https://api.deepseek.com" },
    { ...usual, response_format: { type: "json_object" }, thinking: { type: "disabled" } },
  ],
  [
    { ...local, dialect: "Gemini" },
    { response_format, max_tokens: 9, reasoning_effort: "none" },
  ],
  [
    { ...local, thinkingField: "chat_template_kwargs", stream: false, structuredOutput: "none", body: { top_k: 1 } },
    { stream: false, max_tokens: 9, chat_template_kwargs: { enable_thinking: false }, top_k: 1 },
  ],
])("speaks the dialect of %j", async (options, fields) => {
  const { messages, ...rest } = (await written(options, { output, thinking: "off", maxOutputTokens: 9 })).json;
  expect(rest).toEqual({ model: "m", stream: true, ...fields });
  expect(messages[0].content.includes(JSON.stringify(closed))).toBe(rest.response_format?.type !== "json_schema");
});

test.each([
  [{ baseUrl: "http://proxy", dialect: "openai" }, "m", "/v1/responses"],
  [{ baseUrl: "http://proxy/v1/chat/completions", dialect: "openai" }, "m", "/v1/chat/completions"],
  [{ baseUrl: "https://mine.openai.azure.com" }, "gpt-6-luna", "/openai/v1/responses"],
  [
    { baseUrl: "https://mine.openai.azure.com/openai/deployments/a" },
    "gpt-4o",
    "/openai/deployments/a/chat/completions",
  ],
  [{ baseUrl: "https://mine.services.ai.azure.com" }, "Llama-4", "/openai/v1/chat/completions"],
])("with %j, %s goes to %s", async (options, model, path) => {
  expect(new URL((await written(options, { model })).url).pathname).toBe(path);
});

test("carries a Chat Completions config over to the Responses API, and stores nothing there", async () => {
  const body = { reasoning_effort: "high", verbosity: "low", seed: 1, service_tier: "flex", store: true };
  const options = { baseUrl: "https://api.openai.com", apiKey: "sk-1", headers: { "X-Team": "a" }, body };
  const { json, headers } = await written(options, { model: "gpt-6-luna", output, maxOutputTokens: 99 });
  expect(headers).toEqual({ "content-type": "application/json", authorization: "Bearer sk-1", "x-team": "a" });
  expect({ ...json, input: undefined }).toEqual({
    model: "gpt-6-luna",
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    max_output_tokens: 99,
    reasoning: { effort: "high" },
    text: { verbosity: "low", format: { type: "json_schema", strict: true, ...output } },
    service_tier: "flex",
  });
});

test("goes by Chat Completions from then on where a proxy has no Responses API", async () => {
  const paths = [];
  const ask = await connect({ baseUrl: "http://proxy", dialect: "openai" }, async ({ url, stream: take }) => {
    paths.push(new URL(url).pathname);
    const head = { status: url.endsWith("responses") ? 404 : 200, headers: {} };
    take(head)(head.status === 200 ? stream(say("Hi."), stop) : "Not found");
    return head;
  });
  expect([(await ask()).text, (await ask()).text]).toEqual(["Hi.", "Hi."]);
  expect(paths).toEqual(["/v1/responses", "/v1/chat/completions", "/v1/chat/completions"]);
});

test("asks a model that the SDK does not know for its effort and its reasoning", async () => {
  const options = { baseUrl: "http://proxy", dialect: "openai" };
  expect((await written(options, { model: "gpt-9-luna", thinking: "off" })).json.reasoning).toEqual({ effort: "none" });
  expect((await written(options, { model: "openai/gpt-9-sol" })).json.include).toEqual(["reasoning.encrypted_content"]);
});

test("sends DeepSeek its effort, and Groq a schema only for a model that takes one", async () => {
  const { json } = await written({ baseUrl: "https://api.deepseek.com" }, { thinking: "low" });
  expect(json).toMatchObject({ thinking: { type: "enabled" }, reasoning_effort: "low" });
  const formOf = async (model) =>
    (await written({ baseUrl: "api.groq.com" }, { model, output })).json.response_format.type;
  expect([await formOf("llama-3.3-70b-versatile"), await formOf("openai/gpt-oss-20b")]).toEqual([
    "json_object",
    "json_schema",
  ]);
});

test("drops the keywords that strict mode refuses, and claims it only for closed schemas", async () => {
  const sent = async (schema) =>
    (await written(local, { output: { name: "n", schema } })).json.response_format.json_schema;
  const bounded = {
    ...closed,
    $schema: "x",
    properties: { maxLength: { type: "string", maxLength: 9 } },
    required: ["maxLength"],
  };
  const schema = { ...closed, properties: { maxLength: { type: "string" } }, required: ["maxLength"] };
  expect(await sent(bounded)).toEqual({ name: "n", strict: true, schema });
  const optionalInside = { ...closed, properties: { a: { type: "array", items: { ...closed, required: [] } } } };
  expect((await sent(optionalInside)).strict).toBe(false);
});

test("extends each request byte for byte as the history grows", async () => {
  const messages = [hello];
  let before = "";
  for (const id of ["x", "y", "z"]) {
    const { body } = await written(local, { messages, tools: [readFile] });
    expect(body.slice(0, before.length)).toBe(before);
    before = body.slice(0, -"]}".length);
    messages.push({ role: "assistant", text: "", calls: [{ id, name: "read_file", arguments: "{}" }] });
    messages.push({ role: "tool", callId: id, name: "read_file", text: id, failed: false });
  }
});

test("sends a history that strict servers accept", async () => {
  const calls = ['{"p":', "[1]", '{ "p": 1 }'].map((text, id) => ({ id: `${id}`, name: "f", arguments: text }));
  const messages = [
    { role: "user", text: "cut \ud83d" },
    { role: "assistant", text: "", calls },
  ];
  const [, user, turn] = (await written({ ...local, dialect: "deepseek" }, { messages })).json.messages;
  expect(user.content).toBe("cut \ufffd");
  expect(turn.tool_calls.map((each) => each.function.arguments)).toEqual(["{}", "{}", '{ "p": 1 }']);
  expect(turn.reasoning_content).toBe("");
});

const signed = { google: { thought_signature: "sig" } };
const detail = (fields) =>
  delta({ reasoning: fields.text, reasoning_details: [{ type: "reasoning.text", index: 0, ...fields }] });
const sealed = (data) => ({ type: "reasoning.encrypted", index: 0, data });
const made = call(0, "x", "f", "{}");
const bareCall = { id: "x", type: "function", function: { name: "f", arguments: "{}" } };

test.each([
  [
    "reasoning_content",
    [delta({ reasoning_content: "a" }), delta({ reasoning_content: "b" }), made],
    { reasoning_content: "ab" },
  ],
  ["reasoning", [delta({ reasoning: "a" }), made], { reasoning: "a" }],
  ["inline reasoning", [say("<think>a</think>\n"), made], { content: "<think>a</think>\n" }],
  [
    "a signature in a delta of its own",
    [made, delta({ tool_calls: [{ extra_content: signed }] })],
    { tool_calls: [{ ...bareCall, extra_content: signed }] },
  ],
  ["a signature on the message", [delta({ extra_content: signed }), made], { extra_content: signed }],
  [
    "reasoning_details",
    [
      detail({ text: "a", signature: "" }),
      detail({ text: "b" }),
      detail({ signature: "s" }),
      delta({ reasoning_details: [sealed("1"), sealed("2")] }),
      made,
    ],
    { reasoning_details: [{ type: "reasoning.text", index: 0, text: "ab", signature: "s" }, sealed("1"), sealed("2")] },
  ],
])("sends %s back to the same model, and to no other", async (_, chunks, fields) => {
  server.serve({ body: stream(...chunks, stop), seed: 2 });
  const reply = await (await connect({ baseUrl: server.url }))();
  expect(reply.text).toBe("");
  const messages = [hello, JSON.parse(JSON.stringify({ role: "assistant", ...reply }))];
  const turn = async (options, model) => (await written(options, { messages, model })).json.messages.at(-1);
  const bare = { role: "assistant", content: null, tool_calls: [bareCall] };
  expect(await turn(local, "m")).toEqual({ ...bare, ...fields });
  expect(await turn(local, "other")).toEqual(bare);
  expect(await turn({ baseUrl: "http://box" }, "m")).toEqual(bare);
  expect(await turn({ ...local, echoReasoning: false }, "m")).toEqual(bare);
});
