import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { TaskDetail } from "@docket-agent/core";
import { scratchFolder } from "../repo/command.js";
import { attempt, run } from "../repo/programs.js";
import { writeFiles } from "../repo/workspace.js";
import { exampleIn } from "./example.js";

/** Codex sets up no helper programs in a home under /tmp. */
const scratch = scratchFolder("agent", "/var/tmp");
const task = ["run", "Fix the failing test.", "--check", "npm test"];

/** The example, and a home made from the agent's preset, with only its hosts changed to that of the model at `url`. */
export async function projectFor(agent: string, url: string, [name, text]: readonly [string, string]) {
  const root = mkdtempSync(join(scratch, "project-"));
  const { workspace, docket: program } = exampleIn(root);
  const docket = (...args: string[]) => attempt(workspace, [...program, ...args], { timeoutMs: 3_600_000 });
  writeFiles(homedir(), { [name]: text });
  await run(workspace, [...program, "init", "--agent", agent]);
  const file = join(root, "home/docket.yaml");
  const edit = (change: (config: string) => string) => writeFileSync(file, change(readFileSync(file, "utf8")));
  edit((config) => config.replace(/network: .*/, `network: ["${new URL(url).host}"]`));
  return {
    root,
    workspace,
    docket,
    edit,
    run: () => docket(...task),
    start() {
      const host = spawn(process.execPath, [...program.slice(1), ...task], { cwd: workspace, stdio: "ignore" });
      process.once("exit", () => host.kill("SIGKILL"));
      return host;
    },
    async shown(): Promise<TaskDetail> {
      const tasks = JSON.parse((await docket("list", "--json")).stdout);
      return JSON.parse((await docket("show", tasks[0].id, "--json")).stdout);
    },
  };
}
export type Project = Awaited<ReturnType<typeof projectFor>>;
