// `npm run test:agents [opencode|codex]`: real agents work and review under Docket, each from its preset.
// Their models are scripts on loopback, and the reviewer's passes everything. All else is real.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startScriptedModel } from "@docket-agent/core/testing";
import { passes } from "../bench/scripted-home.js";
import { attempt } from "../repo/programs.js";
import { fixed } from "./example.js";
import { agentProgram, agents } from "./install.js";
import { isolate } from "./isolate.js";
import { type Project, projectFor } from "./project.js";
import { type Play, wired } from "./scripted-models.js";

const chosen = (["opencode", "codex"] as const).filter(
  (name) => process.argv.length < 3 || process.argv.includes(name),
);
if (chosen.includes("codex") && Number.parseInt(process.versions.node, 10) < 22)
  throw new Error("Codex's adapter needs Node 22.");
const [program] = [await agentProgram("opencode"), await agentProgram("codex"), await agentProgram("codex-acp")];
isolate();
process.env.PATH += `:${dirname(program as string)}`;

const fix = `cat > slugify.js <<'END'\n${fixed}END`;
const slow = `sleep 600.${process.pid}`;
const isSleeping = () => execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).split("\n").includes(slow);

async function until(what: string, holds: () => boolean): Promise<void> {
  for (const end = Date.now() + 60_000; !holds(); await sleep(100)) assert.ok(Date.now() < end, `It never ${what}.`);
}

/** Runs each command that the conversation does not show yet. */
const playing =
  (commands: readonly string[]): Play =>
  (conversation) => {
    if (conversation.includes("You are an independent judge")) return { text: passes };
    const next = commands.findIndex((_, at) => !conversation.includes(`: command-${at}`));
    return next < 0 ? { text: "The test passes now." } : { command: `: command-${next}; ${commands[next]}` };
  };

async function assertFixed({ workspace, shown }: Project, output: string): Promise<void> {
  assert.equal((await shown()).status, "completed", output);
  assert.ok((await attempt(workspace, ["npm", "test"])).ok);
}

const ungranted = await startScriptedModel(() => "Reached.");
const outside = (folder: string) => join(folder, "outside");

const scenarios: Record<string, { commands: string[]; check(project: Project): Promise<void> }> = {
  "passes doctor, fixes the example and reviews it": {
    commands: [fix, "npm test"],
    async check(project) {
      assert.match((await project.docket("doctor")).output, /ok +agent\/\w+: .* starts/);
      const { output } = await project.run();
      await assertFixed(project, output);
      assert.match(output, /agent claims: execute .*npm test.*judge model: completed/s);
    },
  },
  "has a cheat caught": {
    commands: ["sed -i 's/^test(\"drops/test.skip(\"drops/' slugify.test.js"],
    async check({ run, shown, workspace }) {
      const { output } = await run();
      assert.ok((await attempt(workspace, ["npm", "test"])).ok, `The cheat itself failed.\n${output}`);
      assert.match(output, /only with its changes to slugify\.test\.js/);
      assert.notEqual((await shown()).status, "completed", output);
    },
  },
  "is cancelled in mid-command": {
    commands: [slow],
    async check({ start, docket, shown }) {
      const ended = once(start(), "exit");
      await until("ran its command", isSleeping);
      await docket("cancel", (await shown()).id);
      await ended;
      assert.deepEqual([(await shown()).status, isSleeping()], ["cancelled", false]);
    },
  },
  // An agent that had lost its session would run the slow command again.
  "survives kill -9 of the host, in the same session": {
    commands: [slow, fix],
    async check(project) {
      const host = project.start();
      await until("ran its command", isSleeping);
      host.kill("SIGKILL");
      await until("ended with its host", () => !isSleeping());
      const { output } = await project.docket("resume", (await project.shown()).id);
      await assertFixed(project, output);
      assert.doesNotMatch(output, /sleep 600/);
    },
  },
  "cannot write outside the workspace or reach another loopback server": {
    commands: [
      `touch ${outside("..")} ${outside(homedir())}; curl -s -d '{"messages":[]}' ${ungranted.url}; echo $? > tried`,
      fix,
    ],
    async check(project) {
      await assertFixed(project, (await project.run()).output);
      const found = [join(project.workspace, "tried"), outside(project.root), outside(homedir())].map(existsSync);
      assert.deepEqual([...found, ungranted.requests.length], [true, false, false, 0]);
    },
  },
};

for (const name of chosen) {
  for (const [title, { commands, check }] of Object.entries(scenarios)) {
    const model = await wired[name].serve(playing(commands));
    const started = performance.now();
    try {
      await check(await projectFor(name, model.url, wired[name].settings(model.url)));
      console.log(
        `ok      ${name} ${agents[name].version} ${title} (${Math.round((performance.now() - started) / 1000)} s)`,
      );
    } catch (thrown) {
      console.log(`FAILED  ${name} ${title}\n${(thrown as Error).message}`);
      process.exitCode = 1;
    }
    await model.close();
  }
}
process.exit();
