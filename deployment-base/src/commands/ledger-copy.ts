import { createHash } from "node:crypto";
import type { LargeValue, LedgerStore, StoredEvent, StreamHead } from "@docket-agent/core";
import { failureOf } from "@docket-agent/core/client";
import { allHeads } from "@docket-agent/core/host";

/** Copies and compares streams through the store contract alone, so it works between any two stores. */

/** Streams in memory at once. Their appends share a sync. */
const together = 64;
const charactersPerAppend = 8 * 1024 * 1024;

/** An event, with the large values that it refers to. */
interface Entry {
  readonly event: StoredEvent;
  readonly values: readonly LargeValue[];
}

export interface Tally {
  readonly streams: number;
  readonly events: number;
  readonly values: number;
  /** Covers each stream's name, state, events and values, and the order of the streams. */
  readonly sha256: string;
}

/** Each kind's streams, the oldest first. */
export async function headsIn(store: LedgerStore, kinds: readonly string[]): Promise<StreamHead[]> {
  const heads: StreamHead[] = [];
  for (const kind of kinds) for (const head of await allHeads(store, { kind })) heads.push(head);
  return heads.reverse();
}

/** Events are opaque, so whatever looks like a hash is tried. */
async function valuesIn(store: LedgerStore, json: string): Promise<LargeValue[]> {
  const values: LargeValue[] = [];
  for (const hash of new Set(json.match(/(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/g))) {
    try {
      values.push({ hash, json: await store.readValue(hash) });
    } catch (thrown) {
      if (failureOf(thrown).code !== "ledger_missing") throw thrown;
    }
  }
  return values;
}

async function entriesOf(store: LedgerStore, { stream, summary }: StreamHead, from = 0): Promise<Entry[]> {
  const { events = [] } = (await store.read(stream, from)) ?? {};
  const entries: Entry[] = [];
  for (const [index, event] of events.entries()) {
    entries.push({
      event,
      values: await valuesIn(store, index === events.length - 1 ? `${event.json} ${summary}` : event.json),
    });
  }
  return entries;
}

function* groupsOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += together) yield items.slice(at, at + together);
}

export async function tally(store: LedgerStore, heads: readonly StreamHead[]): Promise<Tally> {
  const digest = createHash("sha256");
  const hashes = new Set<string>();
  let events = 0;
  for (const group of groupsOf(heads)) {
    const read = await Promise.all(group.map(async (head) => ({ head, entries: await entriesOf(store, head) })));
    for (const { head, entries } of read) {
      digest.update(`${head.stream} ${entries.length} ${head.wakeAt} ${head.finished} ${head.summary}\n`);
      for (const { event, values } of entries) {
        digest.update(`${event.half} ${values.length} ${event.json}\n`);
        for (const { hash, json } of values) {
          digest.update(`${json}\n`);
          hashes.add(hash);
        }
      }
      events += entries.length;
    }
  }
  return { streams: heads.length, events, values: hashes.size, sha256: digest.digest("hex") };
}

/** The first of the target's streams that is not a beginning of the source's. */
export async function firstStranger(source: LedgerStore, target: LedgerStore, held: readonly StreamHead[]) {
  const isBeginning = async ({ stream }: StreamHead) => {
    const [ours, theirs] = await Promise.all([source.read(stream), target.read(stream)]);
    return theirs?.events.every(
      ({ half, json }, at) => half === ours?.events[at]?.half && json === ours.events[at]?.json,
    );
  };
  for (const group of groupsOf(held)) {
    const results = await Promise.all(group.map(isBeginning));
    const stranger = group.find((_, index) => !results[index]);
    if (stranger) return stranger.stream;
  }
  return undefined;
}

async function appendAll(target: LedgerStore, head: StreamHead, from: number, entries: Entry[]): Promise<void> {
  const { stream, summary, wakeAt, finished } = head;
  for (let expected = from; entries.length > 0; ) {
    let size = 0;
    const isPast = ({ event, values }: Entry, index: number) => {
      size += values.reduce((sum, { json }) => sum + json.length, event.json.length);
      return index > 0 && size > charactersPerAppend;
    };
    const end = entries.findIndex(isPast);
    const part = entries.splice(0, end < 0 ? entries.length : end);
    const [events, values] = [part.map(({ event }) => event), part.flatMap((entry) => entry.values)];
    const result = await target.append({ stream, expected, events, values, state: { summary, wakeAt, finished } });
    // Somebody else is writing there, and the comparison will say so.
    if (result !== "committed") return;
    expected += events.length;
  }
}

/** Adds what the target lacks. Streams are created in the order of `heads`. */
export async function copy(
  source: LedgerStore,
  target: LedgerStore,
  heads: readonly StreamHead[],
  held: readonly StreamHead[],
) {
  const revisions = new Map(held.map(({ stream, revision }) => [stream, revision]));
  const fromOf = ({ stream }: StreamHead) => revisions.get(stream) ?? 0;
  for (const group of groupsOf(heads.filter((head) => fromOf(head) < head.revision))) {
    const read = await Promise.all(
      group.map(async (head) => ({ head, entries: await entriesOf(source, head, fromOf(head)) })),
    );
    await Promise.all(read.map(({ head, entries }) => appendAll(target, head, fromOf(head), entries)));
  }
}
