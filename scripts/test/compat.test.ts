import { join } from "node:path";
import { expect, test } from "vitest";
import { coreReleases } from "../src/compat/core-releases.js";
import { wrongCore } from "../src/compat/examine.js";
import { coreToTry } from "../src/compat/matrix.js";
import { failures, junit, table } from "../src/compat/report.js";
import { git } from "../src/repo/programs.js";
import { commitAll } from "../src/repo/snapshot.js";
import { core, emptyFolder, write } from "./support/workspaces.js";

test.each([
  ["^0.1.0", "0.1.5", undefined],
  ["^0.1.0", "0.1.5-next.1", undefined],
  ["^0.1.0", "0.2.0", "out of range"],
  [undefined, "0.1.0", "fail"],
  ["soon", "0.1.0", "fail"],
])("a plugin that pins %s, on core %s, is settled untried as %s", async (range, version, outcome) => {
  const column = { coreFor: async () => ({ manifest: { version } }) };
  expect((await coreToTry({ manifest: { peerDependencies: { [core]: range } } }, column)).outcome).toBe(outcome);
});

test("a core of the right version is still the wrong one if it lies elsewhere or its bytes differ", () => {
  const root = write(emptyFolder(), { "packed/a.js": "1", "same/a.js": "1", "other/a.js": "2" });
  const check = (installed, kit = installed, seen = installed) =>
    wrongCore(
      { label: "0.1.0", unpacked: join(root, "packed") },
      { core: join(root, installed), plugin: join(root, "plugin") },
      { kit: join(root, kit, "a.js"), pluginsCore: join(root, seen) },
    );
  expect(check("same")).toBeUndefined();
  expect(check("same", "same", "plugin/node_modules/core")).toBeUndefined();
  expect(check("other")).toContain("a.js differs");
  expect(check("same", "other")).toContain("The kit was loaded from");
  expect(check("same", "same", "other")).toContain("The plugin sees");
});

test("each kind of cell reads the same in the table and in JUnit, and a plugin's output stays text", () => {
  const results = [
    ["a", "main", { outcome: "pass", detail: "2 cases" }],
    ["a", "old", { outcome: "not run", detail: "No tag." }],
    ["b", "main", { outcome: "fail", stage: "kit", detail: '\u001b[31m</failure>"&\u0000' }],
    ["b", "old", { outcome: "out of range", detail: "It needs >1." }],
  ].map(([plugin, column, cell]) => ({ plugin, column, cell, seconds: 0 }));
  expect(table(results).split("\n").slice(0, 4)).toEqual([
    "| plugin | main           | old          |",
    "| ------ | -------------- | ------------ |",
    "| a      | pass (2 cases) | not run      |",
    "| b      | fail (kit)     | out of range |",
  ]);
  expect(failures(results)).toHaveLength(1);
  const xml = junit(results);
  expect(xml).toContain('<testsuites name="compat" tests="4" failures="1" skipped="2">');
  expect(xml).toContain('<failure message="kit">&#60;/failure&#62;&#34;&#38;\ufffd</failure>');
  expect(xml).toContain('<skipped message="out of range: It needs &#62;1."/>');
});

test("core's releases come from tags, else from the commit that began their changelog entry, lowest first", async () => {
  const root = emptyFolder();
  await git(root, "init");
  const commit = async (version, files) => {
    await commitAll(write(root, { "core/package.json": { version }, ...files }), "Change");
    return { version, commit: await git(root, "rev-parse", "HEAD") };
  };
  await commit("0.9.0", {});
  expect(await coreReleases(root)).toEqual([]);
  const tagged = await commit("0.9.0", { "core/a.ts": "" });
  await git(root, "update-ref", `refs/tags/${core}@0.9.0`, "HEAD");
  const untagged = await commit("0.10.0", { "core/CHANGELOG.md": "## 0.10.0" });
  await commit("0.10.0", { "core/CHANGELOG.md": "## 0.10.0, reworded" });
  expect(await coreReleases(root)).toEqual([tagged, untagged]);
});
