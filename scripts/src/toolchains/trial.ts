import { mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ScriptedReply, type ScriptedRequest, startScriptedModel } from "@docket-agent/core/testing";
import { bin, commandHome } from "../bench/home.js";
import { passes, reports } from "../bench/scripted-home.js";
import { attempt, run } from "../repo/programs.js";
import { writeFiles } from "../repo/workspace.js";
import type { Project } from "./projects.js";

export interface Way {
  readonly worktree: boolean;
  readonly overlays: boolean;
  readonly strategy?: "ladder";
}

const maxApprovals = 4;
const call = (name: string, input: object): ScriptedReply => ({ calls: [{ name, input }] });

/**
 * A worker that runs the check with no network, adds the dependency, and runs the check again. It knows no host: it
 * asks for those that a result names.
 */
function worker({ check, add }: Project, results: string[]) {
  const writes = Object.entries(add?.files ?? {}).map(([path, content]) => call("write_file", { path, content }));
  const checking = call("shell", { command: check });
  const moves = add ? [checking, ...writes, call("shell", { command: add.command }), checking] : [checking];
  let next = 0;
  return ({ messages }: ScriptedRequest): ScriptedReply => {
    const last = next === 0 ? "" : (messages.at(-1)?.content ?? "");
    results.push(last);
    const hosts = /run the command with network: (\[.*?\])/.exec(last)?.[1];
    if (hosts && add && next === moves.length - 1)
      return call("shell", { command: add.command, network: JSON.parse(hosts) });
    if (next > 0 && !writes.includes(moves[next - 1] ?? "") && !last.endsWith("[exit code 0]"))
      return "It failed.\nSTEP-STATUS: blocked";
    return moves[next++] ?? reports;
  };
}

async function checkOut({ files, install = ":", check, services }: Project, workspace: string) {
  writeFiles(workspace, files);
  const commit =
    "git init -q && git add -A && git -c user.name=Test -c user.email=test@example.invalid commit -qm First";
  await run(workspace, ["bash", "-c", [install, services ? ":" : check, commit].join(" && ")]);
}

/** Throws unless a task on the project completes, and leaves the user's own files as they were. */
export async function tryProject(
  project: Project,
  { worktree, overlays, strategy }: Way,
  userHome: string,
): Promise<string[]> {
  const root = mkdtempSync(join(userHome, "trial-"));
  const workspace = join(root, "project");
  await checkOut(project, workspace);
  const usersFiles = () =>
    run(userHome, ["find", ".", "-name", "trial-*", "-prune", "-o", "-type", "f", "-printf", "%p %s %T@\\n"]);
  const before = await usersFiles();

  const results: string[] = [];
  const work = worker(project, results);
  const model = await startScriptedModel((request) => (request.model === "reviewer" ? passes : work(request)));
  try {
    const { home } = commandHome({ root, url: model.url, workspace }, { plugins: { "sandbox-os": { overlays } } });
    const docket = (...args: string[]) => attempt(workspace, [process.execPath, bin, "--home", home, ...args]);
    const json = async (...args: string[]) => {
      const { stdout, output } = await docket(...args, "--json");
      if (!stdout.includes(`"status"`)) throw new Error(output);
      return JSON.parse(stdout);
    };
    const file = join(root, "task.yaml");
    writeFileSync(
      file,
      JSON.stringify({
        task: "Try it.",
        workspace,
        worktree,
        strategy,
        checks: [project.check],
        services: project.services,
      }),
    );
    await docket("ledger", "create");
    let task = await json("run", "--file", file);
    const approved: string[] = [];
    while (task.status === "waiting" && approved.length < maxApprovals) {
      approved.push(task.approvals[0].why);
      await docket("approve", task.approvals[0].id);
      task = await json("resume", task.id);
    }

    if (task.status !== "completed")
      throw new Error(`The task is ${task.status}: ${task.reason?.message}\n${results.slice(-2).join("\n")}`);
    if (!results.at(-1)?.includes(project.add?.proof ?? ""))
      throw new Error(`The added test did not run:\n${results.at(-1)}`);
    if ((await usersFiles()) !== before) throw new Error("The task changed files in the user's home.");
    if (readdirSync(join(home, "sandbox")).length > 0) throw new Error("The task's sandbox was not removed.");
    // What the attempt installed in its fork must have come with its work.
    if (strategy && !project.services) await run(workspace, ["bash", "-c", project.check]);
    return approved;
  } finally {
    await model.close();
  }
}
