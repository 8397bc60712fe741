// Every reply in these tests is made up, after the services' documentation. None is a recording.
import { loadPlugin, startReplayServer } from "@docket-agent/core/testing";
import { afterAll } from "vitest";
import plugin from "../src/index.ts";

export const server = await startReplayServer();
afterAll(server.close);

export const key = "ts-made-up-0123456789";

export const brief = {
  task: "Fix the parser.",
  clarifications: ["Keep the API."],
  outcomes: ["The tests pass.", "The docs say so."],
  checks: [],
  step: { number: 1, of: 2, task: "Fix the bug.", evidence: "The edit is saved.", outcomes: ["The tests pass."] },
  final: false,
};

export const evidence = {
  report: "Done.",
  calls: [{ step: 1, tool: "write_file", arguments: '{"path":"a"}', outcome: "succeeded", output: "ok" }],
  callsLeftOut: 0,
  passedSteps: [],
  findings: [],
};

export const chose = (choice, probabilities) => ({
  type: "choice",
  choice,
  probabilities: probabilities && { completed: 0, incomplete: 0, blocked: 0, unknown: 0, ...probabilities },
});
export const noul = (value) => ({ type: "noul", noul: value });

/** A reply that passes the step, with some answers or other fields replaced. */
export function reply(answers = {}, fields = {}) {
  const passing = { verdict: chose("completed", { completed: 1 }), evidence: noul(0.99), outcome_1: noul(0.99) };
  const usage = { input_tokens: 1000, output_tokens: 70 };
  return { body: JSON.stringify({ model: "jev-1.14.0", answers: { ...passing, ...answers }, usage, ...fields }) };
}

export const load = (config) =>
  loadPlugin(plugin, { config: { baseUrl: server.url, apiKey: key, ...config }, secrets: { key } });

export async function judged(canned, { config = {}, signal = new AbortController().signal, ...given } = {}) {
  const { judges, close } = await load(config);
  server.serve({ seed: 3, ...canned });
  return judges[0].judge({ ...brief, ...given.brief }, { ...evidence, ...given.evidence }, { signal }).finally(close);
}
