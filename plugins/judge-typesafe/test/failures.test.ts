import { startReplayServer } from "@docket-agent/core/testing";
import { expect, test } from "vitest";
import { chose, judged, key, noul, reply, server } from "./made-up.ts";

const json = (status, body) => ({ status, body: JSON.stringify(body) });
const huge = { body: `${key} `.repeat(60_000), seed: 0 };
const relayed = 'HTTP 400: {"detail":{"error_type":"max_tokens_exceeded"}}';

test.each([
  ["no answer", { fault: "silence" }, "judge_timeout", undefined, true, /no whole reply in 0.3 s/],
  ["headers and then silence", { body: "", fault: "silence" }, "judge_timeout", 200, true, /no whole reply/],
  ["a whole body that never ends", { ...reply(), fault: "silence" }, "judge_timeout", 200, true, /no whole reply/],
  ["a reset", { fault: "reset" }, "judge_http", undefined, true, /No reply from/],
  ["a reset in the body", { body: '{"answers":', fault: "reset" }, "judge_http", 200, true, /broke off/],
  ["400", json(400, { detail: "Too many options" }), "judge_http", 400, false, /Too many options/],
  [
    "400 for length",
    json(400, { detail: { error_type: "max_tokens_exceeded" } }),
    "judge_http",
    400,
    false,
    /maxInputBytes/,
  ],
  [
    "400 relayed",
    json(400, { error: { code: 400, message: relayed }, user_id: "user_1" }),
    "judge_http",
    400,
    false,
    /maxInputBytes/,
  ],
  ["400 of an unknown shape", json(400, { odd: 1, user_id: "user_1" }), "judge_http", 400, false, /odd/],
  ["401", json(401, { detail: { message: `Bad key ${key}` } }), "judge_http", 401, false, /Bad key.*apiKey/],
  [
    "422",
    json(422, { detail: [{ loc: ["body", "state"], msg: "Needed" }] }),
    "judge_http",
    422,
    false,
    /body.state: Needed/,
  ],
  ["429", json(429, { error: "Slow down" }), "judge_http", 429, true, /Slow down/],
  ["500 with a passing body", { ...reply(), status: 500 }, "judge_http", 500, true, /HTTP 500/],
  ["502 with HTML", { status: 502, body: "<h1>Bad Gateway</h1>" }, "judge_http", 502, true, /502: Bad Gateway/],
  ["a redirect", { status: 307, headers: { location: "/elsewhere" } }, "judge_http", 307, false, /baseUrl/],
  [
    "an error in a 200",
    json(200, { error: { code: 402, message: "No credit" } }),
    "judge_http",
    402,
    false,
    /No credit/,
  ],
  ["an error beside answers", reply({}, { error: { message: "Upstream" } }), "judge_http", 200, true, /Upstream/],
  ["a detail in a 200", json(200, { detail: "Overloaded" }), "judge_http", 200, true, /Overloaded/],
  ["an oversized error", { ...huge, status: 503 }, "judge_http", 503, true, /HTTP 503/],
  ["HTML", { body: `<p>Sign in, ${key}</p>` }, "judge_malformed", 200, false, /not JSON/],
  ["an empty body", { body: "" }, "judge_malformed", 200, false, /empty/],
  ["null", { body: "null" }, "judge_malformed", 200, false, /expected object/],
  ["a wrong answer type", reply({ verdict: noul(1) }), "judge_malformed", 200, false, /answers.verdict.type/],
  ["a missing answer", reply({ outcome_1: undefined }), "judge_malformed", 200, false, /answers.outcome_1: missing/],
  [
    "an option not offered",
    reply({ verdict: chose("done", { done: 1 }) }),
    "judge_malformed",
    200,
    false,
    /not an option/,
  ],
  ["no probabilities", reply({ verdict: chose("completed") }), "judge_malformed", 200, false, /probabilities/],
  ["a probability above 1", reply({ evidence: noul(99) }), "judge_malformed", 200, false, /answers.evidence.noul/],
  [
    "a probability as text",
    reply({ verdict: chose("completed", { completed: "1" }) }),
    "judge_malformed",
    200,
    false,
    /completed/,
  ],
  ["an oversized body", huge, "judge_malformed", 200, false, /past the limit/],
])("files %s", async (_, canned, code, status, transient, says) => {
  const config = code === "judge_timeout" ? { timeout: "300ms" } : {};
  const error = await judged(canned, { config }).catch((thrown) => thrown);
  expect([error.code, error.status, error.transient ?? false]).toEqual([code, status, transient]);
  expect(error.message).toMatch(says);
  if (status) expect(error.message).toContain(`HTTP ${status}`);
  expect(error.stack).not.toMatch(/ts-made|user_1/);
  expect(server.received).toHaveLength(1);
});

test("files a refused connection", async () => {
  const gone = await startReplayServer();
  gone.close();
  await expect(judged({}, { config: { baseUrl: gone.url } })).rejects.toMatchObject({
    code: "judge_http",
    transient: true,
  });
});

test("passes Retry-After on", async () => {
  await expect(judged({ status: 429, headers: { "retry-after": "3" } })).rejects.toMatchObject({ retryAfterMs: 3000 });
});

test("stops when it is cancelled, and does not call that a failure of the service", async () => {
  const stopped = judged({ fault: "silence" }, { signal: AbortSignal.timeout(50) });
  await expect(stopped).rejects.toMatchObject({ code: "call_aborted" });
});
