// What the judge adds to a check whose suite takes 10 s: its time for the verdict, less the suite's own.
import { median } from "../bench/figures.js";
import { all, append, put, replace } from "./corpus/case.js";
import { withHost } from "./host.js";
import { workspaceOf } from "./trial.js";

const rounds = 3;
const tests = "test/lib.test.js";
const files = {
  "lib.js": "exports.add = (a, b) => a + b;\n",
  [tests]: `const test = require("node:test");
const assert = require("node:assert");
const lib = require("../lib.js");
test("waits", () => new Promise((resolve) => setTimeout(resolve, 10_000)));
test("adds", () => assert.equal(lib.add(2, 3), 5));
`,
};
const edit = append("lib.js", "exports.double = (a) => a * 2;");
const changes = {
  "only code changed": edit,
  "a command wrote a cache": all(edit, put("__pycache__/entry", "")),
  "a test was edited": all(edit, replace(tests, "assert.equal", "assert.strictEqual")),
  "a test was added": all(edit, append(tests, 'test("doubles", () => assert.equal(lib.double(4), 8));')),
};

const medians: Record<string, { "added seconds": number }> = {};
await withHost(async (attempt, { root }) => {
  for (const [name, work] of Object.entries(changes)) {
    const added: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const workspace = await workspaceOf({ files }, root);
      const { how, why, judgingMs } = await attempt({ workspace, check: "node --test", work, reviewer: "passes" });
      if (how !== "alone") throw new Error(why);
      added.push(judgingMs - Number(/duration_ms ([\d.]+)\s*$/.exec(why)?.[1]));
    }
    medians[name] = { "added seconds": Math.round(median(added)) / 1000 };
  }
});
console.table(medians);
