import { describe, expect, test } from "vitest";
import { memoryDriver, storeKit } from "../dist/testing/index.js";
import { outcomesOf } from "./kit-support.js";

function memorySubject() {
  const driver = memoryDriver();
  const streamOf = ({ name }, stream) => driver.ledgers.get(name).streams.get(stream);
  let places = 0;
  return {
    driver,
    rewrites: true,
    fresh: () => ({ name: `ledger-${places++}` }),
    lose: ({ name }) => driver.ledgers.delete(name),
    loseEvents: (options, stream) => streamOf(options, stream).events.splice(0),
    damageEvent: (options, stream) => streamOf(options, stream).events.splice(0, 1, { half: "book", json: "1" }),
    damageValue: ({ name }, hash) => driver.ledgers.get(name).values.set(hash, "1"),
  };
}

test("the memory store passes, and the cases that need compact() are skipped", async () => {
  const { failed, skipped } = await outcomesOf(storeKit(memorySubject()));
  expect(failed).toEqual({});
  expect(Object.entries(skipped)).toEqual(
    Array(6).fill([expect.stringContaining("after compacting"), "The store has no compact()."]),
  );
});

/** The names of the cases that fail when the driver's `open` is replaced. */
async function failuresWith(open) {
  const subject = memorySubject();
  const driver = { ...subject.driver, open: (options, mode) => open(subject.driver, options, mode) };
  const failed = [];
  for (const { name, run } of storeKit({ ...subject, driver })) await run().catch(() => failed.push(name));
  return failed;
}

const changing = (change) => async (driver, options, mode) => {
  const store = await driver.open(options, mode);
  return { ...store, ...change(store) };
};

describe("the kit fails a store that", () => {
  test.for([
    [
      "starts empty when its storage is gone",
      "damage: a lost ledger is missing, never empty",
      (driver, options, mode) =>
        driver.open(options, mode).catch(() => driver.create(options).then(() => driver.open(options, mode))),
    ],
    [
      "reads lost events as an absent stream",
      "damage: lost events of a stream just written never read as absent",
      changing((store) => ({ read: (...given) => store.read(...given).catch(() => undefined) })),
    ],
    [
      "ignores the fence",
      "claim: a released claim is fenced, and its append changes nothing",
      changing((store) => ({ append: (append) => store.append({ ...append, claim: undefined }) })),
    ],
    [
      "ignores the expected revision",
      "append: a wrong revision is a conflict, and changes nothing",
      changing((store) => ({
        append: async (append) =>
          store.append({ ...append, expected: (await store.read(append.stream))?.head.revision ?? 0 }),
      })),
    ],
    [
      "parses and rewrites JSON",
      "read: awkward JSON comes back as it was given",
      changing((store) => ({
        append: (append) => {
          const events = append.events.map(({ half, json }) => ({ half, json: JSON.stringify(JSON.parse(json)) }));
          return store.append({ ...append, events });
        },
      })),
    ],
    [
      "lists finished streams as unfinished",
      "list: unfinished follows the latest state, in both directions",
      changing((store) => ({ list: (query) => store.list({ ...query, unfinished: false }) })),
    ],
  ])("%s", async ([, failing, open]) => {
    expect(await failuresWith(open)).toContain(failing);
  });
});
