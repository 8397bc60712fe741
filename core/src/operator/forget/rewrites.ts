import { hash } from "node:crypto";
import pLimit from "p-limit";
import type { LedgerStore, Rewrite, StreamHead } from "../../contract/ledger.js";
import { headOf, stateIn } from "../../dispatcher/ledger/heads.js";
import { type Tombstones, tombstonesOf } from "../../dispatcher/ledger/tombstones.js";
import { turnStream } from "../../dispatcher/workspace/turns.js";

export const readsAtOnce = 32;

/** The heads of those streams that exist. */
export async function headsOf(store: LedgerStore, streams: readonly string[]): Promise<StreamHead[]> {
  const found = await pLimit(readsAtOnce).map(streams, (stream) => headOf(store, stream));
  return found.flatMap((each) => each ?? []);
}

/** All of a stream that keeps its state in its summary. Other states have other events, which `migrate` compares. */
export function contentFor(value: unknown): NonNullable<Rewrite["content"]> {
  const summary = JSON.stringify(value);
  const json = JSON.stringify({ state: hash("sha256", summary, "base64url") });
  return { events: [{ half: "book", json }], state: { summary, wakeAt: null, finished: true } };
}

/** Changes such a stream's state, and drops its history. It first makes the stream, if there is none. */
export async function restated<State>(store: LedgerStore, stream: string, change: (state: State | null) => State) {
  for (;;) {
    const head = await headOf(store, stream);
    if (head) return { head, content: contentFor(change(JSON.parse(head.summary))) };
    await store.append({ stream, expected: 0, ...contentFor(null) });
  }
}

export function tombstonesFor(store: LedgerStore, ids: readonly string[], words: string): Promise<Rewrite[]> {
  const add = (stream: string) =>
    restated<Tombstones>(store, stream, (before) => {
      const own = ids.filter((id) => tombstonesOf(id) === stream);
      return { ...before, [words]: [before?.[words] ?? [], own].flat().join(" ") };
    });
  return Promise.all([...new Set(ids.map(tombstonesOf))].map(add));
}

/** The list of folders' turns, which every task that writes adds to, without these tasks. */
export async function turnsWithout(store: LedgerStore, ids: ReadonlySet<string>): Promise<Rewrite[]> {
  const head = await headOf(store, turnStream);
  const entries = stateIn<{ task: string }[]>(head) ?? [];
  return head ? [{ head, content: contentFor(entries.filter(({ task }) => !ids.has(task))) }] : [];
}
