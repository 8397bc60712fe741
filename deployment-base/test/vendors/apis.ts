// How each API writes a reply. Every one is made up, after the API's documentation.
import { hash } from "node:crypto";

const frames = (all) => all.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");
const events = (all) => all.map((each) => `event: ${each.type}\ndata: ${JSON.stringify(each)}\n\n`).join("");
const withoutCacheMarks = (key, value) => (key === "cache_control" ? undefined : value);

/** Stands for a signature over the system text, the tools and the first `count` messages. */
export const signatureOver = ({ system, tools, messages }, count = messages.length) =>
  hash("sha256", JSON.stringify([system, tools, messages.slice(0, count)], withoutCacheMarks));

/** `extras` gives what a vendor adds to a turn and to its call. */
export const chat = (extras = (_body) => ({})) => ({
  route: "chat/completions",
  write(body, { text, call }, tokens) {
    const { onCall, ...onTurn } = extras(body);
    const tool_calls = call && [
      { index: 0, id: call.id, type: "function", function: { name: call.name, arguments: call.json }, ...onCall },
    ];
    const usage = { prompt_tokens: tokens, completion_tokens: 10 };
    const delta = { role: "assistant", content: text, tool_calls, ...onTurn };
    const end = { choices: [{ delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage };
    return `${frames([{ choices: [{ delta }] }, end])}data: [DONE]\n\n`;
  },
});

export const messages = {
  route: "messages",
  write(body, { text, call }, tokens) {
    const thought = [
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: "Hm." },
      { type: "signature_delta", signature: signatureOver(body) },
    ];
    const used = call && [
      { type: "tool_use", id: call.id, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: call.json },
    ];
    const blocks = [
      thought,
      [
        { type: "text", text: "" },
        { type: "text_delta", text },
      ],
      ...(used ? [used] : []),
    ];
    return events([
      { type: "message_start", message: { id: "msg_1", model: body.model, usage: { input_tokens: tokens } } },
      ...blocks.flatMap(([content_block, ...deltas], index) => [
        { type: "content_block_start", index, content_block },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 10 } },
      { type: "message_stop" },
    ]);
  },
};

export const responses = {
  route: "responses",
  write(body, { text, call }, tokens) {
    const turn = signatureOver({ messages: body.input }).slice(0, 8);
    const sealed = body.include?.includes("reasoning.encrypted_content") ? `sealed ${turn}` : undefined;
    const items = [
      { type: "reasoning", id: `rs_${turn}`, encrypted_content: sealed },
      { type: "message", id: `msg_${turn}` },
      call && { type: "function_call", id: `fc_${turn}`, call_id: call.id, name: call.name, arguments: call.json },
    ].filter(Boolean);
    return events([
      { type: "response.created", response: { id: "resp_1", created_at: 1, model: body.model } },
      ...items.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        ...(item.type === "message" ? [{ type: "response.output_text.delta", item_id: item.id, delta: text }] : []),
        { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
      ]),
      { type: "response.completed", response: { usage: { input_tokens: tokens, output_tokens: 10 } } },
    ]);
  },
};
