import type { StoredEvent, StreamHead, StreamState } from "@docket-agent/core";
import { packBody, plainMark, unpackBody } from "./body.js";
import { recordHeaderBytes, recordOf, recordTypes, typeOf } from "./record.js";

export type State = StreamState & Pick<StreamHead, "damage">;

/** The append that began at this revision refers to the value with this hash. */
export type ValueUse = readonly [revision: number, hash: string];

interface Span {
  readonly stream: string;
  /** The stream's place in the order of creation, from 1. */
  readonly ordinal: number;
  /** How many events the stream had before these. */
  readonly from: number;
  readonly uses: readonly ValueUse[];
  readonly state: State | undefined;
}

/** Consecutive events of one stream, with the state after them where it is recorded. */
export interface Change extends Span {
  readonly events: readonly StoredEvent[];
}

/** What a record says before its events. `halves` has a `b` or an `e` for each event of the change. */
export interface Heading extends Span {
  readonly halves: string;
  readonly bodyAt: number;
}

/** A change as a checkpoint keeps it: its two halves, each a record for a file of its own kind. */
export interface Piece {
  readonly stream: string;
  readonly ordinal: number;
  readonly from: number;
  /** Holds the state too. */
  execution: Buffer;
  book: Buffer;
}

type HeadingLine = [string, number, number, string, ValueUse[], (number | null)?, boolean?, string?];

function headingText({ stream, ordinal, from, events, uses }: Change, state: State | undefined): string {
  let halves = "";
  for (const { half } of events) halves += half === "book" ? "b" : "e";
  const line = `["${stream}",${ordinal},${from},"${halves}",${uses.length > 0 ? JSON.stringify(uses) : "[]"}`;
  if (!state) return `${line}]\n\n`;
  const damage = state.damage === undefined ? "" : `,${JSON.stringify(state.damage)}`;
  return `${line},${state.wakeAt},${state.finished}${damage}]\n${state.summary}\n`;
}

function lines(events: readonly StoredEvent[], only?: StoredEvent["half"]): string {
  let text = "";
  for (const { half, json } of events) if (only === undefined || half === only) text += `${json}\n`;
  return text;
}

/** The payload of a change's record in the log. */
export const changeText = (change: Change): string =>
  headingText(change, change.state) + plainMark + lines(change.events);

export async function pieceOf(change: Change): Promise<Piece> {
  const recordFor = async (half: StoredEvent["half"], state?: State) => {
    const { mark, body } = await packBody(lines(change.events, half));
    return recordOf(recordTypes[half], headingText(change, state) + mark, body);
  };
  const { stream, ordinal, from, state } = change;
  return { stream, ordinal, from, execution: await recordFor("execution", state), book: await recordFor("book") };
}

export function headingOf(record: Buffer): Heading {
  const lineEnd = record.indexOf(0x0a, recordHeaderBytes);
  const summaryEnd = record.indexOf(0x0a, lineEnd + 1);
  const line: HeadingLine = JSON.parse(record.toString("utf8", recordHeaderBytes, lineEnd));
  const [stream, ordinal, from, halves, uses, wakeAt = null, finished, damage] = line;
  const summary = record.toString("utf8", lineEnd + 1, summaryEnd);
  const state = finished === undefined ? undefined : { summary, wakeAt, finished, damage };
  return { stream, ordinal, from, halves, uses, state, bodyAt: summaryEnd + 1 };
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

/** Puts the events that a record holds into `events`, each at its revision less `first`. */
export function placeEvents(record: Buffer, heading: Heading, events: StoredEvent[], first: number): void {
  const { from, halves, bodyAt } = heading;
  const type = typeOf(record);
  const texts = unpackBody(record, bodyAt).split("\n");
  for (let index = 0, next = 0; index < halves.length; index++) {
    const letter = halves.charAt(index);
    if (!holds(type, letter)) continue;
    events[from + index - first] = { half: letter === "b" ? "book" : "execution", json: texts[next++] ?? "" };
  }
}

/** Reads the one record of a change in the log, or the two of a piece. */
export function changeOf(record: Buffer, book?: Buffer): Change {
  const heading = headingOf(record);
  const { stream, ordinal, from, uses, state } = heading;
  const events = new Array<StoredEvent>(heading.halves.length);
  placeEvents(record, heading, events, from);
  if (book) placeEvents(book, headingOf(book), events, from);
  return { stream, ordinal, from, uses, state, events };
}
