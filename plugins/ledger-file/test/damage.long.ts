import { hash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answersOf, appendOf, commit, copyOf, fingerprint, flip, populated, scratch, site } from "./support/ledgers.ts";

const sizeOf = (path) => fs.statSync(path).size;
/** Where a file's content ends: a log goes on with zeros. */
const usedBytes = (path) => fs.readFileSync(path).findLastIndex((byte) => byte !== 0) + 1;

const harms = {
  deleted: (path) => fs.rmSync(path),
  emptied: (path) => fs.truncateSync(path),
  "cut short": (path) => fs.truncateSync(path, Math.max(0, usedBytes(path) - 1)),
  "cut in half": (path) => fs.truncateSync(path, sizeOf(path) >> 1),
  lengthened: (path) => fs.appendFileSync(path, "x"),
  "flipped at its start": (path) => flip(path, 0),
  "flipped in its middle": (path) => flip(path, usedBytes(path) - Math.min(usedBytes(path) >> 1, 900)),
  "flipped at its end": (path) => flip(path, usedBytes(path) - 1),
  "swapped for a symlink": (path) => {
    const target = join(scratch(), "real");
    fs.renameSync(path, target);
    fs.symlinkSync(target, path);
  },
};

/** Every stream is as it was, or is marked and holds the first of its events. */
function expectRepaired({ streams }, before, { affected, notes }) {
  for (const [stream, original] of Object.entries(before.streams)) {
    const { damage } = affected.find((each) => each.stream === stream) ?? {};
    if (!streams[stream]) expect(notes.join()).toMatch(/cannot be tied to a stream/);
    else if (damage) expect(streams[stream].events).toEqual(original.events.slice(0, streams[stream].head.revision));
    else if (notes.length === 0) expect(streams[stream]).toEqual(original);
    if (damage) expect(streams[stream].head).toMatchObject({ damage, finished: false, wakeAt: null });
  }
}

describe.for(Object.entries(harms))("each file in turn, %s", ([, harm]) => {
  test("is refused by name or changes no answer; a restore brings all back; a repair invents nothing", async () => {
    const original = await populated();
    const { before, hashes } = original;
    const backup = await original.backup();
    const kinds = new Set(original.files().map((name) => name.split("/")[0]));
    expect([...kinds]).toEqual(["archive", "book", "index", "lock", "log", "manifest", "partitions", "values"]);

    for (const name of original.files()) {
      const ledger = copyOf(original);
      harm(ledger.path(name));
      const harmed = fingerprint(ledger.root);
      const outcome = await ledger.answers(hashes).catch((thrown) => thrown);
      const { faults } = await ledger.verify();
      if (outcome instanceof Error) {
        expect(outcome.message).toContain(ledger.path(name));
        expect(faults.map(({ file, code }) => [file, code])).toEqual([[name, outcome.code]]);
        const writing = ledger.open().then((store) => answersOf(store, hashes).finally(() => store.close()));
        await expect(writing).rejects.toMatchObject({ code: outcome.code, file: name });
      } else {
        expect(outcome, name).toEqual(before);
      }
      expect(fingerprint(ledger.root)).toEqual(harmed);
      if (outcome.code === "ledger_unsafe") continue;

      const repaired = copyOf(ledger);
      const repair = await repaired.repair();
      expectRepaired(await repaired.answers(), before, repair);
      expect((await repaired.verify()).faults).toEqual([]);

      await ledger.restore(backup);
      expect(await ledger.answers(hashes), name).toEqual(before);
    }
  });
});

test("an absent or empty ledger asks about the volume, then names restore, and create last", async () => {
  const ledger = site();
  const leftovers = [
    () => {},
    () => fs.mkdirSync(ledger.root, 0o755),
    () => fs.mkdirSync(ledger.path("lost+found")),
    () => fs.mkdirSync(ledger.path("log"), 0o700),
  ];
  for (const leave of leftovers) {
    leave();
    const before = fingerprint(ledger.home);
    const message = expect.stringMatching(/volume mounted.*docket ledger restore.*docket ledger create$/s);
    for (const mode of ["read", "write"]) {
      await expect(ledger.open(mode)).rejects.toMatchObject({ code: "ledger_missing", message });
    }
    expect((await ledger.verify()).faults[0]).toMatchObject({ code: "ledger_missing", message });
    await expect(ledger.repair()).rejects.toMatchObject({ code: "ledger_missing", message });
    expect(fingerprint(ledger.home)).toEqual(before);
  }
});

test("a newer format is refused by every command, and nothing is changed", async () => {
  const ledger = await populated();
  const backup = await ledger.backup();
  const text = 'docket ledger format 3\n{"anything":"at all"}\n';
  fs.writeFileSync(ledger.path("manifest"), `${text}${hash("sha256", text)}\n`);
  const before = fingerprint(ledger.root);
  for (const command of [ledger.open, () => ledger.open("read"), ledger.repair, () => ledger.restore(backup)]) {
    await expect(command()).rejects.toMatchObject({ code: "ledger_too_new" });
  }
  expect((await ledger.verify()).faults).toMatchObject([{ code: "ledger_too_new", file: "manifest" }]);
  expect(fingerprint(ledger.root)).toEqual(before);
});

test.for([true, false])(
  "an old manifest put back is refused, and a repair keeps all (later commits: %s)",
  async (more) => {
    const ledger = await populated();
    const old = fs.readFileSync(ledger.path("manifest"));
    const store = await ledger.open();
    await commit(store, appendOf("task/newer", 0, { finished: true }));
    await store.compact();
    if (more) await commit(store, appendOf("task/newest", 0));
    await store.close();
    const { streams } = await ledger.answers();
    fs.writeFileSync(ledger.path("manifest"), old);
    await expect(ledger.open()).rejects.toMatchObject({ code: "ledger_missing" });
    await ledger.repair();
    const eventsOf = (all) => Object.entries(all).map(([stream, { events }]) => [stream, events]);
    expect(eventsOf((await ledger.answers()).streams)).toEqual(eventsOf(streams));
  },
);

test("the log of another ledger cannot stand in", async () => {
  const [ledger, other] = [site(), site()];
  await commit(await ledger.start(), appendOf("task/a", 0));
  await other.create();
  fs.copyFileSync(other.path("log/0000000001"), ledger.path("log/0000000001"));
  await expect(ledger.open("read")).rejects.toMatchObject({ code: "ledger_damaged", file: "log/0000000001" });
});

test("damage that a running writer meets stops its commits and its checkpoints", async () => {
  const ledger = await populated();
  const store = await ledger.open();
  for (const name of ledger.files("index/")) flip(ledger.path(name), sizeOf(ledger.path(name)) - 1);
  const before = fingerprint(ledger.root);
  // Whether the name is taken cannot be known, so it must not be treated as new.
  await expect(store.append(appendOf("task/r1-0x", 0))).rejects.toMatchObject({ code: "ledger_damaged" });
  await expect(store.append(appendOf("task/long", 6))).rejects.toMatchObject({ code: "ledger_damaged" });
  await expect(store.compact()).rejects.toMatchObject({ code: "ledger_damaged" });
  await store.close();
  expect(fingerprint(ledger.root)).toEqual(before);
});

test("no commit is acknowledged that relies on a damaged copy of its value", async () => {
  const ledger = await populated();
  const store = await ledger.open();
  const [hash] = ledger.hashes;
  const values = [{ hash, json: await store.readValue(hash) }];
  for (const name of ledger.files("values/")) flip(ledger.path(name), 200);
  await expect(store.append(appendOf("task/new", 0, { values }))).rejects.toMatchObject({ code: "ledger_damaged" });
});

test("verify lists every fault, not just the first", async () => {
  const ledger = await populated();
  const [archive, index, log, partition, value] = ["archive", "index", "log", "partitions", "values"].map(
    (folder) => ledger.files(`${folder}/`)[0],
  );
  expect(await ledger.verify()).toMatchObject({ files: ledger.files().length, streams: 10, faults: [], notes: [] });
  flip(ledger.path(archive), 20);
  flip(ledger.path(log), 8300);
  fs.rmSync(ledger.path(index));
  fs.chmodSync(ledger.path(partition), 0o644);
  fs.chmodSync(ledger.path("values"), 0o755);
  fs.truncateSync(ledger.path(value), 5);
  const found = async () => Object.fromEntries((await ledger.verify()).faults.map(({ file, code }) => [file, code]));
  const selfEvident = {
    ...{ [archive]: "ledger_damaged", [log]: "ledger_damaged", [value]: "ledger_damaged" },
    ...{ [partition]: "ledger_unsafe", values: "ledger_unsafe" },
  };
  expect(await found()).toEqual({ ...selfEvident, [index]: "ledger_missing" });
  fs.rmSync(ledger.path("manifest"));
  expect(await found()).toEqual({ ...selfEvident, manifest: "ledger_missing" });
});
