import { expect, test } from "vitest";
import { call, delta, frames, outcomeOf, say, server, stop, stream } from "./made-up.ts";
import { connect, sendWithin } from "./wire.ts";

const text = "Zoë 世界 🙂";
const plain = stream(say("Zoë "), say("世界 🙂"), stop);
const whole = (message, more = {}) => JSON.stringify({ model: "served", choices: [{ message, ...more }] });

test.each([
  ["an ordinary stream", plain],
  ["CRLF line ends", plain.replaceAll("\n", "\r\n")],
  ["a byte order mark and blank lines first", `\uFEFF\n\n${plain}`],
  ["comments and pings", `: keep-alive\n\nevent: ping\ndata: hi\n\n${plain}`],
  ["no space after the colon", plain.replaceAll("data: ", "data:")],
  ["no [DONE] and no last blank line", frames(say(text), stop).trimEnd()],
  ["empty choices first", stream({ model: "", choices: [] }, say(text), stop)],
  ["a finish reason twice, then null", stream(say(text), stop, stop, delta({ content: "" }))],
  ["an unknown finish reason", stream(say(text), delta({}, "eos_token"))],
  ["a null error and odd usage", stream({ ...say(text), error: null, usage: { prompt_tokens: "?" } }, stop)],
  [
    "content in parts",
    stream(
      say([
        { type: "thinking", thinking: [] },
        { type: "text", text },
      ]),
      stop,
    ),
  ],
  ["plain JSON, padded, in place of a stream", `\n\n\n${whole({ content: text })}`],
  ["JSON labelled as a stream", { body: whole({ content: text }), headers: { "content-type": "text/event-stream" } }],
  ["a reset after the finish reason", { body: frames(say(text), stop), fault: "reset" }],
  ["think tags", stream(say("\n<thi"), say("nk>hm</th"), say(`ink>\n\n${text}`), stop)],
  ["only a closing think tag", stream(say(`hm\n</think>\n\n${text}`), stop)],
])("reads the answer from %s", async (_, canned) => {
  expect(await outcomeOf(canned)).toMatchObject({ text, calls: [], finish: "stop", servedBy: "served" });
});

test.each(["Strip <think>x</think> first.", "Close it with </think> again.", "Use:\n```\n</think>\n```"])(
  "leaves tags that an answer mentions: %j",
  async (answer) => expect((await outcomeOf(stream(say(answer), stop))).text).toBe(answer),
);

test("keeps a finished answer when the server never closes the stream, and no other", async () => {
  const ask = await connect({ baseUrl: server.url }, sendWithin(200));
  server.serve({ body: plain, fault: "silence" });
  expect((await ask()).text).toBe(text);
  server.serve({ body: frames(say(text)), fault: "silence" });
  await expect(ask()).rejects.toMatchObject({ code: "call_timeout" });
});

const [a, b] = ['{"p":"a"}', '{"p":"b"}'];
const none = undefined;
const entry = (written) => ({ index: 0, id: "", function: { name: "f", arguments: written } });

test.each([
  [
    "interleaved fragments",
    [call(0, "x", "f", ""), call(1, "y", "f", '{"p"'), call(0, none, none, a), call(1, none, none, ':"b"}')],
  ],
  ["indexes from 1", [call(1, "x", "f", a), call(2, "y", "f", b)]],
  ["no indexes", [call(none, "x", "f", '{"p"'), call(none, none, none, ':"a"}'), call(none, "y", "f", b)]],
  ["no indexes, interleaved by id", [call(none, "x", "f", ""), call(none, "y", "f", b), call(none, "x", none, a)]],
  ["index 0 for every call", [call(0, "x", "f", a), call(0, "y", "f", b)]],
  ["neither ids nor indexes", [call(none, "", "f", a), call(none, "", "f", b)]],
  ["one id for every call", [call(0, "x", "f", a), call(1, "x", "f", b)]],
  [
    "the id and name in every fragment",
    [call(0, "x", "f", '{"p"'), call(0, "x", "f", ':"a"}'), call(0, "x", "f", ""), call(1, "y", "f", b)],
  ],
  ["a new id for every fragment", [call(0, "x", "f", '{"p"'), call(0, "z", "", ':"a"}'), call(1, "y", "f", b)]],
  ["arguments as objects", [call(0, "x", "f", { p: "a" }), call(1, "y", "f", { p: "b" })]],
  ["plain JSON with empty ids", whole({ content: null, tool_calls: [entry(a), entry(b)] })],
])("finds both calls in %s", async (_, given) => {
  const { calls, finish } = await outcomeOf(typeof given === "string" ? given : stream(...given, stop));
  expect(calls.map((each) => each.name + each.arguments)).toEqual([`f${a}`, `f${b}`]);
  expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(2);
  expect(finish).toBe("stop");
});

test("reads empty arguments as {}, and passes broken ones on as written", async () => {
  const { calls } = await outcomeOf(stream(call(0, "x", "f", ""), call(1, "y", "f", '{"p":'), stop));
  expect(calls.map((each) => each.arguments)).toEqual(["{}", '{"p":']);
});

test.each([
  ["length", [delta({}, "length")]],
  ["length", [delta({}, "MAX_TOKENS")]],
  ["length", [delta({}, "length"), delta({}, "tool_calls")]],
  ["refused", [delta({}, "content_filter")]],
  ["refused", [delta({}, "content_filter: RECITATION")]],
  ["refused", [delta({ refusal: "No." }), stop]],
])("gives no calls when the finish is %s", async (finish, ending) => {
  expect(await outcomeOf(stream(call(0, "x", "f", a), ...ending))).toMatchObject({ finish, calls: [] });
});

test("gives no answer when the cap falls inside inline reasoning", async () => {
  const reply = await outcomeOf(stream(say("<think>STEP-STATUS: complete"), delta({}, "length")));
  expect(reply).toMatchObject({ text: "", finish: "length" });
});

const counts = { prompt_tokens: 10, completion_tokens: 5 };
const base = { inputTokens: 10, outputTokens: 5 };

test.each([
  [null, undefined],
  [
    { ...counts, prompt_tokens_details: { cached_tokens: 8 } },
    { ...base, cachedTokens: 8 },
  ],
  [
    { ...counts, prompt_cache_hit_tokens: 4 },
    { ...base, cachedTokens: 4 },
  ],
  [
    { ...counts, total_tokens: 40 },
    { ...base, outputTokens: 30 },
  ],
  [
    { ...counts, cost: 0 },
    { ...base, costUsd: 0 },
  ],
  [{ ...counts, cost: { total: 1 } }, base],
  [
    { ...counts, cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } },
    { ...base, costUsd: 5.25 },
  ],
])("reads the usage %j", async (usage, expected) => {
  expect((await outcomeOf(stream(say("x"), stop, { choices: [], usage }, delta({})))).usage).toEqual(expected);
});
