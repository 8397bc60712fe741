import { loadPlugin } from "@docket-agent/core/testing";
import { afterAll } from "vitest";
import plugin from "../src/index.ts";

export const key = "sk-made-up+0123456789.abcdef";

const { providers, http, close } = await loadPlugin(plugin, { secrets: { key } });
afterAll(close);

export const type = providers[0];

export const readFile = {
  name: "read_file",
  description: "Reads a file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

export const sendWithin = (timeoutMs) => (request) => http.send({ ...request, timeoutMs });

/** Gives a function that makes one request of a provider with these options. */
export async function connect(options, send = sendWithin(10_000)) {
  const provider = await type.create(type.options.parse(options));
  const plain = { model: "m", system: "Be brief.", messages: [{ role: "user", text: "hello" }], tools: [] };
  return (request = {}) => provider.complete({ ...plain, ...request }, send);
}
