import type { LedgerStore, StreamHead, StreamQuery } from "../../contract/ledger.js";

type Query = Pick<StreamQuery, "kind" | "unfinished">;

/** Reading from here gives a stream's head alone. */
const pastTheEnd = 2 ** 31 - 1;

export const headOf = async (store: LedgerStore, stream: string): Promise<StreamHead | undefined> =>
  (await store.read(stream, pastTheEnd))?.head;

/** For a stream that keeps its state in its summary. Null if there is no stream, or a repair has lost the state. */
export const stateIn = <State>(head: StreamHead | undefined): State | null => JSON.parse(head?.summary ?? "null");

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
