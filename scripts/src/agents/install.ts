import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { cacheFolder } from "../repo/command.js";
import { npm, run } from "../repo/programs.js";
import { manifestIn } from "../repo/workspace.js";

/** Outside the normal install, since the agents take several hundred megabytes. */
export const agentsFolder = resolve(process.env.DOCKET_AGENTS ?? cacheFolder("agents"));

export const agents = {
  opencode: { name: "opencode-ai", version: "1.19.5" },
  codex: { name: "@openai/codex", version: "0.177.4" },
  pi: { name: "@mariozechner/pi-coding-agent", version: "0.73.1" },
  "codex-acp": { name: "@agentclientprotocol/codex-acp", version: "2.14.1" },
} as const;
export type Agent = keyof typeof agents;

/** The path of an agent's program, which is installed from npm if it is missing. Call it before `isolate`, too. */
export async function agentProgram(agent: Agent): Promise<string> {
  const { name, version } = agents[agent];
  const modules = join(agentsFolder, "node_modules");
  const program = join(modules, ".bin", agent);
  if (existsSync(program) && manifestIn(join(modules, name)).version === version) return program;
  console.error(`Installing ${name} ${version} in ${agentsFolder}.`);
  mkdirSync(agentsFolder, { recursive: true });
  await run(agentsFolder, [...npm, "install", "--prefix", agentsFolder, "--save-exact", `${name}@${version}`]);
  return program;
}
