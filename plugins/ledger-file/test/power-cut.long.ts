import fc from "fast-check";
import { expect, test } from "vitest";
import { fileDriver } from "../dist/driver.js";
import { History } from "./support/history.ts";
import { noise, options, valueFor } from "./support/ledgers.ts";
import { lyingDisk, seeded } from "./support/lying-disk.ts";
import { holdsMarker, marked, removalsOf } from "./support/marker.ts";

const wantedCuts = Number(process.env.POWER_CUTS ?? 1000);
// Nothing may depend on the time, or a seed would not repeat its run.
const timeless = { placeCheckMs: 0, quickSyncMs: 0 };
const limits = { ...timeless, checkpointBytes: 5000, closingBytes: 2000, backlogBytes: 12_000, maxPairBytes: 3000 };
const driverOn = (disk, quickSyncMs = 0) => fileDriver({ home: "/home", disk, limits: { ...limits, quickSyncMs } });

async function created(random) {
  const disk = lyingDisk(random);
  await driverOn(disk).create(options);
  return disk;
}

/** Opens the ledger, checks it against the history, and adds to both. */
async function session(disk, history, random, rounds) {
  const store = await driverOn(disk, random(2) * 1e9).open(options, "write");
  try {
    await history.check(store);
    for (let round = 0; round < rounds; round++) {
      await history.work(store, random, 3);
      if (random(2) === 0) await store.compact();
    }
    await history.append(store, "task/alone", random);
  } finally {
    await store.close();
  }
}

/** Runs `work`, and returns what `mishap` leaves at each of its write points. */
async function atEveryPoint(disk, history, mishap, work) {
  const points = [];
  disk.atPoint = (point) => points.push({ point, disk: disk[mishap](), history: history.copy() });
  await work();
  points.push({ point: "the end", disk: disk[mishap](), history: history.copy() });
  return points;
}

async function assertWhole({ point, disk, history }) {
  disk.slow = false;
  try {
    const driver = driverOn(disk);
    expect((await driver.verify(options)).faults).toEqual([]);
    for (const mode of ["read", "write"]) {
      const store = await driver.open(options, mode);
      await history.check(store).finally(() => store.close());
    }
  } catch (cause) {
    throw new Error(`After a power cut at ${point}: ${cause.message}`, { cause });
  }
}

/** Cuts the power at every write point of a session, and returns those points. */
async function cutEverywhere({ disk, history }, random, rounds) {
  const cuts = await atEveryPoint(disk, history, "cut", () => session(disk, history, random, rounds));
  for (const cut of cuts) await assertWhole({ ...cut, disk: cut.disk.kill(), history: cut.history.copy() });
  return cuts;
}

/** The next process commits once, and the power fails before any checkpoint can write the same data again. */
async function restartThenCut({ point, disk, history }, random) {
  disk.slow = false;
  const store = await fileDriver({ home: "/home", disk, limits: timeless }).open(options, "write");
  await history.check(store);
  await history.append(store, "task/restarted", random);
  for (const cut of [disk.cut(), disk.cut()]) await assertWhole({ point, disk: cut, history: history.copy() });
  await store.close();
}

test("a power cut at any write point loses no acknowledged commit, and no ledger is refused", async () => {
  const kinds = new Set();
  let cuts = 0;
  // Each life goes on from a cut of the one before, so recovery is cut too. A failure shrinks to few and short lives.
  const life = fc.record({ rounds: fc.nat(5), survivor: fc.nat() });
  const lives = fc.array(life, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.noShrink(fc.nat()), lives, async (seed, each) => {
    const random = seeded(seed);
    let last = { disk: await created(random), history: new History() };
    for (const { rounds, survivor } of each) {
      const points = await cutEverywhere(last, random, rounds);
      for (const { point } of points) kinds.add(point.replace(/ \/home\/ledger\/?([a-z]*).*/, " $1"));
      last = points[survivor % points.length];
      cuts += points.length;
    }
  });
  // The first life is a long one, in which checkpoints are merged and collected.
  const long = [1, [5, 1, 1].map((rounds) => ({ rounds, survivor: 400 }))];
  for (let seed = 1; cuts < wantedCuts; seed++)
    await fc.assert(property, { seed, numRuns: 1, unbiased: true, examples: seed === 1 ? [long] : [] });
  if (process.env.POWER_CUTS) console.log(`${cuts} power cuts`);
  const folders = ["log", "book", "partitions", "archive", "values", "index"];
  const expected = folders.flatMap((folder) => ["write", "sync", "rename"].map((call) => `${call} ${folder}`));
  expect([...kinds]).toEqual(expect.arrayContaining([...expected, "rename manifest", "remove log", "remove index"]));
}, 3_600_000);

test("a power cut after a kill loses nothing that the next process showed or acknowledged", async () => {
  const random = seeded(101);
  const [disk, history] = [await created(random), new History()];
  const kills = await atEveryPoint(disk, history, "kill", () => session(disk, history, random, 2));
  for (const { point, disk, history } of kills) {
    if (point.startsWith("write /home/ledger/log/0")) {
      const [beside, shown] = [disk.kill(), history.copy()];
      await shown.check(await driverOn(beside).open(options, "read"));
      await assertWhole({ point: `a read after a kill at ${point}`, disk: beside.cut(), history: shown });
    }
    await restartThenCut({ point: `a restart after a kill at ${point}`, disk, history }, random);
  }
});

test("a failed write or sync stops the store, and a restart and a power cut then lose nothing", async () => {
  let failing = 0;
  for (let reached = true; reached; failing++) {
    const random = seeded(7);
    const [disk, history] = [await created(random), new History()];
    const store = await driverOn(disk).open(options, "write");
    let failed = "";
    let seen = 0;
    const syncsAfter = [];
    disk.atPoint = (point) => {
      if (failed === point) syncsAfter.push(point);
      if (seen++ !== failing || point.startsWith("synced")) return;
      failed = point;
      throw disk.fail(point.startsWith("sync") ? "EIO" : "ENOSPC", point);
    };
    const work = history.work(store, random, 3).then(() => store.compact());
    const outcome = await work.catch(({ code }) => code);
    reached = seen > failing;
    expect(outcome, failed).toBe(failed ? "ledger_stopped" : undefined);
    if (failed) await expect(history.append(store, "task/late", random)).rejects.toMatchObject({ code: outcome });
    seen = Number.NaN;
    await store.close();
    if (failed.startsWith("sync ")) expect(syncsAfter, "a failed sync is never tried again").toEqual([]);

    await restartThenCut({ point: `a restart after a failed ${failed}`, disk: disk.kill(), history }, random);
  }
  expect(failing).toBeGreaterThan(80);
});

test("a power cut in a restore or a repair leaves a ledger that the same command recovers", async () => {
  const random = seeded(5);
  const [healthy, history] = [await created(random), new History()];
  await session(healthy, history, random, 2);
  await driverOn(healthy).backup(options, "/backup");
  const index = async (disk) => (await disk.list("/home/ledger/index")).map((name) => `/home/ledger/index/${name}`);
  const ways = {
    restore: (disk) => driverOn(disk).restore(options, "/backup"),
    repair: (disk) => driverOn(disk).repair(options),
  };
  for (const [name, recover] of Object.entries(ways)) {
    const harmed = healthy.cut();
    for (const path of [...(await index(harmed)), "/home/ledger/manifest"]) await harmed.remove(path);
    await (await harmed.open("/home/ledger", "read")).sync();
    const cuts = await atEveryPoint(harmed, history, "cut", () => recover(harmed));
    await assertWhole(cuts.at(-1));
    for (const cut of cuts) {
      await recover(cut.disk);
      await assertWhole({ ...cut, point: `${cut.point} in a ${name}`, disk: cut.disk.cut() });
    }
  }
});

async function filesWithMarker(disk, path = "/home/ledger") {
  if ((await disk.status(path)).kind === "directory") {
    return (await Promise.all((await disk.list(path)).map((name) => filesWithMarker(disk, `${path}/${name}`)))).flat();
  }
  const file = await disk.open(path, "read");
  return holdsMarker(await file.read(0, file.status().size).finally(() => file.close())) ? [path] : [];
}

test("a power cut in a rewrite leaves all of it or none, and loses no commit beside it", async () => {
  const [leaks, outcomes] = [["leak/a", "leak/b"], new Set()];
  const content = { events: [{ half: "book", json: "1" }], state: { summary: "1", wakeAt: null, finished: true } };
  let cuts = 0;
  for (let seed = 1; cuts < wantedCuts / 4; seed++) {
    const random = seeded(seed);
    const [disk, history] = [await created(random), new History()];
    const store = await driverOn(disk).open(options, "write");
    for (const expected of [0, 2, 4]) {
      // One value is also among those that the other streams take up.
      const values = [valueFor(noise(random(6), 1100))];
      for (const stream of [...leaks, "leak/replaced"]) {
        const append = marked(stream, expected, random(2) === 0);
        await store.append({ ...append, values: [...append.values, ...values] });
      }
      await history.work(store, random, 1);
    }
    const rewritesIn = async (each) => {
      const [replaced, ...removed] = await removalsOf(each, "leak/replaced", ...leaks);
      return [{ ...replaced, content }, ...removed];
    };
    const rewrites = await rewritesIn(store);
    const points = await atEveryPoint(disk, history, "cut", () =>
      Promise.all([store.rewrite(rewrites, { scrub: true }), history.work(store, random, 6)]),
    );
    expect(await filesWithMarker(points.at(-1).disk), "once it is acknowledged").toEqual([]);
    for (const cut of points) {
      await assertWhole(cut);
      const next = await driverOn(cut.disk).open(options, "write");
      const left = (await next.list({ kind: "leak", limit: 9 })).heads.map(({ revision }) => revision).join();
      outcomes.add(left);
      expect(await next.rewrite(left === "1" ? [] : await rewritesIn(next), { scrub: true })).toBe("committed");
      expect(await filesWithMarker(cut.disk.cut()), cut.point).toEqual([]);
      await cut.history.check(next).finally(() => next.close());
    }
    cuts += points.length;
  }
  if (process.env.POWER_CUTS) console.log(`${cuts} power cuts in rewrites`);
  expect([...outcomes].sort()).toEqual(["1", "6,6,6"]);
}, 3_600_000);

test("a disk that ignores syncs does lose commits here", async () => {
  const random = seeded(3);
  const [disk, history] = [await created(random), new History()];
  const open = disk.open;
  const idle = { syncData: async () => {}, syncDataNow: () => {} };
  disk.open = async (...given) => ({ ...(await open(...given)), ...idle });
  await expect(cutEverywhere({ disk, history }, random, 1)).rejects.toThrow(/After a power cut/);
});
