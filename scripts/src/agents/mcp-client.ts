// `npm run test:agents:mcp`: real OpenCode, as an MCP client, delegates the example to Docket and reads the receipt.
// Both its model and Docket's are scripts on loopback. The agent, the protocol, the sandbox and the checks are real.

import assert from "node:assert/strict";
import type { TaskDetail } from "@docket-agent/core";
import { type Script, type ScriptedRequest, startScriptedModel } from "@docket-agent/core/testing";
import { passes } from "../bench/scripted-home.js";
import { scratchFolder } from "../repo/command.js";
import { attempt, run } from "../repo/programs.js";
import { exampleIn, fixed } from "./example.js";
import { agentProgram, agents } from "./install.js";
import { isolate } from "./isolate.js";
import { openCodeSettings } from "./scripted-models.js";

const opencode = await agentProgram("opencode");
isolate();

const worker: Script = ({ body, turn }) => {
  if (JSON.stringify(body.response_format ?? "").includes('"verdict"')) return passes;
  const calls = [
    { name: "read_file", input: { path: "slugify.js" } },
    { name: "write_file", input: { path: "slugify.js", content: fixed } },
  ].slice(turn, turn + 1);
  return calls.length > 0 ? { calls } : "Fixed slugify.js.\nSTEP-STATUS: complete";
};

const resultsIn = ({ messages }: ScriptedRequest) =>
  messages.filter(({ role }) => role === "tool").map(({ content }) => `${content}`);

/** It knows of Docket only what OpenCode passes on, and ends by repeating that. */
const client: Script = (request) => {
  if (!request.body.tools) return "A title";
  const call = (name: string, input: object) => ({ calls: [{ name: `docket_${name}`, input }] });
  const results = resultsIn(request);
  const [first, last = ""] = [results[0], results.at(-1)];
  if (first === undefined) return call("submit", { task: "Fix the failing test." });
  const id = /`(\w{12})`/.exec(first)?.[1];
  if (last.includes("still at work")) return call("wait", { id });
  return last.includes("### Receipt") ? call("diff", { id }) : results.slice(-2).join("\n");
};

const { workspace, docket } = exampleIn(scratchFolder("mcp-client"));
const [docketModel, agentModel] = await Promise.all([startScriptedModel(worker), startScriptedModel(client)]);
try {
  assert.equal((await attempt(workspace, ["npm", "test"])).ok, false);
  await run(workspace, [...docket, "init", "--base-url", docketModel.url, "--model", "scripted"]);
  const mcp = { docket: { type: "local", command: [...docket, "mcp", "--check", "npm test"] } };
  const [, config] = openCodeSettings(agentModel.url, "scripted", { mcp });
  const env = { OPENCODE_CONFIG_CONTENT: config, OPENCODE_DISABLE_MODELS_FETCH: "1", PWD: workspace };
  const said = await run(workspace, [opencode, "run", "Have Docket fix the test."], { env, timeoutMs: 300_000 });
  console.log(said);

  const id = /Docket task `(\w{12})` is \*\*completed\*\*/.exec(said)?.[1];
  assert.ok(id, "OpenCode did not read of a completed task.");
  assert.match(said, /### Receipt.*`npm test`.*\+\+\+ b\/slugify\.js/s);
  const task: TaskDetail = JSON.parse(await run(workspace, [...docket, "show", id, "--json"]));
  assert.deepEqual([task.status, task.origin, task.checks], ["completed", "mcp:main", ["npm test"]]);
  await run(workspace, ["npm", "test"]);
  console.log(`\nok    OpenCode ${agents.opencode.version} delegated task ${id}, and read its receipt and its diff.`);
} finally {
  await Promise.all([docketModel.close(), agentModel.close()]);
}
