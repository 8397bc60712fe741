import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { TaskDetail } from "@docket-agent/core";

type Counts = Record<"queued" | "running", number>;
type Reading = NodeJS.MemoryUsage & { cpuMs: number };
type Served = Record<"url" | "token" | "home" | "workspace", string> & { child: ChildProcess };

/** A running `docket serve` as its HTTP clients see it, and what its process costs. */
export function clientOf({ url, token, home, workspace, child }: Served) {
  async function probe(collect: boolean): Promise<Reading> {
    child.send(collect);
    return (await once(child, "message"))[0];
  }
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
    url,
    home,
    request,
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
    cpuMs: async () => (await probe(false)).cpuMs,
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
