import fs from "node:fs";
import { describe, expect, test } from "vitest";
import {
  appendOf,
  commit,
  copyOf,
  fingerprint,
  flip,
  names,
  noise,
  populated,
  site,
  valueFor,
} from "./support/ledgers.ts";

const hundred = names(100);
const victim = hundred[41];

/** A hundred streams that were committed together, in one frame. */
async function hundredStreams({ finished = false, compacted = false }) {
  const ledger = site();
  const store = await ledger.start();
  await commit(store, ...hundred.map((stream) => appendOf(stream, 0, { finished })));
  if (compacted) await store.compact();
  await store.close();
  return { ...ledger, before: await ledger.answers() };
}

describe.for([
  ["log", {}, 0],
  ["book", { compacted: true }, 0],
  ["partitions", { compacted: true }, 1],
  ["book", { compacted: true, finished: true }, 0],
  ["archive", { compacted: true, finished: true }, 1],
])("one record of 100 is damaged in %s/ (%o)", ([folder, setting, kept]) => {
  test("the error names it, and a repair keeps its bytes and the other 99", async () => {
    const ledger = await hundredStreams(setting);
    const [name] = ledger.files(`${folder}/`);
    // The byte is in the stream's own name, so the record cannot say whose it is.
    flip(ledger.path(name), fs.readFileSync(ledger.path(name)).indexOf(victim) + 6);
    const bytes = fs.readFileSync(ledger.path(name));
    await expect(ledger.answers()).rejects.toThrow(name);
    await expect(ledger.open("read").then((store) => store.read(victim))).rejects.toThrow(victim);
    expect((await ledger.verify()).notes).toEqual([expect.stringContaining(`A repair would block ${victim}.`)]);

    const { affected, setAside, notes } = await ledger.repair();
    expect([affected, notes]).toEqual([[{ stream: victim, damage: expect.stringContaining("was lost") }], []]);
    expect(setAside.map((path) => fs.readFileSync(path).equals(bytes))).toEqual([true]);
    const after = await ledger.answers();
    const summary = folder === "book" ? ledger.before.streams[victim].head.summary : "null";
    const head = { stream: victim, revision: kept, summary, wakeAt: null, finished: false, damage: affected[0].damage };
    const events = ledger.before.streams[victim].events.slice(0, kept);
    expect(after.streams).toEqual({ ...ledger.before.streams, [victim]: { head, events } });
    expect(after.heads.map(({ stream }) => stream)).toEqual(hundred.toReversed());
  });
});

test("whichever byte of a frame is flipped, a repair marks one stream at most and loses no other", async () => {
  const original = site();
  const store = await original.start();
  await commit(store, ...names(2).map((stream) => appendOf(stream, 0, { bytes: 1 })));
  await store.close();
  const before = await original.answers();
  const end = fs.readFileSync(original.path("log/0000000001")).findLastIndex((byte) => byte !== 0);
  for (let offset = 8192; offset <= end; offset += 5) {
    const ledger = copyOf(original);
    flip(ledger.path("log/0000000001"), offset);
    const { affected, notes } = await ledger.repair();
    expect([affected.length <= 1, notes], `byte ${offset}`).toEqual([true, []]);
    const marked = Object.fromEntries(affected.map(({ stream }) => [stream, expect.objectContaining({ events: [] })]));
    expect((await ledger.answers()).streams).toEqual({ ...before.streams, ...marked });
  }
});

test("a lost value marks exactly the streams that refer to it, from the append that does", async () => {
  const ledger = site();
  const store = await ledger.start();
  const [lost, other] = [1, 2].map((seed) => valueFor(noise(seed, 5000)));
  await commit(store, appendOf("task/a", 0), appendOf("task/a", 2, { values: [lost], finished: true }));
  await commit(store, appendOf("task/b", 0, { values: [other] }));
  await store.compact();
  await commit(store, appendOf("task/c", 0, { values: [lost] }));
  await store.close();
  flip(ledger.path(ledger.files("values/")[0]), 200);

  const damage = expect.stringContaining(lost.hash);
  expect((await ledger.repair()).affected).toEqual(["task/a", "task/c"].map((stream) => ({ stream, damage })));
  const { heads, values } = await ledger.answers([other.hash]);
  expect([heads.map(({ revision }) => revision), values[other.hash]]).toEqual([[0, 2, 2], other.json]);
});

test.for(["manifest", "lock", "index"])("a lost %s costs nothing", async (name) => {
  const ledger = await populated();
  fs.rmSync(ledger.path(name), { recursive: true });
  expect((await ledger.repair()).affected).toEqual([]);
  expect(await ledger.answers(ledger.hashes)).toEqual(ledger.before);
  expect(await (await ledger.open()).append(appendOf("task/r1-0x", 0))).toBe("conflict");
});

test.for([["log"], ["partitions", "book"]])("a loss without names (%s) marks every unfinished stream", async (lost) => {
  const ledger = site();
  const store = await ledger.start();
  await commit(store, appendOf("task/done", 0, { finished: true }), appendOf("task/old", 0));
  await store.compact();
  await commit(store, appendOf("task/new", 0));
  await store.close();
  for (const name of lost.flatMap((folder) => ledger.files(`${folder}/`))) {
    if (!fs.readFileSync(ledger.path(name)).includes("task/done")) fs.rmSync(ledger.path(name));
  }
  const { affected, notes } = await ledger.repair();
  expect(affected.map(({ stream }) => stream)).toEqual([lost[0] === "log" ? "task/old" : "task/new"]);
  expect(notes).toEqual([expect.stringContaining("cannot be tied to a stream")]);
});

test("a stream that kept no event can go on, and keeps its mark through archiving and a later repair", async () => {
  const ledger = await hundredStreams({ compacted: true });
  const [page] = ledger.files("book/");
  flip(ledger.path(page), 20);
  const [{ stream, damage }] = (await ledger.repair()).affected;
  const store = await ledger.open();
  const closing = appendOf(stream, 0, { finished: true });
  await commit(store, closing);
  await store.compact();
  await store.close();
  const expected = { head: { stream, revision: 2, ...closing.state, damage }, events: closing.events };
  expect((await ledger.answers()).streams[stream]).toEqual(expected);
  fs.rmSync(ledger.path("index"), { recursive: true });
  expect((await ledger.repair()).affected).toEqual([]);
  expect((await ledger.answers()).streams[stream]).toEqual(expected);
});

test("a stream that kept no event keeps its later ones, in whichever order its partitions are read", async () => {
  const ledger = site();
  let store = await ledger.start();
  await commit(store, appendOf("task/a", 0));
  await store.compact();
  await store.close();
  flip(ledger.path(ledger.files("book/")[0]), 20);
  await ledger.repair();

  // Partitions are listed by size. The second is larger than the repair's, and too small to be merged with it.
  const [later, closing] = [appendOf("task/a", 0, { bytes: 200 }), appendOf("task/a", 2, { finished: true })];
  store = await ledger.open();
  for (const append of [later, appendOf("task/b", 0)]) await commit(store, append).then(() => store.compact());
  await store.close();
  store = await ledger.open();
  expect.soft((await store.read("task/a")).events).toEqual(later.events);
  await commit(store, closing);
  await store.compact();
  expect((await store.read("task/a")).events).toEqual([...later.events, ...closing.events]);
});

test("a repair of a healthy ledger changes nothing", async () => {
  const ledger = await populated();
  const before = fingerprint(ledger.root);
  expect(await ledger.repair()).toEqual({ setAside: [], affected: [], notes: ["Nothing in the ledger is damaged."] });
  expect(fingerprint(ledger.root)).toEqual(before);
});
