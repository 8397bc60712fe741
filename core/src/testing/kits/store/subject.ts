import type { LedgerDriver, LedgerStore } from "../../../contract/ledger.js";
import { type Case, caseOf } from "../case.js";

/** A store under test. The kit calls the hooks that harm the storage only while no store has it open. */
export interface StoreSubject<Options = unknown> {
  readonly driver: LedgerDriver<Options>;
  /** Set for a store that has `sharing`. */
  readonly shared?: boolean | undefined;
  /** Set for a store that has `rewrite`. */
  readonly rewrites?: boolean | undefined;
  /** Options for a place that holds no ledger, another at each call. The subject cleans these places up. */
  fresh(): Options | Promise<Options>;
  /** Removes the whole storage, as an unmounted volume or a dropped schema would. */
  lose(options: Options): void | Promise<void>;
  /** Deletes the stored events of the stream behind the store's back. Other data may go with them. */
  loseEvents(options: Options, stream: string): void | Promise<void>;
  /** Changes a stored event of the stream, and no checksum. */
  damageEvent(options: Options, stream: string): void | Promise<void>;
  /** Changes the stored value, and no checksum. */
  damageValue(options: Options, hash: string): void | Promise<void>;
}

/** One case's own place, which holds no ledger at first. Stores opened through it are closed after the case. */
export interface Fixture {
  readonly subject: StoreSubject;
  readonly options: unknown;
  open(mode?: "read" | "write", options?: unknown): Promise<LedgerStore>;
  /** Creates the ledger and opens it for writing. */
  start(): Promise<LedgerStore>;
  /** Runs `check` on the store as it is, compacted, reopened for reading, and reopened for writing, which it returns. */
  checkAcrossRestarts(store: LedgerStore, check: (store: LedgerStore) => Promise<void>): Promise<LedgerStore>;
}

export type Rules = Readonly<Record<string, (fixture: Fixture) => Promise<void>>>;

async function runRule(subject: StoreSubject, rule: Rules[string]): Promise<void> {
  const { driver } = subject;
  const options = await subject.fresh();
  const opened: LedgerStore[] = [];
  const open: Fixture["open"] = async (mode = "write", where = options) => {
    const store = await driver.open(where, mode);
    opened.push(store);
    return store;
  };
  const checkAcrossRestarts: Fixture["checkAcrossRestarts"] = async (store, check) => {
    await check(store);
    await store.compact?.();
    await check(store);
    await store.close();
    await check(await open("read"));
    const writer = await open();
    await check(writer);
    return writer;
  };
  try {
    await rule({ subject, options, open, checkAcrossRestarts, start: () => driver.create(options).then(() => open()) });
  } finally {
    await Promise.allSettled(opened.map((store) => store.close()));
  }
}

export const casesOf = (subject: StoreSubject, topic: string, rules: Rules): Case[] =>
  Object.entries(rules).map(([name, rule]) => caseOf(`${topic}: ${name}`, () => runRule(subject, rule)));
