// A host that is always on, as `docket serve` with the gateway: always-on.js [--queued N] [--tasks N]
// The model is scripted. Latency is as a client in another process sees it.
import { parseArgs } from "node:util";
import type { TaskDetail } from "@docket-agent/core";
import { connect } from "@docket-agent/deployment-base";
import { median } from "./figures.js";
import { type ServedHost, whileServing, withHome } from "./home.js";

const number = (value: number) => ({ type: "string", default: String(value) }) as const;
const { values } = parseArgs({ options: { queued: number(10_000), tasks: number(100_000), idle: number(15) } });
const config = { dispatcher: { strategy: "sequential", capacity: 64 } };
const samples = 300;
const missed: string[] = [];

function report(what: string, figure: string, isMet = true): void {
  console.log(`${what.padEnd(44)} ${figure}${isMet ? "" : "  MISSED"}`);
  if (!isMet) missed.push(what);
}

async function timed(what: string, call: (index: number) => Promise<unknown>, host: ServedHost): Promise<void> {
  const times: number[] = [];
  for (let index = 0; index < samples; index++) {
    await host.fillQueue(Number(values.queued));
    const start = performance.now();
    await call(index);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const [p50 = 0, p99 = 0] = [0.5, 0.99].map((share) => times[Math.ceil(samples * share) - 1]);
  report(what, `p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms`, p99 < 100);
}

async function underLoad(host: ServedHost): Promise<void> {
  const asking = await host.submit(2 * samples, { approve: "plan" });
  const approvals: string[] = [];
  for (const { id } of asking) {
    approvals.push((await host.get<TaskDetail>(`v1/tasks/${id}/wait?waitMs=60000`)).approvals[0]?.id ?? "none");
  }
  const socket = await connect(host.home);
  if (!socket) throw new Error("The host does not answer on its socket.");
  await host.fillQueue(Number(values.queued));
  const before = await host.metric('docket_tasks_ended_total{status="completed"}');
  const start = performance.now();
  await timed("list, HTTP", () => host.get("v1/tasks"), host);
  await timed("list, the command's socket", () => socket.operator.list({}), host);
  await timed("approve, HTTP", () => host.post(`v1/approvals/${approvals.pop()}/approve`, {}), host);
  await timed("approve, the command's socket", () => socket.operator.approve({ id: approvals.pop() ?? "" }), host);
  await timed("overview, HTTP", () => host.get("v1/overview"), host);
  await timed("metrics, HTTP", () => host.metric("docket_queue_depth"), host);
  const completed = (await host.metric('docket_tasks_ended_total{status="completed"}')) - before;
  const { queued, running } = await host.counts();
  const rate = Math.round((completed * 1000) / (performance.now() - start));
  report("meanwhile", `${queued} queued, ${running} running, ${rate} tasks/s`, completed > 0);
}

async function overHistory(host: ServedHost): Promise<void> {
  const [total, marks, batch] = [Number(values.tasks), 10, 500];
  const heap: number[] = [];
  for (let mark = 1, submitted = 0; mark <= marks; mark++) {
    for (; submitted < (total * mark) / marks; submitted += batch) {
      await host.until(({ queued }) => queued < batch);
      await host.submit(batch, { strategy: "direct", tier: "simple" });
    }
    await host.until(({ queued, running }) => queued + running === 0);
    const { heapMb, residentMb } = await host.memory();
    heap.push(heapMb);
    report(`memory after ${submitted} tasks`, `${heapMb.toFixed(1)} MB live, ${residentMb.toFixed(0)} MB resident`);
  }
  const completed = await host.metric('docket_tasks_ended_total{status="completed"}');
  if (completed < total) throw new Error(`Only ${completed} of ${total} tasks completed.`);
  // The ledger's tail fills and empties between checkpoints, so the troughs are what can be compared.
  const ratio = Math.min(...heap.slice(-4)) / Math.min(...heap.slice(0, 4));
  report("live memory, last four marks over first four", `${ratio.toFixed(2)}x`, ratio < 1.25);

  // Some time after work ends V8 shrinks its heap, once. The median leaves that out.
  const shares: number[] = [];
  while (shares.length < 3) shares.push(await host.cpuShare(Number(values.idle) * 1000));
  const [share, what] = [median(shares), `idle with a stream open, median of 3 x ${values.idle} s`];
  report(what, `${(share * 100).toFixed(2)}% of a core`, share < 0.01);
}

if (Number(values.queued) > 0) await withHome({ config }, (home) => whileServing(home, underLoad));
if (Number(values.tasks) > 0) await withHome({ config }, (home) => whileServing(home, overHistory));
process.exitCode = missed.length > 0 ? 1 : 0;
