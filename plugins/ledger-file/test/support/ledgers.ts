import { hash } from "node:crypto";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished } from "vitest";
import { fileDriver } from "../../dist/driver.js";

export const options = { path: "ledger" };

/** A folder that lasts as long as the test. */
export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "docket-ledger-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A place for a ledger, with the driver's methods bound to it. */
export function site({ home = scratch(), ...parts } = {}) {
  const warnings = [];
  const driver = fileDriver({ home, warn: (message) => warnings.push(message), ...parts });
  const root = join(home, "ledger");
  const open = async (mode = "write") => {
    const store = await driver.open(options, mode);
    onTestFinished(() => store.close());
    return store;
  };
  return {
    home,
    root,
    warnings,
    open,
    path: (name) => join(root, name),
    files: (folder = "") => filesIn(root).filter((name) => name.startsWith(folder)),
    create: () => driver.create(options),
    start: () => driver.create(options).then(() => open()),
    verify: () => driver.verify(options),
    repair: () => driver.repair(options),
    backup: (folder = join(scratch(), "backup")) => driver.backup(options, folder).then(() => folder),
    restore: (folder) => driver.restore(options, folder),
    answers: (hashes) => open("read").then((store) => answersOf(store, hashes).finally(() => store.close())),
  };
}

export function entriesIn(root) {
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true });
  return entries.map((entry) => ({ name: relative(root, join(entry.parentPath, entry.name)), entry }));
}

export const filesIn = (root) =>
  entriesIn(root)
    .flatMap(({ name, entry }) => (entry.isDirectory() ? [] : name))
    .sort();

/** Every name, mode, time of change and content under a folder. */
export function fingerprint(root) {
  return Object.fromEntries(
    [".", ...entriesIn(root).map(({ name }) => name)].map((name) => {
      const stats = fs.lstatSync(join(root, name));
      const content = stats.isFile() ? hash("sha256", fs.readFileSync(join(root, name))) : "";
      return [name, `${stats.mode.toString(8)} ${stats.ctimeMs} ${content}`];
    }),
  );
}

export function flip(path, offset) {
  const bytes = fs.readFileSync(path);
  bytes[offset] ^= 1;
  fs.writeFileSync(path, bytes);
}

export function valueFor(content) {
  const json = JSON.stringify(content);
  return { hash: hash("sha256", json), json };
}

/** Text that hardly compresses. */
export const noise = (seed, length) =>
  [...Array(Math.ceil(length / 44)).keys()]
    .map((n) => hash("sha256", `${seed} ${n}`, "base64"))
    .join("")
    .slice(0, length);

export function appendOf(stream, expected, { finished = false, values = undefined, bytes = 40 } = {}) {
  const json = JSON.stringify({ of: stream, at: expected, text: noise(`${stream} ${expected}`, bytes) });
  const events = [
    { half: expected === 0 ? "book" : "execution", json },
    { half: "execution", json: JSON.stringify({ after: expected }) },
  ];
  return { stream, expected, events, values, state: { summary: `{"at":${expected}}`, wakeAt: expected, finished } };
}

export async function commit(store, ...appends) {
  const results = await Promise.all(appends.map((append) => store.append(append)));
  expect(results).toEqual(appends.map(() => "committed"));
}

export const names = (count, prefix = "t") => Array.from({ length: count }, (_, index) => `task/${prefix}${index}x`);

/** All that a store says. */
export async function answersOf(store, hashes = []) {
  const { heads } = await store.list({ kind: "task", limit: 1e9 });
  const unfinished = (await store.list({ kind: "task", limit: 1e9, unfinished: true })).heads;
  const streams = {};
  for (const { stream } of heads) streams[stream] = await store.read(stream);
  const values = {};
  for (const each of hashes) values[each] = await store.readValue(each);
  return { heads, unfinished, streams, values };
}

/** A closed ledger with something in every kind of file, and streams that span them. */
export async function populated(parts) {
  const ledger = site(parts);
  const store = await ledger.start();
  const values = [0, 1, 2].map((round) => valueFor(noise(round, 1500)));
  for (const [round, value] of values.entries()) {
    const [done, active, spanning] = names(3, `r${round}-`);
    await commit(store, appendOf(done, 0, { finished: true, values: [value], bytes: 1200 }), appendOf(active, 0));
    await commit(store, appendOf(spanning, 0), appendOf("task/long", 2 * round));
    if (round > 0) await commit(store, appendOf(`task/r${round - 1}-2x`, 2, { finished: true }));
    if (round < 2) await store.compact();
  }
  await commit(store, appendOf("task/r0-0x", 2));
  await store.close();
  const hashes = values.map((value) => value.hash);
  return { ...ledger, hashes, before: await ledger.answers(hashes) };
}

/** A copy of a closed ledger, with its modes. */
export function copyOf(ledger) {
  const copy = site();
  for (const name of filesIn(ledger.root)) {
    fs.mkdirSync(dirname(copy.path(name)), { recursive: true, mode: 0o700 });
    fs.copyFileSync(ledger.path(name), copy.path(name));
  }
  return copy;
}

/** Skips a test that this machine cannot run, except in CI, where that is a failure. */
export function need(context, available, what) {
  if (available) return;
  if (process.env.CI) throw new Error(`This test needs ${what}.`);
  context.skip(`needs ${what}`);
}
