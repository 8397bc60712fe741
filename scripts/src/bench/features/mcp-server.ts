// A made-up MCP server over stdio, whose tools echo their text: mcp-server.js TOOLS
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" }, times: { type: "integer" } } };
const tools = Array.from({ length: Number(process.argv[2]) }, (_, number) => {
  return { name: `echoText${number}`, description: "Gives its text back.", inputSchema };
});

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = (result: object) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
  if (method === "initialize") {
    const serverInfo = { name: "echo", version: "1" };
    answer({ protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo });
  } else if (method === "tools/list") answer({ tools });
  else if (method === "tools/call") {
    answer({ content: [{ type: "text", text: params.arguments.text.repeat(params.arguments.times) }] });
  }
}
