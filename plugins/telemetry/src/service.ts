import type { Host, OpenService, ServiceContext, TaskChange, TaskEvent } from "@docket-agent/core";
import { KeyedQueue } from "@docket-agent/kit/keyed-queue";
import { eventsSince } from "@docket-agent/kit/service";
import type { Settings } from "./config.js";
import { Content } from "./conventions.js";
import { Exporter } from "./exporter.js";
import { TaskTrace } from "./trace.js";

/** A task that has been pushed out is read again from the ledger. */
const maxTraces = 10_000;

/** These follow the end of a task, and are no reason to read its record. */
const afterwards = /^(snapshot_taken|worktree_settled|closed|(undo|apply)_(started|finished))$/;
const isAfterwards = ({ type }: TaskEvent) => afterwards.test(type);

/** Each node sends the spans that its own commits end, so a shared ledger has none twice. */
export function open(host: Host, context: ServiceContext, settings: Settings): OpenService {
  const exporter = new Exporter(host, settings);
  const content = new Content(settings.content, (text) => context.mask(text));
  /** The least recently changed comes first. */
  const traces = new Map<string, TaskTrace>();
  const inOrder = new KeyedQueue();

  async function follow({ id, revision, events }: TaskChange): Promise<void> {
    if (!traces.has(id) && events.every(isAfterwards)) return;
    const trace = traces.get(id) ?? new TaskTrace(id, content);
    traces.delete(id);
    const missed = revision - events.length - trace.revision;
    if (missed > 0) {
      const earlier = await eventsSince(context.operator, id, trace.revision);
      for (const event of earlier.events.slice(0, missed)) trace.add(event);
    }
    for (const event of events) exporter.add(trace.add(event));
    if (!trace.isIdle) traces.set(id, trace);
    if (traces.size > maxTraces) traces.delete(traces.keys().next().value as string);
  }

  const stopListening = context.onChange((change) => {
    if (change.elsewhere) return;
    inOrder
      .run(change.id, () => follow(change))
      .catch((err) => host.log.warn({ err, task: change.id }, "A task's spans could not be made."));
  });
  const stopForgetting = context.onForget(async (tasks) => {
    await inOrder.drained();
    for (const id of tasks) traces.delete(id);
    exporter.forget(new Set(tasks));
  });

  return {
    async close() {
      stopListening();
      stopForgetting();
      await inOrder.drained();
      await exporter.close();
    },
  };
}
