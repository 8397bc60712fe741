import type { LedgerStore, StreamHead, StreamQuery } from "../../contract/ledger.js";

type Query = Pick<StreamQuery, "kind" | "unfinished">;

/** Reading from here gives a stream's head alone. */
export const pastTheEnd = 2 ** 31 - 1;

/** Every page of a listing, the most recently created first. */
export async function* eachHead(store: LedgerStore, query: Query): AsyncGenerator<StreamHead> {
  let cursor: string | undefined;
  do {
    const page = await store.list({ ...query, limit: 1000, cursor });
    yield* page.heads;
    cursor = page.next;
  } while (cursor);
}

export async function allHeads(store: LedgerStore, query: Query): Promise<StreamHead[]> {
  const heads: StreamHead[] = [];
  for await (const head of eachHead(store, query)) heads.push(head);
  return heads;
}
