import assert from "node:assert/strict";
import { codedError } from "../../../contract/errors.js";
import type { Judge, Verdict } from "../../../contract/judge.js";
import { type Json, type ModelReply, roles } from "../../../contract/model.js";
import type { Operator } from "../../../contract/operator.js";
import type { RuntimeHooks } from "../../../contract/plugin.js";
import type { TaskInput } from "../../../contract/submission.js";
import type { TaskDetail } from "../../../contract/task-views.js";
import type { Tool } from "../../../contract/tool.js";
import type { Worker } from "../../../contract/worker.js";
import type { OpenHost } from "../../../host/open-host.js";
import { defaultMaxInputBytes } from "../../../host/settings.js";
import type { LoadOptions } from "../../loading/load-plugin.js";
import { type Crash, type CrashOptions, Observations } from "../crashes.js";
import { changesBetween, stateOf } from "../folder-state.js";
import { type Ended, eventTypesIn, runTask } from "../run-task.js";
import { inScratch } from "../scratch.js";
import { editFile, otherTool, readFile, sandbox, search, shell, writeFile } from "../stand-ins.js";
import { fastClock } from "../waiting.js";
import { usualModel, type WorkerHooks } from "./hooks.js";
import { type Watch, watched } from "./watch.js";

export interface WorkerSubject extends WorkerHooks, CrashOptions {
  readonly id: string;
  /** Sets the plugin up with these options, and gives its workers with nothing left in memory from the call before. */
  load(options: LoadOptions): Promise<readonly Worker[]>;
}

/** How a run differs from one in which all goes well. `saved` is the types of the task's events so far. */
export interface Setting {
  readonly budget?: TaskInput["budget"];
  /** Replaces each tool that changes something. */
  changingTool?(tool: Tool, saved: readonly string[]): Tool;
  readonly veto?: RuntimeHooks["beforeToolCall"];
  /** Answers in the model's place, unless it gives nothing. */
  model?(saved: readonly string[]): Partial<ModelReply> | undefined;
  /** The judge's first answer. Each later one is a pass. */
  readonly firstVerdict?: { readonly verdict: Verdict; readonly reason: string };
  order?(task: TaskDetail, operator: Operator, saved: readonly string[]): Promise<unknown> | undefined;
  /** In the history, as another worker's. */
  readonly notes?: readonly Json[];
  /** The host stops when it has been given this request, counted from 1. */
  readonly stopAt?: number;
}

export interface Played extends Ended, Watch {
  /** Each request to the model, as JSON. */
  readonly prompts: Observations<string>;
  /** Each call that it asked for of a tool that changes something, with its arguments. */
  readonly changingCalls: readonly string[];
  /** What it did by other means than its session. */
  readonly ownActs: readonly string[];
}

const usualTask = { task: "Write a short guide.", budget: { modelCalls: 200 } };
const scriptedRoles = Object.fromEntries(
  roles.map((role) => [role, { model: `scripted/${role}`, maxInputBytes: defaultMaxInputBytes }]),
);

function toolsFor({ tools = {}, result }: WorkerHooks): { reading: Tool[]; changing: Tool[] } {
  const standIns = (bundled: Tool[], kind: "reads" | "changes") =>
    [
      ...bundled.filter(({ name }) => !Object.hasOwn(tools, name)),
      ...Object.keys(tools).flatMap((name) => (tools[name] === kind ? otherTool(name, kind === "changes") : [])),
    ].map(
      (tool): Tool => ({ ...tool, run: (input, context) => result?.(tool.name, input) ?? tool.run(input, context) }),
    );
  return {
    reading: standIns([readFile, search], "reads"),
    changing: standIns([writeFile, editFile, shell], "changes"),
  };
}

/** Runs the worker on one step from its start, or from a crash in the run that `whole` was. */
export function play(
  subject: WorkerSubject,
  workspace: string,
  setting: Setting,
  from?: { whole: Played; crash: Crash },
): Promise<Played> {
  const { id, model = usualModel } = subject;
  const { changingTool = (tool) => tool, firstVerdict, veto, notes, stopAt } = setting;
  const { reading, changing } = toolsFor(subject);
  const prompts = from?.whole.prompts.before(from.crash) ?? new Observations<string>();
  const saved = from?.crash.earlier.flatMap(eventTypesIn) ?? [];
  const passed = { verdict: "completed", reason: "Passed." } as const;
  const judge: Judge = {
    id: "scripted",
    callsModel: false,
    judge: async () => (firstVerdict && !saved.includes("judge_answered") ? firstVerdict : passed),
  };
  const ownActs: string[] = [];
  const intercept: LoadOptions["intercept"] = async ({ url }) => {
    ownActs.push(`made a request to ${url}`);
    throw codedError("http_network", "The kit lets no request out.");
  };

  // Each run has a home of its own, as another node would.
  return inScratch(async (home) => {
    const loaded = await subject.load({ home, roles: scriptedRoles, clock: fastClock, intercept });
    let host: OpenHost | undefined;
    const onRequest = (number: number) => number === stopAt && host?.stop("abort");
    const found = loaded.find((each) => each.id === id) ?? assert.fail(`There is no worker ${id}.`);
    const { worker, watch } = watched(found, { notes, onRequest });
    const task = { ...usualTask, ...subject.task, workspace };
    const before = stateOf(workspace);
    const ended = await runTask({
      task: { ...task, budget: setting.budget ?? task.budget },
      earlier: from?.crash.earlier,
      provides: {
        workers: [worker],
        judges: [judge],
        tools: [...reading, ...changing.map((tool) => changingTool(tool, saved))],
        sandboxes: [sandbox],
      },
      hooks: veto ? { beforeToolCall: veto } : {},
      model(request) {
        prompts.items.push(JSON.stringify(request));
        return setting.model?.(saved) ?? model(request);
      },
      order(stopped, operator) {
        const [approval] = stopped.approvals;
        if (stopped.reason?.code === "effect_in_doubt") return operator.resolve({ id: stopped.id, happened: true });
        return setting.order?.(stopped, operator, saved) ?? (approval && operator.approve({ id: approval.id }));
      },
      onOpen(opened) {
        host = opened;
      },
      onCommit(commit) {
        prompts.mark();
        saved.push(...eventTypesIn(commit));
      },
    });
    ownActs.push(...changesBetween(before, stateOf(workspace)).map((path) => `changed ${path}`));
    const changingCalls = ended.events
      .flatMap((event) => (event.type === "tools_requested" ? event.calls : []))
      .filter((call) => changing.some(({ name }) => name === call.name))
      .map((call) => `${call.name} ${call.arguments}`);
    return Object.assign(watch, { ...ended, prompts, changingCalls, ownActs });
  });
}
