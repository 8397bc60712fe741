// Big ledgers of three shapes: looked after, read, and moved to PostgreSQL and back.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LedgerStore } from "@docket-agent/core";
import { openArena } from "../../arena.js";
import { timed } from "../../figures.js";
import { addLongTask, addTasks, openerFor, recordSample, type Sample } from "../../history-tasks.js";
import { commandHome, type Home, whileServing } from "../../home.js";
import type { Feature } from "../feature.js";
import { prints, type Time } from "../interfaces.js";

/** Fills a ledger, and returns the id of a task to read. */
type Fill = (store: LedgerStore, sample: Sample, size: number) => Promise<string>;

const verified = (home: Home) => prints(home, ["ledger", "verify"], /^The ledger is whole/);
const compacted = (home: Home) => prints(home, ["ledger", "compact"], /^Compacted/);
const migrated = (home: Home, from: object) =>
  prints(home, ["ledger", "migrate", "--from", JSON.stringify(from)], /^Both have the SHA-256/);

async function read(home: Home, id: string, time: Time, compacts = false): Promise<void> {
  const list = async (through: string) => {
    await time(`list, ${through}`, () => prints(home, ["list", "--limit", "1"], /completed/));
    await time(`list --unfinished, ${through}`, async () => {
      assert.deepEqual(JSON.parse(await home.command("list", "--unfinished", "--json")), []);
    });
  };
  await time("verify, no host", () => verified(home));
  await list("no host");
  await whileServing(home, async ({ get }) => {
    const page = (from: number) =>
      get<{ events: { type: string }[]; revision: number }>(`v1/tasks/${id}/events?from=${from}`);
    const { revision } = await page(2 ** 30);
    await time("a task's first events, HTTP", async () => assert.equal((await page(0)).events[0]?.type, "submitted"));
    await time("its last ten, HTTP", async () => assert.equal((await page(revision - 10)).events.length, 10));
    await list("socket");
    await time("verify, beside a host", () => verified(home));
    if (compacts) await time("compact, socket", () => compacted(home));
  });
}

/** Changes a bit in the largest archive file. Its first record may hold no event, and losing that would block nothing. */
function damage(ledger: string): void {
  const folder = join(ledger, "archive");
  const paths = readdirSync(folder).map((name) => join(folder, name));
  const [path = ""] = paths.sort((a, b) => statSync(b).size - statSync(a).size);
  const bytes = readFileSync(path);
  const headingWithEvents = bytes.toString("latin1").search(/,"b?e+",/);
  assert.ok(headingWithEvents > 0);
  bytes.writeUInt8(bytes.readUInt8(headingWithEvents) ^ 1, headingWithEvents);
  writeFileSync(path, bytes);
}

async function loseAndMend(home: Home, time: Time): Promise<void> {
  const [ledger, backup] = [join(home.home, "ledger"), join(home.root, "backup")];
  await time("backup", () => prints(home, ["ledger", "backup", backup], /^Backed up/));
  rmSync(ledger, { recursive: true });
  await time("restore", () => prints(home, ["ledger", "restore", backup], /^Restored [1-9]/));
  damage(ledger);
  await time("verify, damaged", () => assert.rejects(verified(home), { code: 4, stdout: /A repair would block/ }));
  await time("repair", () => prints(home, ["ledger", "repair"], /^1 record affected/));
}

const measureWith = (fill: Fill) => async (size: number) => {
  const times: Record<string, number> = {};
  const timeOn =
    (name: string): Time =>
    async (what, work) => {
      times[`${name}: ${what}`] = await timed(work);
    };
  const arena = await openArena();
  try {
    const file = commandHome(arena);
    file.docket("ledger", "create");
    const store = await (await openerFor(file.home, "write"))();
    const id = await fill(store, await recordSample(arena), size);
    await store.close();
    await timeOn("file")("compact, no host", () => compacted(file));
    await read(file, id, timeOn("file"), true);

    const ledger = { store: "postgres", url: (await arena.newDatabase()).url };
    const postgres = commandHome(arena, { ledger });
    await timeOn("migrate")("to postgres", () =>
      migrated(postgres, { store: "file", path: join(file.home, "ledger") }),
    );
    await timeOn("migrate")("to file", () => migrated(commandHome(arena), ledger));
    await read(postgres, id, timeOn("postgres"));
    await loseAndMend(file, timeOn("file"));
    return times;
  } finally {
    await arena.close();
  }
};

export const features: Feature[] = [
  {
    unit: "standard tasks",
    usual: 1000,
    measure: measureWith((store, sample, size) => addTasks(store, sample, size, 64)),
  },
  {
    unit: "turns of one task",
    usual: 2500,
    measure: measureWith((store, sample, size) => addLongTask(store, sample, size, 300)),
  },
  {
    unit: "tool results of 200 kB, in one task",
    usual: 25,
    measure: measureWith((store, sample, size) => addLongTask(store, sample, size, 200_000)),
  },
];
