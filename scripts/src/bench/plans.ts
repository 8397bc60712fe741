// How soon plans finish, through the real host and file ledger. The model is scripted, and takes 200 ms a request.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { configFile, ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
import { type ScriptedReply, type ScriptedRequest, startScriptedModel } from "@docket-agent/core/testing";
import { bundledPlugins } from "@docket-agent/deployment-base";

const latencyMs = 200;
const capacity = 20;
const goals = { speedUp: 3, overCriticalPath: 1.1 };

/** A step needs only earlier ones. Its worker writes its file `writes` times, one request each, and then reports. */
interface Node {
  readonly after: readonly number[];
  readonly writes: number;
}

function randomGraph(size: number, seed: number): Node[] {
  let state = seed * 7919;
  const below = (limit: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
  return Array.from({ length: size }, (_, index) => ({
    after: [...new Set(Array.from({ length: index === 0 ? 0 : below(3) }, () => 1 + below(index)))],
    writes: below(3),
  }));
}

/** In requests: the planner, then each step's work and check. The last check begins once every other has ended. */
function criticalPath(graph: readonly Node[]): number {
  const ends: number[] = [];
  for (const { after, writes } of graph)
    ends.push(Math.max(0, ...after.map((step) => ends[step - 1] ?? 0)) + writes + 2);
  const [last = 0, beforeLast = 0] = ends.sort((a, b) => b - a);
  return 1 + Math.max(last, beforeLast + 1);
}

function replyTo({ model, messages, turn }: ScriptedRequest, graph: readonly Node[]): ScriptedReply {
  if (model === "reviewer") return '{"verdict":"completed","reason":"The record shows it."}';
  if (model === "planner") {
    const asGraph = messages[0]?.content?.includes('"after"');
    const steps = graph.map(({ after }, index) => {
      const step = { task: `Write part ${index + 1}.`, tier: "simple", reason: "Mechanical.", evidence: "It exists." };
      return asGraph ? { ...step, after, writes: [`part-${index + 1}`] } : step;
    });
    return JSON.stringify({ steps });
  }
  const step = Number(/# Your step \((\d+)/.exec(messages[1]?.content ?? "")?.[1]);
  if (turn >= (graph[step - 1]?.writes ?? 0)) return "Written.\nSTEP-STATUS: complete";
  return { calls: [{ name: "write_file", input: { path: `part-${step}`, content: `Draft ${turn}.` } }] };
}

let current: readonly Node[] = [];
const server = await startScriptedModel((request) => sleep(latencyMs, replyTo(request, current)));
const root = mkdtempSync(join(tmpdir(), "docket-bench-"));
const options = { home: join(root, "home"), env: {}, plugins: bundledPlugins(), logLevel: "silent" } as const;
const config = {
  providers: { mock: { type: "openai", baseUrl: server.url } },
  roles: { dispatcher: "mock/planner", simple: "mock/worker", reviewer: "mock/reviewer" },
  dispatcher: { capacity },
};
mkdirSync(options.home, { mode: 0o700 });
writeFileSync(configFile(options.home), JSON.stringify(config));
const ledger = await ledgerOf(loadBase(options, true));
await ledger.driver.create(ledger.options);
const host = await openHost({ ...options, mode: "work" });

/** From the submission to the completed task, in milliseconds. */
async function time(strategy: string, graph: readonly Node[]): Promise<number> {
  current = graph;
  const tasks = [{ task: "Write the parts.", strategy, workspace: mkdtempSync(join(root, "workspace-")) }];
  const started = performance.now();
  const [{ id } = { id: "" }] = await host.operator.submit({ tasks });
  await host.operator.attend({ id, waiting: true });
  const { status, reason, filesChanged } = await host.operator.wait({ id, waitMs: 60_000 });
  const ms = performance.now() - started;
  if (status !== "completed") throw new Error(`The task is ${status}: ${reason?.message}`);
  if (filesChanged.length !== graph.filter(({ writes }) => writes > 0).length) throw new Error("A write is missing.");
  return ms;
}

function report(name: string, figures: string, met: boolean): void {
  console.log(`${name.padEnd(38)}${figures}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

try {
  // The first task loads the provider and the tools.
  await time("parallel", [{ after: [], writes: 1 }]);
  for (const writes of [0, 1]) {
    const six = Array.from({ length: 6 }, () => ({ after: [], writes }));
    const [sequential, parallel] = [await time("sequential", six), await time("parallel", six)];
    const ratio = sequential / parallel;
    const figures = `sequential ${sequential.toFixed(0)} ms, parallel ${parallel.toFixed(0)} ms: ${ratio.toFixed(2)}x`;
    report(`6 independent steps, ${writes} writes each`, figures, ratio >= goals.speedUp);
  }
  for (const [index, size] of [4, 6, 8, 10, 12, 14, 16, 18, 20, 20].entries()) {
    const graph = randomGraph(size, index + 1);
    const [ms, idealMs] = [await time("parallel", graph), criticalPath(graph) * latencyMs];
    const figures = `critical path ${idealMs} ms, took ${ms.toFixed(0)} ms: ${(ms / idealMs).toFixed(3)}x`;
    report(`Random graph of ${size} steps, seed ${index + 1}`, figures, ms / idealMs <= goals.overCriticalPath);
  }
} finally {
  await host.stop("abort");
  await Promise.all([host.close(), server.close()]);
  rmSync(root, { recursive: true });
}
