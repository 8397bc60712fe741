import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, linkSync, readdirSync, readFileSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { folderWith, workspaceWith } from "./workspace.js";

test("makes parent folders, reports the file and leaves nothing else", async () => {
  const { call, read, at } = workspaceWith();
  expect(await call("write_file", { path: "./a/b/c.txt", content: "é\n" })).toMatchObject({
    text: "Created ./a/b/c.txt (3 bytes).",
    changed: ["a/b/c.txt"],
  });
  expect(read("a/b/c.txt")).toBe("é\n");
  expect(readdirSync(at("a/b"))).toEqual(["c.txt"]);
});

test("keeps the mode, and the same content is no change", async () => {
  const { call, at } = workspaceWith({ run: "old" });
  chmodSync(at("run"), 0o751);
  expect((await call("write_file", { path: "run", content: "new" })).changed).toEqual(["run"]);
  expect(statSync(at("run")).mode & 0o777).toBe(0o751);
  expect((await call("write_file", { path: "run", content: "new" })).changed).toEqual([]);
});

test("a BOM stays, since no reader was shown it", async () => {
  const { call, at } = workspaceWith({ "a.csv": "\ufeffold" });
  for (const content of ["new", "\ufeffnewer"]) {
    await call("write_file", { path: "a.csv", content });
    expect(readFileSync(at("a.csv"), "utf8")).toBe(`\ufeff${content.replace("\ufeff", "")}`);
  }
});

test("CRLF line ends stay, but for a script's", async () => {
  const { call, read } = workspaceWith({ a: "old\r\n", b: "old\r\n" });
  expect((await call("write_file", { path: "a", content: "new\n" })).text).toContain("keeps its CRLF");
  await call("write_file", { path: "b", content: "#!/bin/sh\n" });
  expect([read("a"), read("b")]).toEqual(["new\r\n", "#!/bin/sh\n"]);
});

test("a hard link outside keeps its content", async () => {
  const outside = folderWith({ shared: "old" });
  const { call, at, read } = workspaceWith();
  linkSync(`${outside}/shared`, at("a"));
  linkSync(`${outside}/shared`, at("b"));
  await call("write_file", { path: "a", content: "new" });
  await call("edit_file", { path: "b", old_text: "old", new_text: "new" });
  expect([read("a"), read("b"), readFileSync(`${outside}/shared`, "utf8")]).toEqual(["new", "new", "old"]);
});

test("folders and pipes are not replaced", async () => {
  const { call, at, root } = workspaceWith({ "dir/file": "x" });
  execFileSync("mkfifo", [at("pipe")]);
  for (const path of ["dir", "pipe", "new/", "dir/file/below", ""]) {
    expect((await call("write_file", { path, content: "" })).failed).toBe(true);
  }
  expect(readdirSync(root)).toEqual(["dir", "pipe"]);
});

test("a kill in the middle of writing leaves a whole file", async () => {
  const { root, read, text } = workspaceWith();
  const size = 2_000_000;
  const script = `
    import { loadPlugin } from "@docket-agent/core/testing";
    import plugin from "./dist/index.js";
    const tool = (await loadPlugin(plugin)).tools.find(({ name }) => name === "write_file");
    const context = { workspace: process.argv[1], target: process.argv[1] + "/f", signal: new AbortController().signal };
    for (let n = 0; ; n++) {
      await tool.run({ path: "f", content: String(n % 10).repeat(${size}) }, context);
      console.log(n);
    }`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, root], {
    cwd: new URL("..", import.meta.url),
  });
  const expectWhole = () => {
    const content = read("f");
    expect(content === content.charAt(0).padEnd(1, "?").repeat(size)).toBe(true);
  };
  try {
    await once(child.stdout, "data");
    for (let look = 0; look < 40; look++) await setTimeout(2).then(expectWhole);
  } finally {
    child.kill("SIGKILL");
  }
  await once(child, "exit");
  expectWhole();
  expect(await text("search", {})).toBe("f");
});
