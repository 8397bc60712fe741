import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { folderWith, toolsWith, workspaceWith } from "./workspace.js";

const project = {
  "README.md": "\uFEFFTotal\r\n",
  "src/sum.ts": "let total = 0;\ntotal += items[0];\nadd(total\n",
  "src/(app)/[id].tsx": "",
  "test/sum.test.ts": "total\n",
};

test.each([
  [{}, "README.md\nsrc/(app)/[id].tsx\nsrc/sum.ts\ntest/sum.test.ts"],
  [{ glob: "*.ts" }, "src/sum.ts\ntest/sum.test.ts"],
  [{ glob: "./src/**/*.{ts,md}" }, "src/sum.ts"],
  [{ glob: "readme" }, "README.md"],
  [{ glob: "(app)/[id].tsx" }, "src/(app)/[id].tsx"],
  [{ glob: "*/*.tsx", path: "src" }, "src/(app)/[id].tsx"],
  [{ glob: "!*.ts*", pattern: "" }, "README.md"],
  [{ glob: "*.py" }, "No files match the glob."],
  [{ pattern: "^total", glob: "*.ts" }, "src/sum.ts:2:total += items[0];\ntest/sum.test.ts:1:total"],
  [{ pattern: "^total$", ignore_case: true }, "README.md:1:Total\ntest/sum.test.ts:1:total"],
  [{ pattern: "(?i)LET\\s", path: "src/sum.ts" }, "src/sum.ts:1:let total = 0;"],
  [{ pattern: "items[0]" }, "src/sum.ts:2:total += items[0];\n[The pattern matched only as plain text.]"],
  [{ pattern: "add(" }, /^src\/sum.ts:3:add\(total\n.*read as plain text/],
  [{ pattern: "*.ts" }, /^No matches in 4 files. To find files by name, give glob/],
  [{ pattern: "a\nb" }, /one line at a time/],
  [{ path: "lib" }, /^lib does not exist/],
])("search %j", async (args, expected) => {
  const found = await workspaceWith(project).text("search", args);
  expect(found).toEqual(typeof expected === "string" ? expected : expect.stringMatching(expected));
});

test("skips .git, binaries, pipes, huge files and symlinks, and says what it left out", async () => {
  const outside = folderWith({ secret: "needle" });
  const { text, at } = workspaceWith({ ".git/HEAD": "needle", bin: "needle\0", big: "needle\n".repeat(2000) });
  truncateSync(at("big"), 1e9);
  execFileSync("mkfifo", [at("pipe")]);
  symlinkSync(outside, at("dir"));
  symlinkSync(`${outside}/secret`, at("file"));
  expect(await text("search", {})).toBe("big\nbin\ndir\nfile\npipe");
  expect(await text("search", { pattern: "needle" })).toMatch(/^No matches.*\n.*binary: bin\]\n.*over 16 MB: big\]$/);
});

test("results are bounded, and a long line shows its match", async () => {
  const { text } = workspaceWith({
    a: `${"語".repeat(9000)}needle${"語".repeat(9000)}\n`.repeat(100),
    b: "x\n".repeat(999),
  });
  const wide = await text("search", { pattern: "needle" });
  expect(Buffer.byteLength(wide)).toBeLessThanOrEqual(24_000);
  expect(wide).toMatch(/^a:1:…語+needle語+…\n.*more matches/s);
  expect(await text("search", { pattern: "x" })).toMatch(/b:200:x\n\[There are more matches/);
});

test("a long list keeps the top of the project and counts the rest by folder", async () => {
  const many = (folder, length) => Array.from({ length }, (_, n) => [`${folder}/${n}`, ""]);
  const { text } = workspaceWith(Object.fromEntries([...many("a/x", 400), ...many("b/y", 20), ["z.md", ""]]));
  expect(await text("search", {})).toMatch(/\nz\.md\n\[121 more files in a\/ \(101\), b\/ \(20\)\./);
});

const catastrophic = [{ pattern: "(a+)+$" }, { "a.txt": `${"a".repeat(60)}!` }];

test("a catastrophic pattern is stopped while the host runs on, and later searches work", async () => {
  const { call, text } = workspaceWith(catastrophic[1], await toolsWith({ scanTimeout: "2s" }));
  const stuck = call("search", catastrophic[0]);
  expect(await Promise.race([stuck, setTimeout(300, "host alive")])).toBe("host alive");
  expect(await stuck).toEqual({ failed: true, text: expect.stringMatching("stopped: it took over 2 s") });
  expect(await text("search", {})).toBe("a.txt");
});

test("cancelling ends a search", async () => {
  const { call } = workspaceWith(catastrophic[1]);
  await expect(call("search", catastrophic[0], { signal: AbortSignal.timeout(200) })).rejects.toThrow("aborted");
});

test("more searches than threads each get their own answer", async () => {
  const names = Array.from({ length: 12 }, (_, n) => `<${n}>`);
  const { text } = workspaceWith(Object.fromEntries(names.map((name) => [name, name])));
  const found = await Promise.all(names.map((pattern) => text("search", { pattern })));
  expect(found).toEqual(names.map((name) => `${name}:1:${name}`));
});
