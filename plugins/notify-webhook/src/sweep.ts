import type { ServiceContext, StreamHead, TaskSummary } from "@docket-agent/core";
import { allHeads, type Records, updateState } from "@docket-agent/kit/service";
import { isLive } from "@docket-agent/kit/status";
import type { Entry, Outbox } from "./outbox.js";

/**
 * A sweep finds the events that no listener turned into notices, as after a crash. Every task up to `mark` in the order of creation
 * has been looked at, and has an unfinished entry if it may cause more notices. So a sweep reads only newer tasks
 * and unfinished ones, however long the history.
 */
interface Watermark {
  readonly since: number;
  readonly mark: string | null;
  /** It becomes `mark` one sweep later, since a store with many writers may show an older task after a newer. */
  readonly nextMark: string | null;
}

const streamOf = (endpoint: string) => `notify/${endpoint}`;
const idIn = (stream: string) => stream.slice("task/".length);

function isWorking(summary: string): boolean {
  const task: TaskSummary | null = JSON.parse(summary);
  return task !== null && isLive(task.status);
}

async function newestTask(records: Records): Promise<string | null> {
  return (await records.list({ kind: "task", limit: 1 })).heads[0]?.stream ?? null;
}

/** Sets the watermark of an endpoint that has none, so that it gets no notices of past events. Resolves to that time. */
export async function beginWatching(records: Records, outbox: Outbox, now: number): Promise<number> {
  const watermark = await updateState<Watermark>(records, streamOf(outbox.endpoint), async (watermark) => {
    if (watermark) return undefined;
    const mark = await newestTask(records);
    const unfinished: StreamHead[] = [];
    for await (const head of allHeads(records, { kind: "task", unfinished: true })) unfinished.push(head);
    await Promise.all(unfinished.map(({ stream, revision }) => outbox.adopt(idIn(stream), revision)));
    return { state: { since: now, mark, nextMark: mark }, events: [{ type: "began", at: now }], finished: true };
  });
  return watermark?.since ?? now;
}

export interface Sweep {
  readonly outbox: Outbox;
  /** Catches up with these tasks. */
  catchUp(tasks: Iterable<string>): Promise<void>;
  /** Gets each entry that was unfinished as the sweep began. */
  found(task: string, entry: Entry | undefined): void;
}

export async function sweep({ records }: ServiceContext, { outbox, catchUp, found }: Sweep): Promise<void> {
  const entries = await outbox.unfinished();
  for (const [task, entry] of entries) found(task, entry);

  const behind = new Set([...entries].filter(([, entry]) => !entry?.over).map(([task]) => task));
  const upToDate = new Set<string>();
  for await (const { stream, revision, summary } of allHeads(records, { kind: "task", unfinished: true })) {
    const task = idIn(stream);
    const entry = entries.get(task);
    if (entry && !entry.over && (entry.seen === revision || isWorking(summary))) upToDate.add(task);
    else behind.add(task);
  }
  await catchUp([...behind].filter((task) => !upToDate.has(task)).reverse());

  await updateState<Watermark>(records, streamOf(outbox.endpoint), async (watermark) => {
    if (!watermark) return undefined;
    const newer: string[] = [];
    for await (const { stream } of allHeads(records, { kind: "task" }, 20)) {
      if (stream === watermark.mark) break;
      newer.push(stream);
    }
    const [nextMark] = newer;
    if (nextMark === undefined) return undefined;
    await catchUp(
      newer
        .reverse()
        .map(idIn)
        .filter((task) => !upToDate.has(task)),
    );
    const state = { since: watermark.since, mark: watermark.nextMark, nextMark };
    return { state, events: [{ type: "swept", upTo: idIn(nextMark) }], finished: true };
  });
}
