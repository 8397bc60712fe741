import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LedgerStore, StoredEvent } from "@docket-agent/core";
import { type HomeOptions, ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
import { type Script, startScriptedModel } from "@docket-agent/core/testing";
import { bundledPlugins } from "@docket-agent/deployment-base";

/** A finished task as the ledger holds it, with its events grouped into the commits that a host makes. */
export interface Sample {
  readonly id: string;
  readonly summary: string;
  readonly commits: readonly (readonly StoredEvent[])[];
}

const homeOptions = (home: string): HomeOptions => ({ home, env: {}, plugins: bundledPlugins() });

/** Loads the store's plugin now, so that timing the result times the opening alone. */
export async function openerFor(home: string, mode: "read" | "write"): Promise<() => Promise<LedgerStore>> {
  const { driver, options } = await ledgerOf(loadBase(homeOptions(home), true));
  return () => driver.open(options, mode);
}

export async function makeHome(home: string, baseUrl = "http://127.0.0.1:9/v1"): Promise<string> {
  const roles = ["dispatcher", "simple", "medium", "high", "reviewer"].map((role) => [role, `local/${role}`]);
  mkdirSync(home, { recursive: true });
  const config = { providers: { local: { type: "openai", baseUrl } }, roles: Object.fromEntries(roles) };
  writeFileSync(join(home, "docket.yaml"), JSON.stringify(config));
  const { driver, options } = await ledgerOf(loadBase(homeOptions(home), true));
  await driver.create(options);
  return home;
}

/** The standard task: a plan of three steps, each a tool call, a report and a review. */
const script: Script = ({ model, turn }) => {
  const steps = ["billing", "search", "export"].map((part) => ({
    task: `Read notes.txt and report what it says about ${part}.`,
    tier: "simple",
    reason: "It is a read-only check.",
    evidence: `The report quotes the line on ${part}.`,
  }));
  if (model === "dispatcher") return JSON.stringify({ steps });
  if (model === "reviewer") return JSON.stringify({ verdict: "completed", reason: "The report matches the file." });
  if (turn === 0) return { calls: [{ name: "read_file", input: { path: "notes.txt" } }] };
  return "The notes say that it shipped on Tuesday and nothing is open.\nSTEP-STATUS: complete";
};

/** A result shares its commit with the next intent, so a commit ends at each of these. */
const commitEnds = new Set(["submitted", "asked", "model_called", "tool_called", "judge_called"]);

/** Runs the standard task once on a real host, against a scripted model. */
export async function recordSample(folder: string): Promise<Sample> {
  const model = await startScriptedModel(script);
  const home = await makeHome(join(folder, "home"), model.url);
  const workspace = join(folder, "workspace");
  mkdirSync(workspace);
  writeFileSync(join(workspace, "notes.txt"), "Billing, search and export shipped on Tuesday. Nothing is open.\n");
  const host = await openHost({ ...homeOptions(home), mode: "work", logLevel: "silent" });
  const task = { task: "Report on the release from its notes.", strategy: "sequential", workspace };
  const [{ id } = { id: "" }] = await host.operator.submit({ tasks: [task] });
  await host.operator.attend({ id, waiting: true });
  const { status } = await host.operator.wait({ id, waitMs: 30_000 });
  await Promise.all([host.close(), model.close()]);

  const store = await (await openerFor(home, "read"))();
  const found = await store.read(`task/${id}`).finally(() => store.close());
  if (!found || status !== "completed") throw new Error(`The sample task is ${status}.`);
  const commits: StoredEvent[][] = [[]];
  for (const event of found.events) {
    commits.at(-1)?.push(event);
    if (commitEnds.has(JSON.parse(event.json).type)) commits.push([]);
  }
  return { id, summary: found.head.summary, commits };
}

/** Commits `count` copies of the sample under new ids, `atOnce` at a time. Returns the first id. */
export async function addTasks(store: LedgerStore, sample: Sample, count: number, atOnce: number): Promise<string> {
  let first = "";
  let left = count;
  const worker = async () => {
    while (left-- > 0) {
      const id = randomBytes(6).toString("hex");
      first ||= id;
      const summary = sample.summary.replace(sample.id, id);
      let expected = 0;
      for (const [index, events] of sample.commits.entries()) {
        const finished = index === sample.commits.length - 1;
        // The summary changes at about every other commit.
        const state = finished || index % 2 === 0 ? { summary, wakeAt: finished ? null : 0, finished } : undefined;
        const result = await store.append({ stream: `task/${id}`, expected, events, state });
        if (result !== "committed") throw new Error(`An append to task ${id} met a ${result}.`);
        expected += events.length;
      }
    }
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return first;
}
