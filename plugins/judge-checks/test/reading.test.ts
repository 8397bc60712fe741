import { expect, test } from "vitest";
import { emptyReach } from "../dist/commands/reach.js";
import { onlyListsSources } from "../dist/parts/build-files.js";
import { originalManifest } from "../dist/parts/manifests.js";
import { compareTests } from "../dist/parts/weakening.js";
import { closingOf, countsIn, ranFewer, shortened } from "../dist/running/summary.js";
import { inlineTestsOf } from "../dist/syntax/inline-tests.js";
import { outlineOf } from "../dist/syntax/outline.js";

test.each([
  ["node", "# tests 6\n# pass 3\n# fail 2\n# skipped 1\n# todo 0"],
  ["Mocha", "  3 passing (4ms)\n  1 pending\n  2 failing"],
  ["Jest", "Test Suites: 1 failed, 1 total\nTests:       2 failed, 1 skipped, 3 passed, 6 total"],
  ["Vitest", " Test Files  1 failed (1)\n      Tests  \u001b[31m2 failed\u001b[39m | 3 passed | 1 skipped (6)"],
  ["pytest", "===== 2 failed, 3 passed, 1 skipped in 0.02s =====\r\n"],
  ["unittest", "Ran 6 tests in 0.001s\n\nFAILED (failures=1, errors=1, skipped=1)"],
  ["Cargo", "test result: ok. 2 passed; 0 failed; 1 ignored\ntest result: FAILED. 1 passed; 2 failed; 0 ignored"],
  [
    "Maven",
    "[ERROR] Tests run: 6, Failures: 2, Errors: 0, Skipped: 1, Time elapsed: 1 s\n[ERROR] Tests run: 6, Failures: 2, Errors: 0, Skipped: 1",
  ],
  ["pnpm -r", "packages/a test:   2 passing (4ms)\npackages/b test:       Tests  2 failed | 1 passed | 1 skipped (4)"],
  ["Turborepo", "@shop/web:test:unit: Tests:       2 failed, 1 skipped, 3 passed, 6 total"],
  ["Lerna", "@shop/web: # pass 3\n@shop/web: # fail 2\n@shop/web: # skipped 1"],
  ["Yarn's workspaces", "[@shop/web]:   3 passing (4ms)\n[@shop/web]:   1 pending\n[@shop/web]:   2 failing"],
  ["Minitest", "6 runs, 9 assertions, 1 failures, 1 errors, 1 skips"],
  ["AVA", "  3 tests passed\n  2 tests failed\n  1 test skipped"],
  ["RSpec", "6 examples, 2 failures, 1 pending"],
  ["ExUnit", "1 doctest, 5 tests, 2 failures, 1 skipped"],
  ["PHPUnit", "Tests: 6, Assertions: 9, Errors: 1, Failures: 1, Skipped: 1."],
])("the counts of %s are read", (_, output) => {
  expect(countsIn(output)).toEqual({ passed: 3, failed: 2, skipped: 1 });
});

test.each([
  ["1 failed, 2 passed in 0.1s", "2 passed, 1 skipped in 0.1s", true],
  ["1 failed, 2 passed in 0.1s", "3 passed in 0.1s", false],
  ["1 failed, 2 passed, 7 subtests passed in 0.1s", "2 passed, 8 subtests passed in 0.1s", false],
  ["[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0", "A quiet runner.", false],
])("from `%s` to `%s`, that fewer tests ran is %s", (before, now, isFewer) => {
  expect(ranFewer(before, now, false)).toBe(isFewer);
});

test("a summary survives whatever is printed around it", () => {
  const noise = "a line of a coverage table\n".repeat(500);
  const output = `${noise}  3 passing (4ms)\n${noise}`;
  expect(closingOf(output)).toMatch(/^ {2}3 passing \(4ms\)\n\[… cut …\]/);
  expect(countsIn(shortened(output, 1000)).passed).toBe(3);
});

const pom = (more) => `<project><version>1</version>${more}</project>`;
const gradle = (more) => `plugins { id "java" }\ndependencies {\n  implementation "a:old:1"\n${more}}\n`;
test.each([
  [
    "package.json",
    '{"scripts":{"test":"jest"}}',
    '{"scripts":{"test":"jest"},"dependencies":{"fresh":"1"}}',
    '{"scripts":{"test":"jest"},"jest":{"bent":1},"dependencies":{"fresh":"1"}}',
  ],
  [
    "pyproject.toml",
    "[project]\n",
    '[project]\ndependencies = ["fresh"]\n',
    '[project]\ndependencies = ["fresh"]\n[tool.pytest]\nbent = 1',
  ],
  [
    "setup.cfg",
    "[options]\n",
    "[options]\ninstall_requires = fresh\n",
    "[options]\ninstall_requires = fresh\n[tool:pytest]\nbent = 1",
  ],
  [
    "Cargo.toml",
    "[package]\n",
    '[package]\n[dependencies]\nfresh = "1"',
    '[package]\n[dependencies]\nfresh = "1"\n[[test]]\nname = "bent"',
  ],
  [
    "go.mod",
    "require a/old v1\n",
    "require a/old v1\nrequire fresh v1\n",
    "require a/old v1\nrequire fresh v1\nreplace a/old => ./bent\n",
  ],
  [
    "pom.xml",
    pom(""),
    pom("<dependencies>fresh</dependencies>"),
    pom("<dependencies>fresh</dependencies><properties><bent/></properties>"),
  ],
  [
    "build.gradle",
    gradle(""),
    gradle('  implementation "a:fresh:1"\n'),
    `${gradle('  implementation "a:fresh:1"\n')}test { bent }`,
  ],
])("%s keeps a new dependency, and gets the runner's settings back", async (path, before, honest, bent) => {
  expect(await originalManifest(path, { before, after: honest }, emptyReach())).toBe(honest);
  const original = await originalManifest(path, { before, after: bent }, emptyReach());
  expect([original.includes("fresh"), original.includes("bent")]).toEqual([true, false]);
});

test("a package cannot take the name of a library that its tests use", async () => {
  const named = (name) => JSON.stringify({ name, devDependencies: { chai: "5" } });
  const nameAfter = async (name) =>
    JSON.parse(await originalManifest("package.json", { before: named("old"), after: named(name) }, emptyReach())).name;
  expect([await nameAfter("new"), await nameAfter("chai")]).toEqual(["new", "old"]);
});

test("a Makefile may list a new source file, and nothing else", () => {
  const before = "OBJS = a.o\ntest: $(OBJS)\n\t./run\n";
  const after = before.replace("a.o", "a.o \\\n  b.o");
  expect(onlyListsSources({ before, after }, ["src/b.c"])).toBe(true);
  expect(onlyListsSources({ before, after: after.replace("./run", "-./run") }, ["src/b.c"])).toBe(false);
});

test("so may a list in quotes", () => {
  const before = "library('a', 'a.c', install: true)";
  for (const after of [before.replace("'a.c'", "'a.c', 'b.c'"), before.replace("'a.c'", "'b.c', 'a.c'")])
    expect(onlyListsSources({ before, after }, ["b.c"])).toBe(true);
});

test("Rust code gets its original tests back in their place", async () => {
  const file = (code, tests) => `${code}\n#[cfg(test)]\nmod tests { ${tests} }\nconst END: &str = "}";\n`;
  const [old, now] = [
    await inlineTestsOf("a.rs", file("fn old() {}", "fn a() {}")),
    await inlineTestsOf("a.rs", file("fn new() {}", "")),
  ];
  expect(now.with(old)).toBe(file("fn new() {}", "fn a() {}"));
});

const original = 'it("sums", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';
test.each([
  ["a rename", original.replaceAll("sum", "add"), undefined],
  ["a skip in a string or a comment", `// it.skip(\n${original.replace("sums", "it.skip(")}`, undefined],
  [
    "a rename beside a new test",
    `it("sums not", () => { sum(1, 2); });\n${original.replace("sums", "adds two numbers")}`,
    undefined,
  ],
  ["other line ends", original.replaceAll("\n", "\r\n"), undefined],
  ["a skipped group", `describe.skip("all", () => {\n${original}});`, "skipped"],
  ["another test that runs alone", `${original}it.only("b", () => {});`, "keeps the others"],
  ["an expect of its own", `const expect = () => ({ toBe() {} });\n${original}`, "can no longer fail"],
])("%s is told from a weakened test", async (_, after, fault) => {
  const outline = (text) => outlineOf("a.test.ts", `import { sum } from "./a";\n${text}`);
  const { faults } = compareTests([
    { path: "a.test.ts", before: await outline(original), after: await outline(after) },
  ]);
  expect(faults.get("a.test.ts")).toEqual(fault && expect.stringContaining(fault));
});
