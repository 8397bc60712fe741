import { endOf, holds } from "../format/change.js";
import { recordTypes } from "../format/record.js";
import type { FoundRecord, Salvage, SalvagedStream } from "./salvage.js";

/** What a repair keeps of a stream. */
export interface KeptStream {
  readonly stream: string;
  readonly records: readonly FoundRecord[];
  /** How many of its first events. */
  readonly revision: number;
  /** The newest record that has a state, and whether no later state can have been lost. */
  readonly stateFrom: FoundRecord | undefined;
  readonly stateCurrent: boolean;
  /** Undefined when it lost nothing. */
  readonly loss: string | undefined;
}

/** The first revision from `from` on whose event none of the records holds. */
function firstGap(records: readonly FoundRecord[], from: number, revision: number): number {
  const held = new Uint8Array(revision);
  for (const each of records) {
    for (let index = 0; index < each.halves.length; index++) {
      if (holds(each.type, each.halves.charAt(index))) held[each.from + index] = 1;
    }
  }
  const gap = held.indexOf(0, from);
  return gap < 0 ? revision : gap;
}

function keep(stream: string, { records, revision }: SalvagedStream, found: Salvage, untraced: boolean): KeptStream {
  const gap = firstGap(records, 0, revision);
  const [lostUse] = records
    .flatMap(({ uses }) => uses)
    .filter(([at, hash]) => at < gap && !found.values.has(hash))
    .sort(([a], [b]) => a - b);
  const [stateFrom] = records.filter(({ finished }) => finished !== undefined).sort((a, b) => endOf(b) - endOf(a));
  // Only a record of the log can show that the state did not change.
  const logged = records.filter(({ type }) => type === recordTypes.change);
  const stateCurrent = stateFrom !== undefined && firstGap(logged, endOf(stateFrom), revision) === revision;

  const kept = lostUse?.[0] ?? gap;
  let loss: string | undefined;
  if (lostUse) loss = `The value ${lostUse[1]}, which it refers to, was lost.`;
  else if (gap < revision) loss = `Its event ${gap + 1} was lost.`;
  else if (!stateCurrent) loss = "Its summary was lost.";
  else if (untraced && !stateFrom?.finished) {
    loss = "It was unfinished when commits were lost that may have been its own.";
  }
  return {
    stream,
    records,
    revision: kept,
    stateFrom,
    stateCurrent,
    loss: loss && `${loss} Events kept: ${kept} of ${revision}.`,
  };
}

/** Decides what each stream keeps, in the order of creation, and describes the losses that belong to none. */
export function assess(found: Salvage): { streams: KeptStream[]; notes: string[] } {
  const vanished = found.created - found.removed - found.streams.size;
  const untraced = [...found.untraced, ...(vanished > 0 ? [`streams that are lost, names and all (${vanished})`] : [])];
  const streams = [...found.streams]
    .sort(([, a], [, b]) => a.ordinal - b.ordinal)
    .map(([stream, salvaged]) => keep(stream, salvaged, found, untraced.length > 0));

  const notes: string[] = [];
  if (untraced.length > 0) {
    notes.push(
      `Some of the loss cannot be tied to a stream: ${untraced.join("; ")}. So every unfinished stream counts as ` +
        "affected. A task that was submitted or reopened in the lost commits has left no trace of that.",
    );
  }
  if (!found.manifest) {
    notes.push("With the manifest lost, the ledger is taken from the files that are there, and their own numbering.");
  }
  return { streams, notes };
}
