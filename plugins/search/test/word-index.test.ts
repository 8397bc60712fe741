import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@docket-agent/test-kit/files";
import { expect, test } from "vitest";
import { Files } from "../dist/files.js";
import { Search } from "../dist/search.js";
import { WordIndex } from "../dist/word-index.js";

const words = (id, text, revision = 1) => ({ id, createdAt: 1, revision, text });

/** Each index that it opens stands for a process of its own on one home. */
function inOneFolder() {
  const folder = temporaryFolder();
  async function open() {
    const index = new WordIndex(new Files(folder));
    await index.look();
    return index;
  }
  return { open, stored: () => readdirSync(folder).map((name) => readFileSync(join(folder, name), "latin1")) };
}

test("another process cannot bring forgotten words back, whether it read them before or after", async () => {
  const { open, stored } = inOneFolder();
  const [eraser, early] = [await open(), await open()];
  early.add(words("a", "secret"));
  await eraser.forget(["a"], false);
  const late = await open();
  late.add(words("a", "secret"));
  late.add(words("b", "harmless"));
  for (const index of [early, late]) await index.save();
  expect(stored().join()).toContain("harmless");
  expect(stored().join()).not.toContain("secret");
});

test("many small saves leave one file, with only each task's latest words", async () => {
  const { open, stored } = inOneFolder();
  for (let revision = 1; revision <= 9; revision++) {
    const index = await open();
    index.add(words("a", `draft${revision}`, revision));
    index.add(words(`b${revision}`, "other"));
    await index.save();
  }
  expect(stored().map((file) => file.match(/draft\d/g))).toEqual([["draft9"]]);
  expect(await (await open()).matcher(["other"])(words("b1", ""))).toBe(true);
});

test("a sweep forgets a task that another node has removed", async () => {
  const { open, stored } = inOneFolder();
  const index = await open();
  index.add(words("a", "secret"));
  await index.save();
  const emptyLedger = { page: async () => ({ tasks: [] }), onChange() {} };
  await new Search(emptyLedger, index, {}).sweep(new AbortController().signal);
  expect([stored().join().includes("secret"), index.ids()]).toEqual([false, []]);
});
