// Every body in these tests is made up, after the servers' documentation and source. None is a recording.

import { startReplayServer } from "@docket-agent/core/testing";
import { afterAll, expect } from "vitest";
import { connect, key } from "./wire.ts";

export const server = await startReplayServer();
afterAll(server.close);

export const ask = await connect({ baseUrl: server.url, apiKey: key });

export const delta = (fields, finish_reason = null) => ({
  model: "served",
  choices: [{ delta: fields, finish_reason }],
});
export const say = (content) => delta({ content });
export const call = (index, id, name, written, more = {}) =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: written }, ...more }] });
export const stop = delta({}, "stop");
export const frames = (...chunks) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
export const stream = (...chunks) => `${frames(...chunks)}data: [DONE]\n\n`;

/** Serves the reply whole, a byte at a time and in seeded pieces. Each way takes one request and ends alike. */
export async function outcomeOf(canned) {
  const outcomes = [];
  for (const seed of [0, 1, 3, 9]) {
    server.serve({ seed, ...(typeof canned === "string" ? { body: canned } : canned) });
    outcomes.push(await ask().catch((error) => ({ ...error, message: error.message })));
    expect(server.received).toHaveLength(1);
  }
  const shapes = outcomes.map((outcome) => JSON.stringify(outcome).replace(/call_[\da-f]{12}/g, "invented"));
  expect(new Set(shapes)).toEqual(new Set([shapes[0]]));
  return outcomes[0];
}
