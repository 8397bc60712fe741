import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Arena } from "./arena.js";
import { median } from "./figures.js";

const bin = fileURLToPath(new URL("bin/docket.js", import.meta.resolve("@docket-agent/deployment-base/package.json")));

/** A home for the real command, whose models are the arena's mock. */
export function commandHome({ root, url }: Arena, config: object = {}) {
  const home = join(mkdtempSync(join(root, "node-")), "home");
  mkdirSync(home);
  const providers = { mock: { type: "openai", baseUrl: url } };
  const plugins = { "gateway-http": { port: 0 } };
  const roles = { dispatcher: "mock/planner", simple: "mock/worker", reviewer: "mock/reviewer" };
  writeFileSync(
    join(home, "docket.yaml"),
    JSON.stringify({ providers, roles, plugins, log: { level: "warn" }, ...config }),
  );
  const env = { PATH: process.env.PATH, DOCKET_HOME: home };
  const node = (...args: string[]) =>
    execFileSync(process.execPath, args, { env, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 });
  return {
    node,
    docket: (...args: string[]) => node(bin, ...args),
    /** Resolves, once it serves, to the function that stops it. */
    async serve() {
      const child = spawn(process.execPath, [bin, "serve"], { env, stdio: ["ignore", "ignore", "pipe"] });
      const exited = once(child, "exit");
      await new Promise((resolve, reject) => {
        let said = "";
        child.stderr.on("data", (text) => {
          said += text;
          if (said.includes("Serving")) resolve(undefined);
        });
        void exited.then(() => reject(new Error(said)));
      });
      return () => child.kill() && exited;
    },
  };
}

/** How long the quick commands take beside a running host, each as a multiple of a bare Node's start. */
export async function commandTimes(arena: Arena, rounds: number): Promise<Record<"--help" | "list" | "show", number>> {
  const { node, docket, serve } = commandHome(arena, { dispatcher: { strategy: "sequential" } });
  docket("ledger", "create");
  const stop = await serve();
  try {
    const { id } = JSON.parse(docket("run", "Read the notes.", "--workspace", arena.workspace, "--json"));
    const commands = [() => node("-e", "0"), () => docket("--help"), () => docket("list"), () => docket("show", id)];
    const timed = (command: () => unknown) => {
      const started = performance.now();
      command();
      return performance.now() - started;
    };
    const all = Array.from({ length: rounds }, () => commands.map(timed));
    const ratio = (column: number) => median(all.map((row) => (row[column] ?? 0) / (row[0] ?? 0)));
    return { "--help": ratio(1), list: ratio(2), show: ratio(3) };
  } finally {
    await stop();
  }
}
