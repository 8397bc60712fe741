// Every body here is made up, after the API's documentation.
import { expect, test } from "vitest";
import { server } from "./made-up.ts";
import { connect, key, readFile } from "./wire.ts";

const events = (...all) => all.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join("");
const created = { type: "response.created", response: { id: "resp_1", created_at: 1, model: "served" } };
const usage = {
  input_tokens: 90,
  output_tokens: 9,
  input_tokens_details: { cached_tokens: 20, cache_write_tokens: 60 },
};
const item = {
  type: "function_call",
  id: "fc_1",
  call_id: "c1",
  name: "read_file",
  arguments: "{}",
  status: "completed",
};
const called = ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index: 0, item }));

async function ask(served, options = {}) {
  server.serve({ seed: 3, ...served });
  const send = await connect({ baseUrl: server.url, api: "responses", apiKey: key, ...options });
  return send({ model: "gpt-6-luna", tools: [readFile] }).catch((error) => error);
}

test.each([
  [{ body: events(created, ...called, { type: "response.completed", response: { usage } }) }, {}],
  [{ body: JSON.stringify({ ...created.response, output: [item], usage }) }, { stream: false }],
])("reads a call and the cache counts", async (served, options) => {
  expect(await ask(served, options)).toMatchObject({
    calls: [{ id: "c1", name: "read_file", arguments: "{}" }],
    servedBy: "served",
    usage: { inputTokens: 90, outputTokens: 9, cachedTokens: 20, cacheWriteTokens: 60 },
  });
});

const cutOff = {
  type: "response.incomplete",
  response: { incomplete_details: { reason: "max_output_tokens" }, usage },
};
const failed = (code) => ({
  type: "response.failed",
  sequence_number: 1,
  response: { error: { code, message: "No." } },
});
const refusal = (status, error) => ({ status, body: JSON.stringify({ error }) });

test.each([
  ["the output cap", { body: events(created, ...called, cutOff) }, { finish: "length", calls: [] }],
  ["a stream that ends early", { body: events(created, ...called) }, { code: "http_network", transient: true }],
  ["a failed response", { body: events(created, failed("server_error")) }, { code: "http_status", transient: true }],
  [
    "an overflow in the stream",
    { body: events(created, failed("context_length_exceeded")) },
    { code: "context_exceeded" },
  ],
  [
    "an error event",
    { body: events(created, { type: "error", sequence_number: 1, code: "insufficient_quota", message: "No." }) },
    { code: "http_status", transient: false },
  ],
  ["a wrong key", refusal(401, { message: `Wrong key ${key}` }), { message: expect.not.stringContaining(key) }],
  ["a server without the API", { status: 404, body: "Not found" }, { message: expect.stringContaining("api: chat") }],
])("reads %s", async (_, served, expected) => expect(await ask(served)).toMatchObject(expected));
