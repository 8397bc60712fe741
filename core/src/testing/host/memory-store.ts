import { hash } from "node:crypto";
import * as z from "zod";
import { codedError } from "../../contract/errors.js";
import type { Append, LedgerDriver, LedgerStore, Rewrite, StoredEvent, StreamHead } from "../../contract/ledger.js";

interface Stream {
  head: StreamHead;
  readonly events: StoredEvent[];
  /** The end of a hash chain over the events. */
  digest: string;
  /** The hashes of its values. */
  readonly uses: string[];
  /** Its place in the order of creation. */
  readonly ordinal: number;
}

export interface MemoryLedger {
  /** In the order of creation. */
  readonly streams: Map<string, Stream>;
  readonly values: Map<string, string>;
  readonly claims: Map<string, { readonly epoch: number; readonly holder: LedgerStore }>;
  epoch: number;
  created: number;
}

export interface MemoryDriver extends LedgerDriver<{ name: string }> {
  /** The storage itself, by name, for tests that lose or damage it. */
  readonly ledgers: Map<string, MemoryLedger>;
}

const chained = (digest: string, events: readonly StoredEvent[]): string =>
  events.reduce((before, { half, json }) => hash("sha256", `${before}${half}${json}`), digest);

const isValid = ({ stream, expected, events, state }: Append): boolean =>
  stream.length <= 200 && /^[\w.-]+\/[\w.-]+$/.test(stream) && events.length > 0 && (expected > 0 || !!state);

function openLedger(ledger: MemoryLedger, mode: "read" | "write"): LedgerStore {
  const { streams, values, claims } = ledger;
  let stopped: Error | undefined =
    mode === "read" ? codedError("internal", "The ledger is open for reading only.") : undefined;
  const damaged = (what: string) => {
    stopped = codedError("ledger_damaged", `${what} is not as it was written.`);
    return stopped;
  };

  const store: LedgerStore = {
    async append(append) {
      const { stream, expected, claim, events, state } = append;
      if (stopped) throw stopped;
      if (!isValid(append)) throw codedError("input_invalid", `The append to ${stream} breaks the contract.`);
      if (claim && (claim.stream !== stream || claims.get(stream)?.epoch !== claim.epoch)) return "fenced";
      const found = streams.get(stream);
      const next = state ?? found?.head;
      if (!next || expected !== (found?.head.revision ?? 0)) return "conflict";
      if (found && append.seen !== undefined && append.seen !== found.head.summary) return "conflict";

      const { summary, wakeAt, finished } = next;
      const head = { stream, revision: expected + events.length, summary, wakeAt, finished };
      const record: Stream = found ?? { head, events: [], digest: "", uses: [], ordinal: ++ledger.created };
      for (const { half, json } of events) record.events.push({ half, json });
      streams.set(stream, Object.assign(record, { head, digest: chained(record.digest, events) }));
      for (const value of append.values ?? []) {
        values.set(value.hash, value.json);
        record.uses.push(value.hash);
      }
      return "committed";
    },
    async read(stream, from = 0, limit = Number.POSITIVE_INFINITY) {
      const found = streams.get(stream);
      if (found && chained("", found.events) !== found.digest) throw damaged(stream);
      return found && { head: found.head, events: found.events.slice(from, from + limit) };
    },
    async readValue(wanted) {
      const json = values.get(wanted);
      if (json === undefined) throw codedError("ledger_missing", `The ledger has no value ${wanted}.`);
      if (hash("sha256", json) !== wanted) throw damaged(`The value ${wanted}`);
      return json;
    },
    async list({ kind, unfinished, limit, cursor }) {
      const matching = [...streams.values()]
        .filter(({ head }) => head.stream.startsWith(`${kind}/`) && !(unfinished && head.finished))
        .filter(({ ordinal }) => cursor === undefined || ordinal <= Number(cursor))
        .reverse();
      const heads = matching.slice(0, limit).map(({ head }) => head);
      const next = matching[limit];
      return next ? { heads, next: String(next.ordinal) } : { heads };
    },
    async rewrite(rewrites) {
      if (stopped) throw stopped;
      const isSeen = ({ head: { stream, revision, summary } }: Rewrite) =>
        streams.get(stream)?.head.revision === revision && streams.get(stream)?.head.summary === summary;
      if (!rewrites.every(isSeen)) return "conflict";
      for (const { head, content } of rewrites) {
        const found = streams.get(head.stream);
        if (!found || !content) streams.delete(head.stream);
        else {
          const { events, state } = content;
          const replaced = { ...state, stream: head.stream, revision: events.length };
          Object.assign(found, { head: replaced, events: [...events], digest: chained("", events), uses: [] });
        }
      }
      const used = new Set([...streams.values()].flatMap(({ uses }) => uses));
      for (const each of values.keys()) if (!used.has(each)) values.delete(each);
      return "committed";
    },
    async claim(stream) {
      if (stopped) throw stopped;
      if (claims.has(stream)) return undefined;
      claims.set(stream, { epoch: ++ledger.epoch, holder: store });
      return { stream, epoch: ledger.epoch };
    },
    async release({ stream, epoch }) {
      if (claims.get(stream)?.epoch === epoch) claims.delete(stream);
    },
    async close() {
      stopped = codedError("internal", "The ledger was used after it was closed.");
      for (const [stream, { holder }] of claims) if (holder === store) claims.delete(stream);
    },
  };
  return store;
}

/** A store for tests, which keeps its ledgers for as long as the driver lives. It allows many writers. */
export function memoryDriver(): MemoryDriver {
  const ledgers = new Map<string, MemoryLedger>();
  return {
    id: "memory",
    ledgers,
    options: z.strictObject({ name: z.string().default("ledger") }),
    async create({ name }) {
      if (ledgers.has(name)) throw codedError("ledger_exists", `There is a ledger named ${name} already.`);
      ledgers.set(name, { streams: new Map(), values: new Map(), claims: new Map(), epoch: 0, created: 0 });
    },
    async open({ name }, mode) {
      const ledger = ledgers.get(name);
      if (!ledger) throw codedError("ledger_missing", `There is no ledger named ${name}.`);
      return openLedger(ledger, mode);
    },
  };
}
