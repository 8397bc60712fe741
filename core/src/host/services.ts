import { codedError } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import type { OpenService, ServiceContext } from "../contract/service.js";
import { type Journal, taskKind } from "../dispatcher/journal.js";
import { usageKind } from "../dispatcher/meter.js";
import type { Runtime } from "../dispatcher/runtime.js";
import { summaryOf } from "../task/present.js";
import { withDeadline } from "../worker/deadline.js";
import { modelFor } from "../worker/model.js";
import type { Base } from "./base.js";

type Listener = Parameters<ServiceContext["onChange"]>[0];

const startAndStopMs = 60_000;

/** The plugins' services in a host that holds the ledger. Each is opened once, when it is first needed. */
export function createServices(
  { plugins, helpers }: Base,
  journal: Journal,
  runtime: Runtime,
  operator: () => Operator,
) {
  const { store } = journal;
  const opened = new Map<string, Promise<OpenService>>();
  const listeners = new Set<Listener>();
  journal.onCommit((task, _, events) => {
    for (const listener of listeners) {
      try {
        listener({ id: task.id, revision: task.revision, events, summary: () => summaryOf(task) });
      } catch (err) {
        helpers.log.warn({ err }, "a service's listener failed");
      }
    }
  });

  const contextFor = (id: string): ServiceContext => ({
    operator: operator(),
    records: {
      read: (stream, from) => store.read(stream, from),
      readValue: (hash) => store.readValue(hash),
      list: (query) => store.list(query),
      async append(append) {
        const isCores = [taskKind, usageKind].some((kind) => append.stream.startsWith(`${kind}/`));
        if (isCores) throw codedError("plugin_invalid", `The ${id} service may not write to ${append.stream}.`);
        return store.append(append);
      },
    },
    async complete(role, request, signal) {
      const spent = runtime.meter.overCap();
      if (spent) throw codedError(spent.code, spent.message);
      const model = modelFor(runtime.models, role);
      const reply = await model.complete(request, { signal, interactive: true });
      runtime.meter.add(id, model.name, reply.usage);
      return reply;
    },
    mask: (text) => runtime.secrets.mask(text),
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  });

  function open(id: string): Promise<OpenService> {
    if (!plugins.ids("services").includes(id)) throw codedError("input_invalid", `There is no service "${id}".`);
    const service = opened.get(id) ?? plugins.configured("services", id, []).then((each) => each.open(contextFor(id)));
    opened.set(id, service);
    return service;
  }
  const bounded = (work: () => Promise<void>) => withDeadline(startAndStopMs, undefined, work);

  return {
    async serve() {
      for (const id of plugins.ids("services")) await bounded(async () => (await open(id)).serve?.());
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
