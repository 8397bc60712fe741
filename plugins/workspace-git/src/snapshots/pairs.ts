import type { Change } from "@docket-agent/core";
import { isIn, leadsTo, type Pair } from "./entry.js";
import type { Store } from "./store.js";

/** What a change did within its paths. The folders that lead to one may be the step's too. */
export async function pairsIn({ from, to, paths = ["."], except = [] }: Change, store: Store): Promise<Pair[]> {
  const pairs = await store.compare(from, to);
  return pairs.filter(({ path }) => (isIn(path, paths) || leadsTo(path, paths)) && !isIn(path, except));
}
