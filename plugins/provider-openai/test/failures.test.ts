import { expect, test } from "vitest";
import { call, delta, frames, outcomeOf, say, stop, stream } from "./made-up.ts";
import { key } from "./wire.ts";

const json = (status, body, headers = {}) => ({ status, body: JSON.stringify(body), headers });
const error = (status, fields, headers = {}) => json(status, { error: fields }, headers);
const begun = frames(say("Half"));

test.each([
  ["a rate limit", error(429, { message: "Slow down" }), 429, true, "HTTP 429: Slow down"],
  ["a spent quota", error(429, { message: "Pay up", code: "insufficient_quota" }), 429, false, "Pay up"],
  ["an empty balance", error(402, { message: "No balance" }), 402, false, "No balance"],
  ["a rate limit on tokens", error(429, { message: "Input too long for this minute" }), 429, true, "minute"],
  ["an error as text", json(400, { error: "No model loaded" }), 400, false, "HTTP 400: No model loaded"],
  ["an error in a list", json(503, [{ error: { code: 503, message: "Busy" } }]), 503, true, "HTTP 503: Busy"],
  ["a cause in metadata", error(502, { message: "Failed", metadata: { raw: "down" } }), 502, true, "Failed: down"],
  ["a framed error", { status: 400, body: frames({ error: { message: "Bad" } }) }, 400, false, "HTTP 400: Bad"],
  ["a proxy's page", { status: 502, body: "<style>p{}</style><h1>Bad Gateway</h1>" }, 502, true, "502: Bad Gateway"],
  ["a wrong path", { status: 404, body: "404 page not found" }, 404, false, "baseUrl"],
  ["a redirect", { status: 308, headers: { location: "/elsewhere" } }, 308, false, "Redirects are not followed"],
  [
    "the wrong cap field",
    error(400, { message: "Use 'max_completion_tokens' instead." }),
    400,
    false,
    "maxTokensField",
  ],
  [
    "an error frame after a finish",
    stream(delta({}, "length"), { error: { code: 502, message: "Lost" } }),
    502,
    true,
    "Lost",
  ],
  [
    "an error frame, then silence",
    { body: frames({ error: { message: "Lost" } }), fault: "silence" },
    200,
    true,
    "Lost",
  ],
  ["a bad request in a frame", frames({ error: { type: "invalid_request_error", message: "No" } }), 200, false, "No"],
  ["an error line", `${begun}error: {"code":500,"message":"Slot died"}\n\n`, 500, true, "Slot died"],
  ["an error event", `${begun}event: error\ndata: {"message":"Crashed"}\n\n`, 200, true, "Crashed"],
  ["an error in a JSON 200", error(200, { code: 429, message: "Later" }), 429, true, "Later"],
  [
    "an error in a choice",
    json(200, { choices: [{ message: {}, error: { code: 403, message: "No" } }] }),
    403,
    false,
    "No",
  ],
  ["the finish reason error", stream(say("Half"), delta({}, "error")), 200, true, '"error"'],
  ["a server out of room", stream(delta({}, "insufficient_system_resource")), 200, true, "insufficient_system"],
  ["a call that the server lost", stream(delta({}, "MALFORMED_FUNCTION_CALL")), 200, true, "MALFORMED"],
])("reports %s", async (_, canned, status, transient, says) => {
  const message = expect.stringContaining(says);
  expect(await outcomeOf(canned)).toMatchObject({ code: "http_status", status, transient, message });
});

test("passes Retry-After on", async () => {
  expect((await outcomeOf(error(429, { message: "x" }, { "retry-after": "7" }))).retryAfterMs).toBe(7000);
});

test.each([
  ["OpenAI", error(400, { message: "Too much", code: "context_length_exceeded" })],
  ["OpenRouter", error(400, { message: "Too much", metadata: { error_type: "context_length_exceeded" } })],
  ["vLLM", json(400, { object: "error", message: "The maximum context length is 8 tokens", code: 400 })],
  ["llama.cpp", error(500, { message: "Too much", type: "exceed_context_size_error", code: 500 })],
  ["Ollama", error(400, { message: "prompt too long" })],
  ["a stream", frames({ error: { code: 400, message: "the request exceeds the available context size" } })],
])("recognises an overflow from %s", async (_, canned) => {
  const failure = await outcomeOf(canned);
  expect(failure.code).toBe("context_exceeded");
  expect(failure.transient).toBeUndefined();
});

test.each([
  ["between frames", begun],
  ["inside a frame", `${begun}data: {"choices":[{"del`],
  ["with [DONE] and no finish reason", stream(call(0, "x", "f", "{}"))],
  ["by a reset", { body: begun, fault: "reset" }],
  ["before any frame", ": keep-alive\n\n"],
  ["before any byte", ""],
])("treats a stream that ends %s as cut", async (_, canned) => {
  expect(await outcomeOf(canned)).toMatchObject({ code: "http_network", transient: true });
});

test.each([
  ["a web page", "<!doctype html><title>Sign in</title>", "check baseUrl"],
  ["another API's JSON", '{"models":[]}', "check baseUrl"],
  ["a frame that is not JSON", `${begun}data: {oops\n\n${frames(stop)}`, "not JSON"],
  ["a field of the wrong type", stream(say(7), stop), "choices.0.delta.content"],
  ["a call with no name", stream(call(0, "x", "", "{}"), stop), "no name"],
])("refuses %s", async (_, canned, says) => {
  expect(await outcomeOf(canned)).toMatchObject({ code: "reply_malformed", message: expect.stringContaining(says) });
});

test.each([
  error(401, { message: `Wrong key ${key}` }),
  error(401, { message: `${"x ".repeat(292)}${key}` }),
  error(401, { message: "Wrong key sk-made-********cdef" }),
  json(400, { unknown: "shape", user_id: "user_2abc" }),
  error(400, { message: "Relayed", metadata: { raw: '{"user_id":"user_2abc"}' } }),
  { body: frames({ error: { message: key } }) },
  { body: `<p>${key}</p>` },
  { body: '{"user_id":"user_2abc","cut' },
])("shows no key or user id: %#", async (canned) => {
  const { message } = await outcomeOf(canned);
  expect(message).toMatch(/\[(hidden|docket)/);
  expect(message).not.toMatch(/sk-made|user_2abc/);
});
