// The calls of the standard task as a peer makes them: plain undici, short prompts, no streaming, no agent wrapper.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { request } from "undici";

const tools = [
  {
    type: "function",
    function: { name: "read_file", parameters: { type: "object", properties: { path: { type: "string" } } } },
  },
];

export function standardCalls({ url, workspace }) {
  async function chat(payload) {
    const { statusCode, body } = await request(`${url}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(payload),
    });
    if (statusCode !== 200) throw new Error(`HTTP ${statusCode}`);
    return (await body.json()).choices[0].message;
  }
  const ask = async (model, content) =>
    JSON.parse((await chat({ model, messages: [{ role: "user", content }] })).content);
  return {
    plan: async (task) => (await ask("planner", task)).steps,
    work: (messages) => chat({ model: "worker", tools, messages }),
    tool({ tool_calls: [call] }) {
      const content = readFileSync(join(workspace, JSON.parse(call.function.arguments).path), "utf8");
      return { role: "tool", tool_call_id: call.id, content };
    },
    async review(step, messages) {
      const { verdict } = await ask("reviewer", JSON.stringify({ step, messages }));
      if (verdict !== "completed") throw new Error(`The verdict is ${verdict}.`);
    },
  };
}
