// Every body in these tests is made up, after the API's documentation. None is a recording.
import { loadPlugin, startReplayServer } from "@docket-agent/core/testing";
import { afterAll } from "vitest";
import plugin from "../src/index.ts";

export const server = await startReplayServer();
const { http, close } = await loadPlugin(plugin);
afterAll(close);
afterAll(server.close);

export const key = "sk-ant-made-up-0123456789";
export const hello = { role: "user", text: "hello" };
export const tools = [{ name: "read_file", description: "Reads.", parameters: { type: "object", properties: {} } }];
export const lastBody = () => JSON.parse(server.received.at(-1).body);

/** Gives a function that makes one request of a provider with these options. */
export async function connect({ type: id = "anthropic", home = undefined, timeoutMs = 10_000, ...options } = {}) {
  const type = (await loadPlugin(plugin, { secrets: { key }, ...(home && { home }) })).providers.find(
    (each) => each.id === id,
  );
  const provider = await type.create(type.options.parse({ baseUrl: server.url, apiKey: key, ...options }));
  const plain = { model: "claude-haiku-4-5", system: "Be brief.", messages: [hello], tools: [] };
  return (request = {}) => provider.complete({ ...plain, ...request }, (sent) => http.send({ ...sent, timeoutMs }));
}

export const events = (...all) => all.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join("");

const usage = { input_tokens: 3, cache_creation_input_tokens: 20, cache_read_input_tokens: 100, output_tokens: 1 };
export const start = { type: "message_start", message: { id: "msg_1", model: "served", usage } };

/** Each block is its opening value and then its deltas. */
export const message = (stop_reason, ...blocks) =>
  events(
    start,
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  );

export const says = (text) => [
  { type: "text", text: "" },
  { type: "text_delta", text },
];
export const calls = (id, partial_json) => [
  { type: "tool_use", id, name: "read_file", input: {} },
  { type: "input_json_delta", partial_json },
];
export const thinks = (thinking, signature) => [
  { type: "thinking", thinking: "" },
  { type: "thinking_delta", thinking },
  { type: "signature_delta", signature },
];
