import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded, workspaceWith } from "./workspace.js";

const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));
const lacksGit = spawnSync("git", ["--version"]).status !== 0 && !process.env.CI;

test.skipIf(lacksGit)("lists what git lists, for any nesting of rules", async () => {
  const folders = ["", "a/", "a/b/", "a/b/a/", "b/", "a/[c]/"];
  const { root, at, text } = workspaceWith(empty(...folders.flatMap((folder) => [`${folder}x.log`, `${folder}y`])));
  const git = (...args) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
  git("init", "-q");
  const patterns = ["*", "*/", "*.log", "/y", "y", "a", "b/", "/b", "a/b", "a/*", "a/**", "**/a/y", "\\[c\\]", "# y"];
  const rule = fc.tuple(fc.constantFrom("", "!"), fc.constantFrom(...patterns)).map((parts) => parts.join(""));
  const file = fc.tuple(fc.constantFrom("", "\uFEFF"), fc.array(rule, { maxLength: 3 }), fc.constantFrom("\n", "\r\n"));
  const places = [".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"];
  const agrees = fc.asyncProperty(fc.tuple(...places.map(() => file)), async (files) => {
    for (const [n, [bom, rules, end]] of files.entries()) writeFileSync(at(places[n]), bom + rules.join(end) + end);
    const listed = git("-c", "core.excludesFile=/dev/null", "ls-files", "--others", "--exclude-standard").trim();
    expect((await text("search", {})).replace(/^No files\..*/s, "")).toBe(listed);
  });
  await fc.assert(agrees, seeded(200));
});

test("a folder obeys the rules above it, unless it is itself ignored", async () => {
  const { text, at } = workspaceWith({
    ".gitignore": "*.log\nvendor/\n",
    ...empty(".git/HEAD", "app/a.log", "app/a.ts", "vendor/lib/b.log"),
  });
  expect(await text("search", { path: "app" })).toBe("app/a.ts");
  expect(await text("search", {}, { workspace: at("app") })).toBe("a.ts");
  expect(await text("search", { path: "vendor/lib" })).toBe("vendor/lib/b.log");
  expect(await text("search", { glob: "b.log" })).toMatch(/^No files match.*\n\[Skipped as git-ignored.*: vendor\/\]$/);
});
