import type { LedgerStore } from "../../contract/ledger.js";
import { headOf } from "./heads.js";

export const tombstoneKind = "forgotten";

/** The ids of forgotten tasks, with spaces between them, under words such as "pruned on 2027-01-03". */
export type Tombstones = Record<string, string>;

/** A stream for each task would take much of the space that pruning frees, so ids with one first letter share one. */
export const tombstonesOf = (id: string): string => `${tombstoneKind}/${id.charAt(0)}`;

/** When and how a task was forgotten, if it was. */
export async function tombstoneOf(store: LedgerStore, id: string): Promise<string | undefined> {
  const summary = (await headOf(store, tombstonesOf(id)))?.summary;
  if (!summary?.includes(id)) return undefined;
  return Object.entries<string>(JSON.parse(summary)).find(([, ids]) => ids.split(" ").includes(id))?.[0];
}
