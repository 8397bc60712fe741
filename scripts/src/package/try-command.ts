import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Script, startScriptedModel } from "@docket-agent/core/testing";
import { passes } from "../bench/scripted-home.js";
import { run } from "../repo/programs.js";

export const writesHello: Script = ({ body, turn }) => {
  if (JSON.stringify(body.response_format ?? "").includes('"verdict"')) return passes;
  if (turn === 0) return { calls: [{ name: "write_file", input: { path: "hello.txt", content: "hello\n" } }] };
  return "Wrote hello.txt.\nSTEP-STATUS: complete";
};

/** The browser's code is bundled apart from the rest, so it could be left out of a tarball that otherwise works. */
async function tryDashboard(bin: string, env: { DOCKET_HOME: string }): Promise<void> {
  const serving = spawn(bin, ["serve"], { env: { ...process.env, ...env }, timeout: 120_000 });
  const ended = once(serving, "close");
  try {
    let url: string | undefined;
    for await (const line of createInterface(serving.stderr)) {
      url = /^Dashboard: (\S+)/.exec(line)?.[1];
      if (url) break;
    }
    assert.ok(url, "docket serve did not print the dashboard's address");
    const token = readFileSync(join(env.DOCKET_HOME, "secrets/gateway-token"), "utf8").trim();
    const asset = async (name: string) => {
      const response = await fetch(`${url}assets/${name}`, { headers: { authorization: `Bearer ${token}` } });
      assert.equal(response.status, 200, `The dashboard's ${name} is missing`);
      return response.text();
    };
    const parts = (await asset("main.mjs")).match(/(?<=import\(.\.\/)[\w-]+\.mjs/g) ?? [];
    assert.ok(parts.length > 0, "The dashboard names none of its parts");
    await Promise.all([...parts, "sign-in.mjs", "base.css"].map(asset));
  } finally {
    serving.kill();
    await ended;
  }
}

/** Uses an installed `docket` as a new operator would, in `folder`, on a scripted model. */
export async function tryCommand(bin: string, folder: string, version: string): Promise<void> {
  const workspace = join(folder, "project");
  mkdirSync(workspace, { recursive: true });
  const env = { DOCKET_HOME: join(folder, "home"), TMPDIR: folder, no_proxy: "*" };
  const docket = (...args: string[]) => run(workspace, [bin, ...args], { env, timeoutMs: 120_000 });

  assert.ok((await docket("--version")).includes(version), `docket --version does not say ${version}`);
  assert.equal(JSON.parse(await docket("demo", "--json")).status, "completed");

  const model = await startScriptedModel(writesHello);
  try {
    await docket("init", "--base-url", model.url, "--model", "scripted");
    const task = JSON.parse(await docket("run", "Write hello.txt", "--check", "grep -q hello hello.txt", "--json"));
    assert.equal(task.status, "completed");
    assert.equal(readFileSync(join(workspace, "hello.txt"), "utf8"), "hello\n");
    assert.equal(JSON.parse(await docket("show", task.id, "--json")).status, "completed");
    await tryDashboard(bin, env);
  } finally {
    await model.close();
  }
}
