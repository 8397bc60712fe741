/// <reference lib="es2024.string" />
import { hash } from "node:crypto";
import type { Append, StoredEvent, StreamHead, StreamState } from "@docket-agent/core";
import type { Operation } from "./apply.js";

/** How appends become rows, and how rows are checked on their way back. */

export const headColumns = "name, revision, summary, wake_at, finished, seal";

export interface HeadRow {
  readonly name: string;
  readonly revision: number;
  readonly summary: string;
  readonly wake_at: number | null;
  readonly finished: boolean;
  readonly seal: Buffer;
}

export const maxRevision = 2 ** 31 - 1;
const maxAppendCharacters = 128 * 1024 * 1024;

const sealOf = (stream: string, { summary, wakeAt, finished }: StreamState) =>
  hash("sha256", `${stream} ${wakeAt} ${finished} ${summary}`);

/** Undefined when the row is not as it was written. */
export function headOf({ name: stream, revision, summary, wake_at: wakeAt, finished, seal }: HeadRow) {
  const head: StreamHead = { stream, revision, summary, wakeAt, finished };
  return sealOf(stream, head) === seal.toString("hex") ? head : undefined;
}

/** A stream's chain starts from its name. `apply` computes the same links. */
export const link = (before: Buffer, events: string): Buffer =>
  hash("sha256", Buffer.concat([before, Buffer.from(events)]), "buffer");

export const eventsIn = (text: string): StoredEvent[] =>
  text.split("\n").map((line) => ({ half: line[0] === "b" ? "book" : "execution", json: line.slice(1) }));

export const isStreamName = (name: string): boolean => name.length <= 200 && /^[a-z0-9_.-]+\/[a-z0-9_.-]+$/.test(name);

const textsOf = ({ events, values = [], state }: Append) =>
  [...events, ...values].map(({ json }) => json).concat(state?.summary ?? []);

export const sizeOf = (append: Append): number => textsOf(append).reduce((sum, text) => sum + text.length, 0);

/** Why the append is refused, if it is. One that PostgreSQL refused would take its whole batch with it. */
export function faultIn(append: Append): string | undefined {
  const { stream, expected, claim, events, values = [], state } = append;
  if (!isStreamName(stream)) return "that is not the name of a stream";
  if (events.length === 0 || (expected === 0 && !state)) return "it needs events, and a new stream needs a state";
  const isCount = (number: number) => Number.isInteger(number) && number >= 0 && number <= maxRevision - events.length;
  if (!isCount(expected) || !isCount(claim?.epoch ?? 0)) return "its revision or its epoch is out of range";
  if (state && !(typeof state.finished === "boolean" && (state.wakeAt === null || Number.isFinite(state.wakeAt)))) {
    return "its `wakeAt` or its `finished` has the wrong type";
  }
  if (sizeOf(append) > maxAppendCharacters) return `it is longer than ${maxAppendCharacters} characters`;
  const isLine = (text: string) => !text.includes("\n") && !text.includes("\0") && text.isWellFormed();
  if (!textsOf(append).every(isLine)) return "it holds something other than a line of well-formed JSON";
  return values.every((value) => hash("sha256", value.json) === value.hash) ? undefined : "a value has the wrong hash";
}

export const operationOf = ({ stream, expected, claim, events, values, state }: Append): Operation => ({
  type: "append",
  stream,
  base: expected,
  revision: expected + events.length,
  epoch: claim?.epoch,
  events: events.map(({ half, json }) => (half === "book" ? "b" : "e") + json).join("\n"),
  large: values?.length ? values : undefined,
  ...(state && {
    seal: sealOf(stream, state),
    summary: state.summary,
    wake_at: state.wakeAt,
    finished: state.finished,
  }),
});
