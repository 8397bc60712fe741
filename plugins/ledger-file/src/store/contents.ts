import type { LedgerStore, StreamHead, StreamPage, StreamQuery } from "@docket-agent/core";
import { Archive } from "../archive/archive.js";
import { maxOrdinal } from "../archive/keys.js";
import { failure } from "../faults.js";
import { type Change, changeOf, headOf } from "../format/change.js";
import { recordTypes, splitRecords, typeOf } from "../format/record.js";
import { valueHashOf, valueJsonOf } from "../format/value.js";
import { readEach } from "./pace.js";
import { type Pair, readPair } from "./partitions.js";
import type { WholeSnapshot } from "./snapshot.js";
import { Table } from "./table.js";

/**
 * All that a ledger holds. A checkpoint changes the table and the archive in one step, so each read takes what it
 * needs of both before its first `await`.
 */
export class Contents {
  constructor(
    readonly table: Table,
    public pairs: readonly Pair[],
    public archive: Archive,
  ) {}

  /** Verifies the active partitions and their pages, and replays the logs. */
  static async load({ manifest, logs, fileOf }: WholeSnapshot): Promise<Contents> {
    const table = new Table(manifest.streams);
    const pairs: Pair[] = [];
    for (const ref of manifest.active)
      pairs.push(await readPair(ref, fileOf, (piece, head) => table.load(piece, head)));
    for (const { bytes, frames } of logs) {
      for (const { recordsAt, rosterAt, end } of frames) {
        for (const record of splitRecords(bytes.subarray(recordsAt, rosterAt))) {
          if (typeOf(record) === recordTypes.change) table.apply(changeOf(record));
          else table.tail.values.set(valueHashOf(record), valueJsonOf(record));
        }
        table.tail.logBytes += end - recordsAt;
      }
    }
    return new Contents(table, pairs, Archive.of(manifest.archived, fileOf));
  }

  async read(stream: string, from = 0): ReturnType<LedgerStore["read"]> {
    if (!Number.isSafeInteger(from) || from < 0) throw failure("input_invalid", `${from} is not a revision.`);
    const { table, archive } = this;
    const row = table.rows.get(stream);
    const eventsOf = (changes: readonly (Change | undefined)[]) =>
      changes.flatMap((change) => change?.events.slice(Math.max(0, from - change.from)) ?? []);
    if (!row) {
      const changes = await archive.changes(stream, from);
      const last = changes.at(-1);
      return (
        last?.state && { head: headOf(stream, last.from + last.events.length, last.state), events: eventsOf(changes) }
      );
    }
    const { head, pieces, archived } = row;
    const saved = pieces
      .filter((_, index) => (pieces[index + 1]?.from ?? head.revision) > from)
      .map(({ execution, book }) => changeOf(execution, book));
    const events = eventsOf([...saved, table.frozen?.changes.get(stream), table.tail.changes.get(stream)]);
    return { head, events: from < archived ? eventsOf(await archive.changes(stream, from)).concat(events) : events };
  }

  async readValue(hash: string): Promise<string> {
    const json = this.table.value(hash) ?? (/^[0-9a-f]{64}$/.test(hash) ? await this.archive.value(hash) : undefined);
    if (json !== undefined) return json;
    throw failure("ledger_missing", `The ledger has no value with the hash ${hash}. See: docket ledger verify`);
  }

  /** A cursor is the ordinal of the next page's first stream. */
  async list({ kind, unfinished = false, limit, cursor }: StreamQuery): Promise<StreamPage> {
    if (!(limit >= 1)) throw failure("input_invalid", `A page holds at least one stream, not ${limit}.`);
    if (cursor !== undefined && !/^\d{1,14}$/.test(cursor)) {
      throw failure("input_invalid", "That cursor did not come from this ledger. List from the first page again.");
    }
    const { table, archive } = this;
    const newest = cursor === undefined ? maxOrdinal : Number(cursor);
    const size = Math.floor(limit);
    const recent = table.page(kind, newest, size + 1, unfinished);
    const old = unfinished ? [] : await archive.page(kind, newest, size + 1);
    // A stream that was appended to after it was archived is in both, and the table's head is the later.
    const found = [...new Map<number, Buffer | StreamHead>([...old, ...recent])].sort(([a], [b]) => b - a);
    const headIn = async ([, each]: (typeof found)[number]) =>
      "stream" in each ? each : (await archive.headAt(each)).head;
    const heads: StreamHead[] = [];
    for await (const lot of readEach(found.slice(0, size), headIn)) heads.push(...lot);
    const next = found[size];
    return next ? { heads, next: String(next[0]) } : { heads };
  }
}
