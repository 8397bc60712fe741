import type { StoredEvent, StreamHead, StreamState } from "@docket-agent/core";
import { countWhile } from "../search.js";
import { compressedRecord, plainMark, readBody } from "./body.js";
import { recordHeaderBytes, recordTypes, typeOf } from "./record.js";

export type State = StreamState & Pick<StreamHead, "damage">;

/** The append that began at this revision refers to the value with this hash. */
export type ValueUse = readonly [revision: number, hash: string];

/** What a record says of some consecutive events of one stream. */
export interface Heading {
  readonly stream: string;
  /** The stream's place in the order of creation, from 1. */
  readonly ordinal: number;
  /** How many events the stream had before these. */
  readonly from: number;
  /** A letter for each event: `b` for the task book (the operator's events), `e` for execution. */
  readonly halves: string;
  readonly uses: readonly ValueUse[];
  /** The state after them, where it is recorded. */
  readonly state: State | undefined;
}

export interface Change extends Heading {
  readonly events: readonly StoredEvent[];
}

/**
 * Consecutive events of one stream, as a checkpoint stores them: one record of its book events, and one of the rest.
 */
export interface Piece {
  readonly stream: string;
  readonly ordinal: number;
  readonly from: number;
  /** Whether it leaves its stream finished. */
  readonly finished: boolean;
  /** Holds the state too. */
  execution: Buffer;
  book: Buffer;
}

type HeadingLine = [string, number, number, string, ValueUse[], (number | null)?, boolean?, string?];

const newline = 0x0a;

export const endOf = ({ from, halves }: Pick<Heading, "from" | "halves">): number => from + halves.length;

export const halvesOf = (events: readonly StoredEvent[]): string =>
  events.map(({ half }) => (half === "book" ? "b" : "e")).join("");

/** The heading's line, and the summary's, which is empty in a record that has no state. */
function headingText({ stream, ordinal, from, halves, uses }: Heading, state: State | undefined): string {
  const line: unknown[] = [stream, ordinal, from, halves, uses];
  if (state) line.push(state.wakeAt, state.finished);
  if (state?.damage !== undefined) line.push(state.damage);
  return `${JSON.stringify(line)}\n${state?.summary ?? ""}\n`;
}

export const linesOf = (events: readonly StoredEvent[]): string => events.map(({ json }) => `${json}\n`).join("");

/** The payload of a change's record in the log. */
export const changeText = (change: Change): string =>
  headingText(change, change.state) + plainMark + linesOf(change.events);

function afterLines(lines: Buffer, from: number, count: number): number {
  let at = from;
  for (let left = count; left > 0; left--) at = lines.indexOf(newline, at) + 1;
  return at;
}

/** `lines` has a line for each event of the heading. */
export async function pieceOf(heading: Heading, lines: Buffer): Promise<Piece> {
  const { stream, ordinal, from, halves, state } = heading;
  const bookLines: Buffer[] = [];
  const executionLines: Buffer[] = [];
  let at = 0;
  const runs = halves.match(/b+|e+/g) ?? [];
  for (const [index, run] of runs.entries()) {
    const end = index === runs.length - 1 ? lines.length : afterLines(lines, at, run.length);
    (run.startsWith("b") ? bookLines : executionLines).push(lines.subarray(at, end));
    at = end;
  }
  const execution = await compressedRecord(
    recordTypes.execution,
    headingText(heading, state),
    Buffer.concat(executionLines),
  );
  const book = await compressedRecord(recordTypes.book, headingText(heading, undefined), Buffer.concat(bookLines));
  return { stream, ordinal, from, finished: state?.finished === true, execution, book };
}

/** Where a record's body starts, with its mark: after the heading's line and the summary's. */
export const bodyOffset = (record: Buffer): number =>
  record.indexOf(newline, record.indexOf(newline, recordHeaderBytes) + 1) + 1;

export function headingOf(record: Buffer): Heading {
  const lineEnd = record.indexOf(newline, recordHeaderBytes);
  const summaryEnd = record.indexOf(newline, lineEnd + 1);
  const line: HeadingLine = JSON.parse(record.toString("utf8", recordHeaderBytes, lineEnd));
  const [stream, ordinal, from, halves, uses, wakeAt = null, finished, damage] = line;
  const summary = record.toString("utf8", lineEnd + 1, summaryEnd);
  const state = finished === undefined ? undefined : { summary, wakeAt, finished, damage };
  return { stream, ordinal, from, halves, uses, state };
}

export function headOf(stream: string, revision: number, { summary, wakeAt, finished, damage }: State): StreamHead {
  const head = { stream, revision, summary, wakeAt, finished };
  return damage === undefined ? head : { ...head, damage };
}

/** The head that a piece's execution record leaves its stream with. */
export function headAfter({ stream, from, halves, state }: Heading): StreamHead {
  if (!state) throw new Error(`A piece of ${stream} has no state.`);
  return headOf(stream, from + halves.length, state);
}

/** Whether a record of this type holds the events that `halves` marks with this letter. */
export const holds = (type: number, letter: string): boolean =>
  type === recordTypes.change || (type === recordTypes.book) === (letter === "b");

/** The revisions from `from` up to `to`. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

/** Puts the record's events that are in the range into `events`, which starts at the range's start. */
export function placeEvents(record: Buffer, { from, to }: Range, events: StoredEvent[]): void {
  const heading = headingOf(record);
  const [first, last] = [Math.max(from, heading.from), Math.min(to, endOf(heading))];
  if (first >= last) return;
  const type = typeOf(record);
  const lines = readBody(record, bodyOffset(record));
  for (let revision = heading.from, at = 0; revision < last; revision++) {
    const letter = heading.halves.charAt(revision - heading.from);
    if (!holds(type, letter)) continue;
    const end = lines.indexOf(newline, at);
    const half = letter === "b" ? "book" : "execution";
    if (revision >= first) events[revision - from] = { half, json: lines.toString("utf8", at, end) };
    at = end + 1;
  }
}

/** Of items that each begin where the one before ends, those that may have events in the range. */
export function within<Item>(items: readonly Item[], startOf: (item: Item) => number, { from, to }: Range): Item[] {
  const first = Math.max(0, countWhile(items, (item) => startOf(item) <= from) - 1);
  return items.slice(
    first,
    countWhile(items, (item) => startOf(item) < to),
  );
}
