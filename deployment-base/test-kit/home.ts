import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { manualClock, startScriptedModel } from "@docket-agent/core/testing";
import { distribution, ledgerOf, loadBase, openHost } from "@docket-agent/deployment-base";
import { onTestFinished } from "vitest";
import { drive, merged } from "./drive.js";
import { makeFolders, write } from "./files.js";
import { type Cast, cast } from "./script.js";

export { eventually } from "./drive.js";
export { temporaryFolder, write, writePlugin } from "./files.js";

export const bin = fileURLToPath(new URL("../bin/docket.js", import.meta.url));

/** Starts the real command, through the command line `under` if there is one. `ended` gives its exit code and output. */
export function startDocket(args, { cwd, env = {}, under = [] }) {
  const [program, ...argv] = [...under, process.execPath, bin, ...args];
  const child = spawn(program, argv, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdio: "pipe",
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
  child.stdin.end();
  const ended = once(child, "close").then(([code, signal]) => ({
    code,
    signal,
    ...output,
    json: args.includes("--json") && output.stdout ? JSON.parse(output.stdout) : undefined,
  }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return { child, output, ended };
}

/**
 * A real home with a real ledger, a workspace beside it, and a scripted model server. `config` is merged over the
 * usual one, and an undefined value takes a key out.
 */
export async function makeHome(parts: Cast = {}, { config = {}, env = {}, under = [] } = {}) {
  const folders = makeFolders();
  const { root, home, workspace } = folders;
  const model = await startScriptedModel(cast(parts));
  onTestFinished(() => model.close());

  const usual = {
    providers: { local: { type: "openai", baseUrl: model.url } },
    roles: {
      dispatcher: "local/planner",
      simple: "local/small",
      medium: "local/mid",
      high: "local/large",
      reviewer: "local/reviewer",
    },
    dispatcher: { retryDelay: "1ms" },
  };
  const configure = (more) => write(join(home, "docket.yaml"), JSON.stringify(merged(usual, more), null, 2));
  const options = {
    home,
    env: { PATH: process.env.PATH, ...env },
    plugins: distribution.plugins(),
    logLevel: "silent" as const,
  };
  const configuredLedger = () => ledgerOf(loadBase(options, true));
  configure({});
  const ledger = await configuredLedger();
  await ledger.driver.create(ledger.options);
  configure(config);

  const start = (...args) =>
    startDocket(args, { cwd: workspace, env: { DOCKET_HOME: home, HOME: root, ...env }, under });

  const openWith = async (more) =>
    drive(await openHost({ ...options, mode: "work", importing: distribution.importing, ...more }), workspace);

  /** Opens the host in this process, with the plugins in `folders` beside the bundled ones. */
  const open = (...folders) => openWith({ plugins: [...options.plugins, ...folders] });

  /** With the time of a fixture's last event. The orders that its tasks allow change once an approval expires. */
  const openAsWritten = (tasks) =>
    openWith({ clock: manualClock(Math.max(...tasks.flatMap(({ logs }) => logs.map(({ at }) => at)))) });

  return {
    ...folders,
    model,
    configure,
    configuredLedger,
    open,
    openAsWritten,
    start,
    docket: (...args) => start(...args).ended,
    /** The models that were asked, in order. */
    asked: () => model.requests.map((request) => request.model),
    requestsTo: (name) => model.requests.filter((request) => request.model === name),
  };
}
