import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TaskDetail } from "@docket-agent/core";
import type { Script } from "@docket-agent/core/testing";
import { timed } from "../../figures.js";
import { type Home, type ServedHost, stores, whileServing } from "../../home.js";
import { passes, reports, withScriptedHome } from "../../scripted-home.js";
import type { Feature } from "../feature.js";

const step = { task: "Read the notes.", tier: "simple", reason: "A read-only check.", evidence: "They were read." };

const script: Script = ({ model, messages, turn }) => {
  if (model === "reviewer") return passes;
  if (model === "worker") return turn > 0 ? reports : { calls: [{ name: "read_file", input: { path: "notes.txt" } }] };
  return JSON.stringify({
    steps: [messages[0]?.content?.includes('"after"') ? { ...step, after: [], writes: [] } : step],
  });
};

function assertDone({ status, steps }: TaskDetail, length: number): void {
  assert.deepEqual([status, steps.length], ["completed", length]);
}

async function measure(home: Home, host: ServedHost, length: number): Promise<Record<string, number>> {
  const settled = (id: string) => host.get<TaskDetail>(`v1/tasks/${id}/wait?waitMs=120000`);

  /** A planner gives 20 steps at most, so the plan is an operator's edit. It is timed from its approval. */
  async function plan(strategy: string, after: (number: number) => number[]): Promise<number> {
    const [{ id } = { id: "" }] = await host.submit(1, { strategy, approve: "plan" });
    await settled(id);
    const steps = Array.from({ length }, (_, index) => ({
      ...step,
      after: after(index + 1),
      writes: [`part-${index}`],
    }));
    await host.post(`v1/tasks/${id}/plan`, { steps });
    const [approval] = (await settled(id)).approvals;
    return timed(async () => {
      await host.post(`v1/approvals/${approval?.id}/approve`, {});
      assertDone(await settled(id), length);
    });
  }

  function runbook(each: object): Promise<number> {
    const file = join(home.root, "runbook.json");
    writeFileSync(
      file,
      JSON.stringify({ task: "Follow the runbook.", tier: "simple", steps: Array(length).fill(each) }),
    );
    return timed(async () => assertDone(JSON.parse(await home.command("run", "--file", file, "--json")), length));
  }

  const earlier = (number: number) => Array.from({ length: number - 1 }, (_, index) => index + 1);
  // The first task loads the provider and the tools.
  await plan("parallel", () => []);
  return {
    "sequential, HTTP": await plan("sequential", (number) => earlier(number).slice(-1)),
    "parallel, side by side, HTTP": await plan("parallel", () => []),
    "parallel, each after all before it, HTTP": await plan("parallel", earlier),
    "runbook of briefs, run": await runbook({ task: step.task }),
    "runbook of commands, run": await runbook({ command: "cat notes.txt", check: "test -s notes.txt" }),
  };
}

export const features: Feature[] = stores.map((store) => ({
  unit: `steps of one task, ${store} store`,
  usual: 10,
  measure: (length) =>
    withScriptedHome(script, { store, config: { dispatcher: { capacity: 20 } } }, (home) =>
      whileServing(home, (host) => measure(home, host, length)),
    ),
}));
