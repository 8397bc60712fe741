import { execFile, execFileSync, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { type Arena, openArena } from "./arena.js";
import { clientOf } from "./served-host.js";

export const bin = fileURLToPath(
  new URL("bin/docket.js", import.meta.resolve("@docket-agent/deployment-base/package.json")),
);
export const stores = ["file", "postgres"] as const;
export type Store = (typeof stores)[number];

/** Sections of docket.yaml. Each replaces the default one, but `roles` and `plugins` add to it. */
type Config = { roles?: object; plugins?: object; [section: string]: unknown };

const tiers = { simple: "mock/worker", medium: "mock/worker", high: "mock/worker" };

/** Reads the address from what the host prints, and discards its log from then on. */
function addressIn(stderr: Readable): Promise<string> {
  return new Promise((resolve, reject) => {
    let said = "";
    const read = (chunk: Buffer) => {
      said += chunk;
      const url = /API: (\S+)v1,/.exec(said)?.[1];
      if (!url) return;
      stderr.off("data", read).resume();
      resolve(url);
    };
    stderr.on("data", read).on("end", () => reject(new Error(`The host did not start: ${said}`)));
  });
}

/** A home for the real command, with no ledger yet. Its models are `planner`, `worker` and `reviewer` at `url`. */
export function commandHome({ root, url, workspace }: Pick<Arena, "root" | "url" | "workspace">, config: Config = {}) {
  const home = join(mkdtempSync(join(root, "node-")), "home");
  mkdirSync(home);
  const token = randomUUID();
  const whole = {
    providers: { mock: { type: "openai", baseUrl: url } },
    ...config,
    roles: { dispatcher: "mock/planner", ...tiers, reviewer: "mock/reviewer", ...config.roles },
    plugins: { "gateway-http": { port: 0, token }, ...config.plugins },
  };
  writeFileSync(join(home, "docket.yaml"), JSON.stringify(whole));
  const env = { PATH: process.env.PATH, DOCKET_HOME: home };
  const options = { env, cwd: workspace, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const node = (...args: string[]) => execFileSync(process.execPath, args, { ...options, stdio: "pipe" });
  return {
    root,
    home,
    workspace,
    env,
    node,
    /** Gives standard output, and throws unless the exit code is 0. It blocks this process meanwhile. */
    docket: (...args: string[]) => node(bin, ...args),
    /** The same without blocking, as a model server in this process needs. */
    command: async (...args: string[]) => (await promisify(execFile)(process.execPath, [bin, ...args], options)).stdout,
    /** Starts `docket serve`, and resolves once it serves. */
    async serve() {
      const execArgv = ["--expose-gc", "--import", import.meta.resolve("./host-probe.js")];
      const child = fork(bin, ["serve"], { env, execArgv, stdio: ["ignore", "ignore", "pipe", "ipc"] });
      const exited = once(child, "exit");
      const url = await addressIn(child.stderr as Readable);
      return {
        ...clientOf({ url, token, home, workspace, child }),
        async stop(signal: NodeJS.Signals = "SIGTERM") {
          child.kill(signal);
          await exited;
        },
      };
    },
  };
}
export type Home = ReturnType<typeof commandHome>;
export type ServedHost = Awaited<ReturnType<Home["serve"]>>;

export interface HomeOptions {
  readonly store?: Store;
  /** A model server. By default it is mock.ts, which plays the standard task. */
  readonly url?: string;
  readonly config?: Config;
}

/** A fresh home with an empty ledger. All of it is removed afterwards. */
export async function withHome<Value>({ store, url, config }: HomeOptions, use: (home: Home) => Promise<Value>) {
  const arena = await openArena();
  try {
    const ledger = store === "postgres" ? { store, url: (await arena.newDatabase()).url } : { store };
    const home = commandHome({ ...arena, url: url ?? arena.url }, { ledger, ...config });
    home.docket("ledger", "create");
    return await use(home);
  } finally {
    await arena.close();
  }
}

export async function whileServing<Value>(home: Home, use: (host: ServedHost) => Promise<Value>): Promise<Value> {
  const host = await home.serve();
  return use(host).finally(host.stop);
}
