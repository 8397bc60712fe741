import { hash } from "node:crypto";
import type { BookEvent, TaskEvent } from "../contract/events.js";
import type { LargeValue, LedgerStore, StoredEvent } from "../contract/ledger.js";
import type { Outputs } from "../contract/operator.js";

/** A longer string leaves its event, and is stored once under its hash. */
const largeLength = 4096;

const bookEvents: Record<BookEvent["type"], true> = {
  submitted: true,
  clarified: true,
  retried: true,
  rechecked: true,
  accepted: true,
  resolved: true,
  waived: true,
  approved: true,
  denied: true,
  plan_edited: true,
  cancelled: true,
  closed: true,
  reopened: true,
};

/** Where a large string belongs in its event, and its hash. */
type Reference = readonly [path: readonly string[], hash: string];

/** Adds the event's large strings to `values`. */
export function encode(event: TaskEvent, values: LargeValue[]): StoredEvent {
  const half = event.type in bookEvents ? "book" : "execution";
  const json = JSON.stringify(event);
  if (json.length <= largeLength) return { half, json };

  const references: Reference[] = [];
  const hollow = (value: unknown, path: readonly string[]): unknown => {
    if (typeof value === "string" && value.length > largeLength) {
      const large = JSON.stringify(value);
      const digest = hash("sha256", large);
      values.push({ hash: digest, json: large });
      references.push([path, digest]);
      return "";
    }
    if (Array.isArray(value)) return value.map((item, index) => hollow(item, [...path, `${index}`]));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, hollow(item, [...path, key])]));
  };
  return { half, json: JSON.stringify({ ...(hollow(event, []) as object), values: references }) };
}

/** Stops after the event that takes the JSON past `maxLength`. */
export async function decode(
  stored: readonly StoredEvent[],
  store: LedgerStore,
  maxLength: number,
  outputs: Outputs,
): Promise<TaskEvent[]> {
  const events: TaskEvent[] = [];
  let length = 0;
  for (const { json } of stored) {
    if (length > maxLength) break;
    length += json.length;
    const event = JSON.parse(json);
    const isEmptied =
      event.type === "tool_returned" && outputs !== "all" && (outputs === "none" || event.outcome === "succeeded");
    if (isEmptied) event.output = "";
    if (event.values) {
      for (const [path, digest] of event.values as Reference[]) {
        if (isEmptied && path[0] === "output") continue;
        const holder = path.slice(0, -1).reduce((inner, key) => inner[key], event);
        const value = await store.readValue(digest);
        length += value.length;
        holder[path.at(-1) as string] = JSON.parse(value);
      }
      delete event.values;
    }
    events.push(event);
  }
  return events;
}
