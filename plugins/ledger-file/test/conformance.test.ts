import fs from "node:fs";
import { join } from "node:path";
import { loadPlugin, storeKit } from "@docket-agent/core/testing";
import { describe, expect, test } from "vitest";
import { fileDriver } from "../dist/driver.js";
import plugin from "../dist/index.js";
import { filesIn, flip, scratch } from "./support/ledgers.ts";

/** The files of records that mention a text, and where. */
function holding({ path }, text) {
  const found = filesIn(path)
    .map((name) => join(path, name))
    .map((file) => ({ file, at: fs.readFileSync(file).indexOf(text) }))
    .filter(({ at }) => at >= 0);
  expect(found).not.toEqual([]);
  return found;
}

const subjectOf = (driver) => ({
  driver,
  rewrites: true,
  fresh: () => ({ path: join(scratch(), "ledger") }),
  lose: ({ path }) => fs.rmSync(path, { recursive: true }),
  loseEvents: (options, stream) => {
    for (const { file } of holding(options, stream)) fs.rmSync(file);
  },
  damageEvent: (options, stream) => {
    for (const { file, at } of holding(options, `{"submitted":"${stream}"}`)) flip(file, at + 3);
  },
  damageValue: (options, hash) => {
    for (const { file, at } of holding(options, hash)) if (/\/(log|values)\//.test(file)) flip(file, at + 100);
  },
});

const { ledgerStores } = await loadPlugin(plugin);

describe("the file store", () => {
  for (const { name, run } of storeKit(subjectOf(ledgerStores[0]))) test(name, run);
});

describe("the file store, merging and checkpointing all the time", () => {
  const limits = { checkpointBytes: 1, backlogBytes: 4096, maxPairBytes: 16_384, maxFileBytes: 65_536 };
  for (const { name, run } of storeKit(subjectOf(fileDriver({ home: "/", limits })))) test(name, run);
});

test("the path is `ledger` unless given, and starts from the home", async () => {
  const home = scratch();
  const [driver] = (await loadPlugin(plugin, { home })).ledgerStores;
  await driver.create(driver.options.parse({}));
  await driver.create(driver.options.parse({ path: "deep/er/books" }));
  expect(filesIn(home).filter((name) => name.endsWith("manifest"))).toEqual([
    "deep/er/books/manifest",
    "ledger/manifest",
  ]);
  expect(driver.options.safeParse({ pth: "x" }).success).toBe(false);
});
