import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { TaskDetail } from "@docket-agent/core";
import { configFile, ledgerOf, loadBase } from "@docket-agent/core/host";
import { bundledPlugins } from "@docket-agent/deployment-base";

type Counts = Record<"queued" | "running", number>;
type Reading = NodeJS.MemoryUsage & { cpuMs: number };

const bin = new URL("bin/docket.js", import.meta.resolve("@docket-agent/deployment-base/package.json"));
const token = randomUUID();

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

function clientOf(url: string, home: string, workspace: string, probe: (collect: boolean) => Promise<Reading>) {
  async function request(path: string, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(url + path, { ...init, headers: { authorization: `Bearer ${token}` } });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response;
  }
  const get = async <Value>(path: string) => (await request(path)).json() as Promise<Value>;
  const post = async (path: string, body: object) =>
    (await request(path, { method: "POST", body: JSON.stringify(body) })).json();
  const counts = async () => (await get<{ counts: Counts }>("v1/overview")).counts;
  const submit = (length: number, more = {}) =>
    post("v1/batches", { tasks: Array(length).fill({ task: "Read the notes.", workspace, ...more }) }) as Promise<
      TaskDetail[]
    >;
  return {
    home,
    get,
    post,
    counts,
    submit,
    async fillQueue(depth: number) {
      for (let { queued } = await counts(); queued < depth; { queued } = await counts()) {
        await submit(Math.min(1000, depth - queued + 50));
      }
    },
    async until(isMet: (counts: Counts) => boolean) {
      while (!isMet(await counts())) await sleep(50);
    },
    async metric(name: string) {
      const lines = (await (await request("metrics")).text()).split("\n");
      return Number(lines.find((line) => line.startsWith(`${name} `))?.slice(name.length) ?? 0);
    },
    async memory() {
      const { heapUsed, external, rss } = await probe(true);
      return { heapMb: (heapUsed + external) / 2 ** 20, residentMb: rss / 2 ** 20 };
    },
    async cpuShare(ms: number) {
      const stream = await request("v1/stream");
      const [before, start] = [await probe(false), performance.now()];
      await sleep(ms);
      const share = ((await probe(false)).cpuMs - before.cpuMs) / (performance.now() - start);
      await stream.body?.cancel();
      return share;
    },
  };
}

export type ServedHost = ReturnType<typeof clientOf>;

/** The real `docket serve` in a fresh home, running the standard task against the scripted model. */
export async function withServedHost(capacity: number, use: (host: ServedHost) => Promise<void>): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), "docket-bench-"));
  const [home, workspace] = [join(root, "home"), join(root, "workspace")];
  for (const folder of [home, workspace]) mkdirSync(folder);
  writeFileSync(join(workspace, "notes.txt"), "All is well.\n");
  const mock = fork(new URL("mock.js", import.meta.url));
  const [baseUrl] = await once(mock, "message");
  const config = {
    providers: { mock: { type: "openai", baseUrl } },
    roles: { dispatcher: "mock/planner", simple: "mock/worker", reviewer: "mock/reviewer" },
    dispatcher: { strategy: "sequential", capacity },
    plugins: { "gateway-http": { port: 0, token } },
  };
  writeFileSync(configFile(home), JSON.stringify(config));
  const { driver, options } = await ledgerOf(loadBase({ home, env: {}, plugins: bundledPlugins() }, true));
  await driver.create(options);

  const execArgv = ["--expose-gc", "--import", import.meta.resolve("./host-probe.js")];
  const host = fork(bin, ["--home", home, "serve"], { execArgv, stdio: ["ignore", "ignore", "pipe", "ipc"] });
  const exited = once(host, "exit");
  const probe = async (collect: boolean) => {
    host.send(collect);
    return (await once(host, "message"))[0];
  };
  try {
    await use(clientOf(await addressIn(host.stderr as Readable), home, workspace, probe));
  } finally {
    host.kill("SIGKILL");
    mock.kill();
    await exited;
    rmSync(root, { recursive: true });
  }
}
