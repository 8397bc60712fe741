import { readBody } from "../../dist/format/body.js";
import { bodyOffset } from "../../dist/format/change.js";
import { survivingRecords, typeOf } from "../../dist/format/record.js";
import { appendOf, noise, valueFor } from "./ledgers.ts";

export const marker = "MARKER-4f1d";

/** An append with the marker in its summary, both halves and a value, each long enough to be compressed. */
export function marked(stream, expected, finished) {
  const value = valueFor(`${marker} ${stream} ${expected} ${"value ".repeat(300)}`);
  const json = JSON.stringify({ marker, value: value.hash, text: `${noise(stream, 50)} ${"again ".repeat(300)}` });
  const events = ["book", "execution"].map((half) => ({ half, json }));
  const { state } = appendOf(stream, expected, { finished });
  return { stream, expected, events, values: [value], state: { ...state, summary: JSON.stringify(marker) } };
}

const bodyAt = { B: bodyOffset, E: bodyOffset, V: () => 12 + 64 };

/** In the bytes as they are, or in any record once it is inflated. */
export const holdsMarker = (bytes) =>
  bytes.includes(marker) ||
  [...survivingRecords(bytes)].some(({ record }) => {
    const at = bodyAt[String.fromCharCode(typeOf(record))]?.(record);
    return at !== undefined && readBody(record, at).includes(marker);
  });

export const removalsOf = (store, ...streams) =>
  Promise.all(streams.map(async (stream) => ({ head: (await store.read(stream)).head })));
