// How soon plans finish under a real `docket serve`. The model is scripted, and takes 200 ms a request.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { TaskDetail } from "@docket-agent/core";
import type { ScriptedReply, ScriptedRequest } from "@docket-agent/core/testing";
import { timed } from "./figures.js";
import { type ServedHost, whileServing } from "./home.js";
import { passes, reports, withScriptedHome } from "./scripted-home.js";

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
  if (model === "reviewer") return passes;
  if (model === "planner") {
    const asGraph = messages[0]?.content?.includes('"after"');
    const steps = graph.map(({ after }, index) => {
      const step = { task: `Write part ${index + 1}.`, tier: "simple", reason: "Mechanical.", evidence: "It exists." };
      return asGraph ? { ...step, after, writes: [`part-${index + 1}`] } : step;
    });
    return JSON.stringify({ steps });
  }
  const step = Number(/# Your step \((\d+)/.exec(messages[1]?.content ?? "")?.[1]);
  if (turn >= (graph[step - 1]?.writes ?? 0)) return reports;
  return { calls: [{ name: "write_file", input: { path: `part-${step}`, content: `Draft ${turn}.` } }] };
}

let current: readonly Node[] = [];

function report(name: string, figures: string, met: boolean): void {
  console.log(`${name.padEnd(38)}${figures}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

async function measure(root: string, host: ServedHost): Promise<void> {
  /** From the submission to the completed task, in milliseconds. */
  const time = (strategy: string, graph: readonly Node[]) =>
    timed(async () => {
      current = graph;
      const [task] = await host.submit(1, { strategy, workspace: mkdtempSync(join(root, "workspace-")) });
      const { status, reason, filesChanged } = await host.get<TaskDetail>(`v1/tasks/${task?.id}/wait?waitMs=60000`);
      if (status !== "completed") throw new Error(`The task is ${status}: ${reason?.message}`);
      if (filesChanged.length !== graph.filter(({ writes }) => writes > 0).length)
        throw new Error(`The changed files are not those that the plan wrote: ${filesChanged.join(", ")}`);
    });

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
}

await withScriptedHome(
  (request) => sleep(latencyMs, replyTo(request, current)),
  { config: { dispatcher: { capacity } } },
  (home) => whileServing(home, (host) => measure(home.root, host)),
);
