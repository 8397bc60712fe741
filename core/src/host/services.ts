import pLimit from "p-limit";
import { codedError } from "../contract/errors.js";
import type { Rewrite } from "../contract/ledger.js";
import type { Operator } from "../contract/operator.js";
import type {
  ApiRoute,
  ForgetListener,
  ForgetRequest,
  OpenService,
  ServeOptions,
  ServiceContext,
} from "../contract/service.js";
import type { Authority } from "../contract/task.js";
import type { TaskSummary } from "../contract/task-views.js";
import { followOthers } from "../dispatcher/ledger/follower.js";
import type { Journal } from "../dispatcher/ledger/journal.js";
import { modelFor } from "../dispatcher/model.js";
import type { Runtime } from "../dispatcher/runtime.js";
import type { Folders } from "../dispatcher/workspace/folders.js";
import { withDeadline } from "../gates/deadline.js";
import { inputs, parseInput } from "../operator/inputs.js";
import { coreKinds, markKind } from "../operator/marks.js";
import { type Intake, prepare, realWorkspace } from "../operator/submit.js";
import { taskIn } from "../task/attempts/rules.js";
import { type Event, publicEvent } from "../task/events.js";
import type { Task } from "../task/state.js";
import { summaryOf } from "../task/views/present.js";
import type { Base } from "./base.js";
import { readerOf } from "./reader.js";

type Listener = Parameters<ServiceContext["onChange"]>[0];

/** What services are given that only the program around core has. */
export interface ForServices extends Pick<ServiceContext, "secret"> {
  routes(operator: Operator): readonly ApiRoute[];
}

const startAndStopMs = 60_000;

/** The plugins' services in a host that holds the ledger. Each is opened once, when it is first needed. */
export function createServices(
  { plugins, helpers }: Base,
  journal: Journal,
  folders: Folders,
  { runtime, intake }: { readonly runtime: Runtime; readonly intake: Intake },
  operator: () => Operator,
  { routes, secret }: ForServices,
) {
  const { store } = journal;
  const opened = new Map<string, Promise<OpenService>>();
  const listeners = new Set<Listener>();
  const tell = (task: Task, saved: readonly Event[], elsewhere = true) => {
    const events = listeners.size > 0 ? saved.map(publicEvent) : [];
    let summary: TaskSummary | undefined;
    const change = {
      id: task.id,
      revision: task.revision,
      events,
      elsewhere,
      summary: () => (summary ??= summaryOf(task)),
    };
    for (const listener of listeners) {
      try {
        listener(change);
      } catch (err) {
        helpers.log.warn({ err }, "a service's listener failed");
      }
    }
  };
  journal.onCommit((task, _, events) => tell(task, events, false));
  const unheard = (err: unknown) => helpers.log.warn({ err }, "another node's commit could not be read");
  followOthers(journal, () => listeners.size > 0, tell, unheard);

  const kinds = new Map<string, Promise<unknown>>();
  function noteKind(stream: string): Promise<unknown> {
    const kind = stream.slice(0, Math.max(0, stream.indexOf("/")));
    if (!kinds.has(kind)) kinds.set(kind, markKind(store, kind));
    return kinds.get(kind) as Promise<unknown>;
  }

  function assertOwn(id: string, stream: string): void {
    const closed = [...coreKinds, ...plugins.ids("meters").filter((meter) => meter !== id)];
    if (closed.some((kind) => stream.startsWith(`${kind}/`)))
      throw codedError("plugin_invalid", `The ${id} service may not write to ${stream}.`);
  }

  /** With the id of its service. */
  const forgetters = new Map<ForgetListener, string>();
  const forgetting = pLimit(1);
  async function tellForgotten(tasks: readonly string[], how: ForgetRequest["how"]): Promise<Rewrite[]> {
    for (const id of plugins.ids("services")) await bounded(() => open(id));
    const { scopes } = runtime.toolbox;
    await scopes.collect(async (scope) => tasks.includes(taskIn(scope))).then(() => scopes.closed());
    for (const source of await plugins.all("agentSources")) await source.forget?.(tasks);
    const rewrites: Rewrite[] = [];
    for (const [listener, id] of forgetters) {
      for (const rewrite of (await listener(tasks, how)) ?? []) {
        assertOwn(id, rewrite.head.stream);
        rewrites.push(rewrite);
      }
    }
    return rewrites;
  }

  const contextFor = (id: string): ServiceContext => ({
    operator: operator(),
    api: routes(operator()),
    secret,
    records: {
      read: (stream, from, limit) => store.read(stream, from, limit),
      readValue: (hash) => store.readValue(hash),
      list: (query) => store.list(query),
      async append(append) {
        assertOwn(id, append.stream);
        await noteKind(append.stream);
        return store.append(append);
      },
    },
    async complete(role, request, signal) {
      const spent = runtime.dailyCap.exceeded();
      if (spent) throw codedError(spent.code, spent.message);
      const model = modelFor(runtime.models, role);
      const reply = await model.complete(request, { signal, interactive: true });
      runtime.dailyCap.count(id, model.name, reply.usage);
      return reply;
    },
    watchProviders: (watch) => runtime.outages.use(watch),
    async checkTask(task, options) {
      const [prepared] = await prepare(parseInput(inputs.submit, { ...options, tasks: [task] }), journal, intake);
      return prepared?.entry.authority as Authority;
    },
    reader: (workspace, tools) => readerOf(runtime.toolbox, id, realWorkspace(workspace, intake.ownPaths), tools),
    mask(text, granted = []) {
      runtime.secrets.addGranted(granted);
      return runtime.secrets.mask(text);
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    onForget(listener) {
      forgetters.set(listener, id);
      return () => void forgetters.delete(listener);
    },
    async forget(request) {
      const { forget } = await import("../operator/forget/forget.js");
      const today = new Date(helpers.clock.now()).toISOString().slice(0, 10);
      return forgetting(forget, request, { journal, folders, today, tell: tellForgotten });
    },
  });

  function open(id: string): Promise<OpenService> {
    if (!plugins.ids("services").includes(id)) throw codedError("input_invalid", `There is no service "${id}".`);
    const service = opened.get(id) ?? plugins.configured("services", id, []).then((each) => each.open(contextFor(id)));
    opened.set(id, service);
    return service;
  }
  const bounded = (work: () => Promise<unknown>) => withDeadline(startAndStopMs, undefined, work);

  return {
    async openEager() {
      for (const { id, eager } of await plugins.switchedOn("services")) {
        if (eager) await bounded(() => open(id));
      }
    },
    async serve(options: ServeOptions) {
      for (const id of plugins.ids("services")) await bounded(async () => (await open(id)).serve?.(options));
    },
    async call(id: string, name: string, input: unknown) {
      const service = await open(id);
      if (!service.call) throw codedError("input_invalid", `The ${id} service takes no calls.`);
      return service.call(name, input);
    },
    async close() {
      await Promise.allSettled([...opened.values()].map((service) => bounded(async () => (await service).close?.())));
    },
  };
}
