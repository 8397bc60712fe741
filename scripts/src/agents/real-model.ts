// `npm run test:agents:real-model`: real OpenCode works on the example under Docket, on a real small model.
// It fails only if Docket's verdict disagrees with the test, or if the agent made no call.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { cache, modelFile, program } from "../real-model/download.js";
import { smollm3 } from "../real-model/models.js";
import { ollama } from "../real-model/servers.js";
import { scratchFolder } from "../repo/command.js";
import { attempt } from "../repo/programs.js";
import { agentProgram } from "./install.js";
import { isolate } from "./isolate.js";
import { projectFor } from "./project.js";
import { openCodeSettings } from "./scripted-models.js";

const [opencode] = [await agentProgram("opencode"), await program("ollama", "ollama"), await modelFile(smollm3)];
isolate({ XDG_CACHE_HOME: dirname(dirname(cache)), THREADS: process.env.THREADS });
process.env.PATH += `:${dirname(opencode as string)}`;

const url = await ollama(scratchFolder("agent-model"), Number(process.env.THREADS) || undefined);
// OpenCode's own prompt and tools are larger than the model's window.
const build = {
  prompt: "You fix code by calling tools. First read slugify.js, then change it.",
  permission: { "*": "deny", read: "ask", edit: "ask" },
};
const project = await projectFor(
  "opencode",
  url,
  openCodeSettings(url, smollm3.name, { agent: { build, title: { disable: true } } }),
);
const workingTime = process.argv[2] ?? "20m";
project.edit((config) => `${config}\njudges: [checks]\nbudgets: { task: { workingTime: ${workingTime} } }\n`);

const { output } = await project.run();
console.log(output);
const [{ status }, { ok }] = [await project.shown(), await attempt(project.workspace, ["npm", "test"])];
console.log(`\nThe task is ${status}, and the test ${ok ? "passes" : "fails"}.`);
assert.match(output, /agent claims:/, "The agent made no call.");
assert.ok(ok || status !== "completed");
process.exit();
