// A model server for the standard task, run as a process of its own: mock.js [LATENCY_MS]. It is scripted: no model.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const step = (number: number) => ({
  task: `Read the notes for part ${number}.`,
  tier: "simple",
  reason: "A read-only check.",
  evidence: "The notes were read.",
});
const readNotes = {
  id: "call_1",
  type: "function",
  function: { name: "read_file", arguments: '{"path":"notes.txt"}' },
};

function forms(message: { content?: string; tool_calls?: object[] }) {
  const head = { id: "mock", model: "mock" };
  const finish_reason = message.tool_calls ? "tool_calls" : "stop";
  const usage = { prompt_tokens: 100, completion_tokens: 20 };
  const delta = {
    role: "assistant",
    ...message,
    tool_calls: message.tool_calls?.map((call) => ({ index: 0, ...call })),
  };
  const frames = [
    { choices: [{ index: 0, delta }] },
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    { choices: [], usage },
  ];
  const whole = { ...head, choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }], usage };
  return {
    whole: Buffer.from(JSON.stringify(whole)),
    stream: Buffer.from(
      `${frames.map((frame) => `data: ${JSON.stringify({ ...head, ...frame })}\n\n`).join("")}data: [DONE]\n\n`,
    ),
  };
}

const replies = {
  plan: forms({ content: JSON.stringify({ steps: [1, 2, 3].map(step) }) }),
  call: forms({ tool_calls: [readNotes] }),
  report: forms({ content: "The notes say that all is well.\nSTEP-STATUS: complete" }),
  verdict: forms({ content: '{"verdict":"completed","reason":"The record shows the read."}' }),
};

function replyTo(body: Buffer) {
  if (body.includes('"model":"worker"')) return body.includes('"role":"tool"') ? replies.report : replies.call;
  return body.includes('"model":"planner"') ? replies.plan : replies.verdict;
}

const latencyMs = Number(process.argv[2] ?? 0);
let calls = 0;
const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const chunks: Buffer[] = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const body = Buffer.concat(chunks);
    const streamed = body.includes('"stream":true');
    const reply = replyTo(body)[streamed ? "stream" : "whole"];
    calls++;
    const type = streamed ? "text/event-stream" : "application/json";
    const send = () => response.writeHead(200, { "content-type": type, "content-length": reply.length }).end(reply);
    if (latencyMs > 0) setTimeout(send, latencyMs);
    else send();
  });
});
server.listen(0, "127.0.0.1", () => process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));

// Any message asks how many calls there have been since the last.
process.on("message", () => {
  process.send?.(calls);
  calls = 0;
});
process.on("disconnect", () => process.exit());
