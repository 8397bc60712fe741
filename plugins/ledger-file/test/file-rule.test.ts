import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { realDisk } from "../dist/files/disk.js";
import { appendOf, commit, entriesIn, fingerprint, need, populated, scratch, site } from "./support/ledgers.ts";

const modeOf = (path) => fs.statSync(path).mode & 0o7777;
const octal = (mode) => mode.toString(8).padStart(4, "0");
const isRoot = process.geteuid() === 0;
const as = (user) => ({ ...realDisk, user: () => ({ ...realDisk.user(), ...user }) });

/** What the kubelet does to a volume with an `fsGroup`. */
function mountWithGroup(root, gid = process.getegid()) {
  for (const name of [".", ...entriesIn(root).map((entry) => entry.name)]) {
    const stats = fs.statSync(join(root, name));
    fs.chownSync(join(root, name), stats.uid, gid);
    fs.chmodSync(join(root, name), stats.mode | (stats.isDirectory() ? 0o2770 : 0o660));
  }
}

describe("the incident", () => {
  test("a mount's group bits lose nothing, and loading changes no mode", async () => {
    const ledger = await populated();
    mountWithGroup(ledger.root);
    const mounted = fingerprint(ledger.root);
    expect(await ledger.answers(ledger.hashes)).toEqual(ledger.before);
    expect((await ledger.verify()).faults).toEqual([]);
    await (await ledger.open("write")).close();
    expect(fingerprint(ledger.root)).toEqual(mounted);
  });

  test("without its task-book pages the ledger is refused, and nothing is written", async () => {
    const ledger = await populated();
    mountWithGroup(ledger.root);
    for (const name of ledger.files("book/")) fs.rmSync(ledger.path(name));
    const harmed = fingerprint(ledger.root);
    for (const mode of ["read", "write"]) {
      await expect(ledger.open(mode)).rejects.toMatchObject({
        code: "ledger_missing",
        file: expect.stringMatching(/^book/),
      });
    }
    await expect(ledger.create()).rejects.toMatchObject({ code: "ledger_exists" });
    expect(fingerprint(ledger.root)).toEqual(harmed);
  });

  test("the writer sets the files that it verifies again back to 0600", async () => {
    const ledger = await populated();
    mountWithGroup(ledger.root);
    const store = await ledger.open();
    await commit(store, appendOf("task/new", 0));
    expect(ledger.files("log/").map((name) => modeOf(ledger.path(name)))).toEqual([0o600]);
    await store.compact();
    expect(new Set(ledger.files().map((name) => modeOf(ledger.path(name))))).toEqual(new Set([0o600]));
  });

  test("a real user whose matching group is only supplementary, on a volume that root owns", async (context) => {
    need(context, isRoot, "root, to become another user");
    const [uid, gid, fsGroup] = [54321, 54322, 54323];
    const volume = scratch();
    fs.chownSync(volume, 0, fsGroup);
    fs.chmodSync(volume, 0o2775);
    const script = fileURLToPath(new URL("support/as-another-user.js", import.meta.url));
    const run = (groups, env = {}) =>
      JSON.parse(
        execFileSync(process.execPath, [script, volume, uid, gid, ...groups], { env: { ...process.env, ...env } }),
      );

    expect(run([fsGroup], { CREATE: "1" })).toEqual({ streams: [] });
    mountWithGroup(join(volume, "ledger"), fsGroup);
    expect(run([])).toMatchObject({ code: "ledger_unsafe", message: expect.stringContaining(`group ${fsGroup}`) });
    expect(run([fsGroup])).toEqual({ streams: ["task/0"] });
    expect(fs.statSync(volume)).toMatchObject({ uid: 0, mode: 0o42775 });

    fs.chownSync(join(volume, "ledger/manifest"), 0, 0);
    expect(run([fsGroup])).toMatchObject({ code: "ledger_unsafe", message: expect.stringContaining("has owner 0") });
    fs.chownSync(join(volume, "ledger/manifest"), uid, gid);
    fs.rmSync(join(volume, "ledger/book"), { recursive: true });
    expect(run([fsGroup])).toMatchObject({ code: "ledger_missing" });
  });
});

async function expectUnsafe(ledger, name, found) {
  for (const mode of ["read", "write"]) {
    const { code, message } = await ledger.open(mode).catch((thrown) => thrown);
    expect([code, message]).toEqual(["ledger_unsafe", expect.stringContaining(`${ledger.path(name)} ${found}`)]);
    expect(message).not.toMatch(/missing/);
  }
}

describe("the rule", () => {
  const files = { accepted: [0o640, 0o660], refused: [0o604, 0o664, 0o700, 0o760, 0o400, 0o1600, 0o2600, 0o4600] };
  const folders = { accepted: [0o750, 0o770, 0o2700, 0o2750, 0o2770], refused: [0o755, 0o2775, 0o710, 0o1700, 0o500] };

  test("holds for every file and directory", async () => {
    const ledger = await populated();
    for (const name of [".", ...entriesIn(ledger.root).map((entry) => entry.name)]) {
      const path = ledger.path(name);
      const before = modeOf(path);
      const { accepted, refused } = fs.statSync(path).isDirectory() ? folders : files;
      fs.chownSync(path, process.geteuid(), process.getegid());
      for (const mode of refused) {
        fs.chmodSync(path, mode);
        // Some systems keep special bits from ordinary users.
        if (modeOf(path) === mode) await expectUnsafe(ledger, name, `has mode ${octal(mode)}`);
      }
      for (const mode of accepted) {
        fs.chmodSync(path, mode);
        await (await ledger.open()).close();
      }
      fs.chmodSync(path, before);
    }
  });

  test("group bits need a group of the process, and without them the group is of no account", async () => {
    const { home, path } = await populated();
    const outsider = site({ home, disk: as({ groups: [54321] }) });
    await (await outsider.open()).close();
    for (const [name, mode] of Object.entries({ manifest: 0o640, book: 0o770 })) {
      const { gid, mode: before } = fs.statSync(path(name));
      fs.chmodSync(path(name), mode);
      await expectUnsafe(outsider, name, `has mode ${octal(mode)} and group ${gid}, which this process is not in`);
      fs.chmodSync(path(name), before);
    }
  });

  test("another user's ledger is refused", async () => {
    const { home } = await populated();
    await expectUnsafe(site({ home, disk: as({ uid: 54321 }) }), ".", `has owner ${process.geteuid()}`);
  });

  test("a pipe, a directory or a symlink in the wrong place is refused, and does not hang", async () => {
    const ledger = await populated();
    const elsewhere = join(scratch(), "real");
    const swaps = [
      ["manifest", "is a special file", (path) => execFileSync("mkfifo", ["-m", "600", path])],
      ["lock", "is a directory", (path) => fs.mkdirSync(path, 0o700)],
      ["book", "is a symlink", (path) => fs.symlinkSync(elsewhere, path)],
      ["log", "is a regular file", (path) => fs.writeFileSync(path, "", { mode: 0o600 })],
      [".", "is a symlink", (path) => fs.symlinkSync(elsewhere, path)],
    ];
    for (const [name, found, put] of swaps) {
      fs.renameSync(ledger.path(name), elsewhere);
      put(ledger.path(name));
      await expectUnsafe(ledger, name, found);
      fs.rmSync(ledger.path(name), { recursive: true });
      fs.renameSync(elsewhere, ledger.path(name));
    }
  });

  test("a repair or a restore never works around it", async () => {
    const ledger = await populated();
    const backup = await ledger.backup();
    fs.chmodSync(ledger.path(ledger.files("archive/")[0]), 0o644);
    const before = fingerprint(ledger.root);
    await expect(ledger.repair()).rejects.toMatchObject({ code: "ledger_unsafe" });
    await expect(ledger.restore(backup)).rejects.toMatchObject({ code: "ledger_unsafe" });
    expect(fingerprint(ledger.root)).toEqual(before);
  });
});

test("create takes an empty folder only if it meets the rule, and leaves the parent alone", async () => {
  const ledger = site();
  fs.chmodSync(dirname(ledger.root), 0o777);
  fs.mkdirSync(ledger.root);
  fs.chmodSync(ledger.root, 0o755);
  await expect(ledger.create()).rejects.toMatchObject({ code: "ledger_unsafe" });
  expect(ledger.files()).toEqual([]);
  fs.chmodSync(ledger.root, 0o700);
  await ledger.create();
  expect(modeOf(dirname(ledger.root))).toBe(0o777);
});
