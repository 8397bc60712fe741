import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { assistant, needsConsent } from "@docket-agent/test-kit/assistant";
import { bin, makeHome } from "@docket-agent/test-kit/home";
import type { Cast } from "@docket-agent/test-kit/script";
import { onTestFinished } from "vitest";

export { assistant, needsConsent };

/** A home whose assistant is the `large` model. Workers run on `mid`. */
export async function makeChatHome(parts: Cast = {}, { config = {}, env = {} } = {}) {
  const plugins = { conversation: { role: "high" } };
  const home = await makeHome({ large: assistant, ...parts }, { config: { plugins, ...config }, env });

  /** The host in this process, and the conversation's calls on it. */
  async function talk(conversation = "main", opened = undefined) {
    const host = opened ?? (await home.open());
    const ask = async (name, input = {}) =>
      (await host.operator.callService({ id: "conversation", name, input: { conversation, ...input } })).result;
    const say = (text, grants = {}, id = randomUUID()) =>
      ask("say", { id, text, grants: { workspace: home.workspace, ...grants } });
    const notices = async () => (await ask("news", { after: 0, attend: [], waitMs: 0 })).notices;
    const tasks = async () => (await host.operator.list({})).tasks;
    return { host, ask, say, notices, tasks };
  }

  /** The real command, with its input left open. */
  function startChat(...args) {
    const child = spawn(process.execPath, [bin, "chat", ...args], {
      cwd: home.workspace,
      env: { PATH: process.env.PATH, DOCKET_HOME: home.home, HOME: home.root, ...env },
    });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    onTestFinished(async () => void (child.kill("SIGKILL") && (await ended)));
    return { child, output, ended };
  }

  function pipe(input, ...args) {
    const { child, ended } = startChat(...args);
    child.stdin.end(input);
    return ended;
  }

  return { ...home, talk, startChat, pipe };
}
