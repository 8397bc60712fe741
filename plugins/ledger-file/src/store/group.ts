import type { Append, AppendResult, LargeValue } from "@docket-agent/core";
import type { Located } from "../archive/archive.js";
import { type Change, endOf, halvesOf, type State, type ValueUse } from "../format/change.js";
import type { Contents } from "./contents.js";

/** The outcome of a group of appends: a result for each, and the content of their frame. */
export interface Group {
  readonly results: readonly AppendResult[];
  readonly changes: readonly Change[];
  readonly values: ReadonlyMap<string, LargeValue>;
}

interface Archived {
  readonly streams: Map<string, Located | undefined>;
  readonly values: Map<string, boolean>;
}

/** Asks the archive about the names and hashes that are not in memory. */
async function lookUp({ table, archive }: Contents, appends: readonly Append[]): Promise<Archived> {
  const found: Archived = { streams: new Map(), values: new Map() };
  const reads: Promise<unknown>[] = [];
  for (const { stream, values } of appends) {
    if (!table.rows.has(stream) && !found.streams.has(stream) && !archive.rulesOut(stream)) {
      found.streams.set(stream, undefined);
      reads.push(archive.head(stream).then((located) => found.streams.set(stream, located)));
    }
    for (const { hash } of values ?? []) {
      if (found.values.has(hash) || table.valueRecord(hash)) continue;
      found.values.set(hash, false);
      // The stored copy is read, and so verified, since a commit is about to rely on it.
      reads.push(archive.valueRecord(hash).then((record) => found.values.set(hash, record !== undefined)));
    }
  }
  await Promise.all(reads);
  return found;
}

/**
 * Decides each append in order, as if those before it were applied. It changes nothing. `contents` must not change
 * meanwhile.
 */
export async function decide(contents: Contents, appends: readonly Append[]): Promise<Group> {
  const archived = await lookUp(contents, appends);
  const { table } = contents;
  const earlier = new Map<string, Change>();
  const summaries = new Map<string, string>();
  const changes: Change[] = [];
  const values = new Map<string, LargeValue>();
  let streams = table.streams;

  const results = appends.map((append): AppendResult => {
    const { stream, expected, events } = append;
    const known = table.rows.get(stream) ?? archived.streams.get(stream);
    const before = earlier.get(stream);
    if (expected !== (before ? endOf(before) : (known?.head.revision ?? 0))) return "conflict";
    const summary = summaries.get(stream) ?? known?.head.summary;
    if (append.seen !== undefined && summary !== undefined && append.seen !== summary) return "conflict";
    if (append.state) summaries.set(stream, append.state.summary);

    let state: State | undefined = append.state;
    // A checkpoint may archive the stream, so its first change in each log must not depend on an earlier state.
    if (!state && !before && !table.tail.changes.has(stream)) state = known?.head;
    if (state) {
      state = { summary: state.summary, wakeAt: state.wakeAt, finished: state.finished, damage: known?.head.damage };
    }
    for (const value of append.values ?? []) {
      if (archived.values.get(value.hash) === false) values.set(value.hash, value);
    }
    const uses = (append.values ?? []).map(({ hash }): ValueUse => [expected, hash]);
    const ordinal = known?.ordinal ?? before?.ordinal ?? ++streams;
    const change = { stream, ordinal, from: expected, halves: halvesOf(events), events, uses, state };
    earlier.set(stream, change);
    changes.push(change);
    return "committed";
  });
  return { results, changes, values };
}
