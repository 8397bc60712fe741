import { hash } from "node:crypto";
import type { Rewrite, ServiceContext, StreamHead, StreamQuery } from "@docket-agent/core";

/** A service keeps a stream's whole state in its summary, so reading it costs the same after any number of events. */

export type Records = ServiceContext["records"];

/** Reading from this revision gives a stream's head and no events. */
export const pastEveryEvent = 1_000_000_000;

export async function headOf(records: Records, stream: string): Promise<StreamHead | undefined> {
  return (await records.read(stream, pastEveryEvent))?.head;
}

/** A state that was never saved, or that a repair lost, is undefined. */
export const stateIn = <State>(head: StreamHead | undefined): State | undefined =>
  (head && JSON.parse(head.summary)) ?? undefined;

/** The most recently created first. */
export async function* allHeads(
  records: Records,
  query: Pick<StreamQuery, "kind" | "unfinished">,
  limit = 500,
): AsyncGenerator<StreamHead> {
  let cursor: string | undefined;
  do {
    const page = await records.list({ ...query, limit, cursor });
    yield* page.heads;
    cursor = page.next;
  } while (cursor);
}

export interface Update<State> {
  readonly state: State;
  /** For the audit trail. The operator's orders go in the `book`. */
  readonly events: readonly object[];
  readonly half?: "book" | "execution";
  readonly finished: boolean;
}

/**
 * Commits the update that `decide` returns, and resolves to the resulting state. If another writer comes
 * first, `decide` runs again.
 */
export async function updateState<State>(
  records: Records,
  stream: string,
  decide: (
    state: State | undefined,
    head: StreamHead | undefined,
  ) => Update<State> | undefined | Promise<Update<State> | undefined>,
): Promise<State | undefined> {
  for (;;) {
    const head = await headOf(records, stream);
    const before = stateIn<State>(head);
    const update = await decide(before, head);
    if (!update) return before;
    const result = await records.append({
      stream,
      expected: head?.revision ?? 0,
      seen: head?.summary,
      events: update.events.map((event) => ({ half: update.half ?? "execution", json: JSON.stringify(event) })),
      state: { summary: JSON.stringify(update.state), wakeAt: null, finished: update.finished },
    });
    if (result === "committed") return update.state;
  }
}

/** For `onForget`: gives a stream this state and no history, since earlier states may hold what a task left. */
export function withoutHistory(head: StreamHead, state: unknown): Rewrite {
  const summary = JSON.stringify(state);
  // `migrate` tells two ledgers' streams apart by their events.
  const json = JSON.stringify({ type: "rewritten", state: hash("sha256", summary, "base64url") });
  const events = [{ half: "book", json }] as const;
  return {
    head,
    content: { events, state: { summary, wakeAt: null, finished: head.finished } },
  };
}
