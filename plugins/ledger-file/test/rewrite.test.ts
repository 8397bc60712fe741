import fs from "node:fs";
import { expect, test } from "vitest";
import { realDisk } from "../dist/files/disk.js";
import { mountWithLocalLocks } from "../dist/files/mounts.js";
import { appendOf, commit, populated, site } from "./support/ledgers.ts";
import { holdsMarker, marked, marker, removalsOf } from "./support/marker.ts";

const foldersWithMarker = (ledger) => [
  ...new Set(
    ledger.files().flatMap((name) => (holdsMarker(fs.readFileSync(ledger.path(name))) ? name.split("/")[0] : [])),
  ),
];
const formatOf = (ledger) => fs.readFileSync(ledger.path("manifest"), "utf8").split("\n")[0];

test("what is removed is in no file, and no repair or restore brings it back or calls it lost", async () => {
  const ledger = await populated();
  const store = await ledger.open();
  // The second stream keeps the partition that the first leaves its bytes in.
  const staying = appendOf("other/a", 0, { bytes: 4000 });
  await commit(store, marked("task/leak", 0, false), staying);
  await store.compact();
  await commit(store, marked("task/leak", 2, true));
  await store.compact();
  await commit(store, marked("task/leak", 4, true));
  fs.mkdirSync(ledger.path("aside"), { mode: 0o700 });
  fs.writeFileSync(ledger.path("aside/torn"), marker, { mode: 0o600 });
  expect(foldersWithMarker(ledger)).toEqual(["archive", "aside", "book", "log", "partitions", "values"]);
  expect(formatOf(ledger)).toBe("docket ledger format 1");
  const older = await ledger.backup();

  expect(await store.rewrite(await removalsOf(store, "task/leak"))).toBe("committed");
  expect(foldersWithMarker(ledger)).toEqual(["aside"]);
  await store.rewrite([], { scrub: true });
  expect(foldersWithMarker(ledger)).toEqual([]);
  await store.close();
  expect(formatOf(ledger)).toBe("docket ledger format 2");
  expect(await ledger.verify()).toMatchObject({ faults: [], notes: [], streams: ledger.before.heads.length + 1 });

  const newer = await ledger.backup();
  fs.rmSync(ledger.root, { recursive: true });
  await ledger.restore(newer);
  expect(await ledger.answers(ledger.hashes)).toEqual(ledger.before);

  fs.rmSync(ledger.path("manifest"));
  await expect(ledger.restore(older)).rejects.toThrow(/may hold newer commits/);
  expect((await ledger.repair()).affected).toEqual([]);
  expect(await ledger.answers(ledger.hashes)).toEqual(ledger.before);
  expect(foldersWithMarker(ledger)).toEqual([]);
});

const mounts = (type, options) =>
  `22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw
40 22 0:44 / /mnt/my\\040share rw,relatime shared:9 - ${type} files:/export rw,${options}
41 40 8:2 / /mnt/my\\040share/local rw - ext4 /dev/sda2 rw
`;

test.each([
  ["nfs", "vers=3,hard,nolock,local_lock=all", true],
  ["nfs4", "vers=4.2,hard,local_lock=posix", true],
  ["nfs4", "vers=4.2,hard,local_lock=none", false],
  ["cifs", "vers=3.1.1,nobrl", true],
  ["fuse.sshfs", "user_id=1000", true],
])("%s with %s keeps its locks to one machine: %s", (type, options, isLocal) => {
  const found = (path) => mountWithLocalLocks(mounts(type, options), path) !== undefined;
  expect(["/mnt/my share/ledger", "/mnt/my share/local/ledger", "/mnt/my share2"].map(found)).toEqual([
    isLocal,
    false,
    false,
  ]);
});

test("a ledger on such a mount is neither made nor written to, and can still be read and backed up", async () => {
  const local = await populated();
  const disk = { ...realDisk, mounts: () => "40 22 0:44 / / rw - nfs files:/export rw,nolock\n" };
  const ledger = site({ home: local.home, disk });
  for (const refused of [() => ledger.open(), ledger.repair, site({ disk }).create]) {
    await expect(refused()).rejects.toMatchObject({
      code: "ledger_unsafe",
      message: expect.stringContaining("the option nolock"),
    });
  }
  await ledger.backup();
});
