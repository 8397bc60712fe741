import type { Hold } from "../contract/operator.js";
import type { HoldState } from "../contract/service.js";
import { allHeads, headOf } from "../dispatcher/ledger/heads.js";
import { type Journal, streamOf } from "../dispatcher/ledger/journal.js";

const holdKind = "hold";

/** Oldest first. It reads only the ledger, so it needs no running service. */
export async function holdsIn(journal: Journal): Promise<Hold[]> {
  const holds: Hold[] = [];
  for (const { stream, summary } of await allHeads(journal.store, { kind: holdKind, unfinished: true })) {
    const task = stream.slice(holdKind.length + 1);
    const state: HoldState | null = JSON.parse(summary);
    const head = await headOf(journal.store, streamOf(task));
    if (!state || head?.revision !== state.revision) continue;
    const { why, next, commit } = state;
    holds.unshift({ task, title: (await journal.summary(head)).title, why, next, commit });
  }
  return holds;
}
