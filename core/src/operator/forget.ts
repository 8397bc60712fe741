import { codedError } from "../contract/errors.js";
import type { LedgerStore } from "../contract/ledger.js";
import { pastTheEnd } from "../dispatcher/ledger/journal.js";

/** Removes streams whatever they hold by now, and leaves no tombstone. */
export async function removeStreams(store: LedgerStore, streams: readonly string[]): Promise<void> {
  if (!store.remove) throw codedError("order_refused", "This ledger's store cannot remove anything.");
  for (let left = streams; left.length > 0; ) {
    const found = await Promise.all(left.map((stream) => store.read(stream, pastTheEnd)));
    const removals = found.flatMap((each) => (each ? { stream: each.head.stream, expected: each.head.revision } : []));
    const removed = new Set(await store.remove(removals));
    left = removals.map(({ stream }) => stream).filter((stream) => !removed.has(stream));
  }
}
