import { hash } from "node:crypto";
import type { Append, StoredEvent, StreamHead, StreamState } from "@docket-agent/core";
import type { Operation } from "./schema/apply.js";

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

/** The column `seal`: a checksum of the stream's name and state. */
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

export const operationOf = ({
  stream,
  expected,
  seen,
  claim,
  events,
  values,
  state,
}: Append): Operation & { type: "append" } => ({
  type: "append",
  stream,
  base: expected,
  seen,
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
