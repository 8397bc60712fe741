import { expect, test } from "vitest";
import { toolsWith, workspaceWith } from "./workspace.js";

test("gives the output and the ending", async () => {
  const { call } = workspaceWith();
  expect(await call("shell", { command: "echo hi" })).toEqual({
    text: "hi\n[exit code 0]",
    failed: false,
    changed: [],
  });
  expect(await call("shell", { command: "touch a; exit 3" })).toEqual({
    text: "[no output]\n[exit code 3]",
    failed: true,
    changed: ["a"],
  });
});

test("long output is passed on whole, for the host to store and page", async () => {
  const output = `head${"é".repeat(30_000)}tail`;
  expect(await workspaceWith({ f: output }).text("shell", { command: "cat f" })).toBe(`${output}\n[exit code 0]`);
});

test.each([
  [undefined, 120_000],
  [0, 120_000],
  ["5", 5000],
  [60_000, 1_800_000],
])("a timeout of %j is %d ms", async (timeout, timeoutMs) => {
  const run = async (_command, ms) => ({ output: `${ms}`, ending: "", succeeded: true });
  expect(await workspaceWith().text("shell", { command: "true", timeout }, { run })).toMatch(`${timeoutMs}\n`);
});

const project = { ".gitignore": "out/\n*.log\n", a: "1", "src/b": "2", "out/c": "3", "d.log": "4", ".git/HEAD": "" };
test.each([
  ["cat a; ls src; mkdir empty", []],
  ["echo x >> a; rm src/b; mkdir new; touch 'new/é f'", ["a", "new/é f", "src/b"]],
  ["cp -p a out/a; printf 9 > a; touch -r out/a a", ["a"]],
  ["mv src lib", ["lib/b", "src/b"]],
  ["chmod +x a; ln -s / link", ["a", "link"]],
  ["rm a; mkdir a; touch a/x", ["a", "a/x"]],
  ["rm out/c; touch out/e e.log .git/index", []],
  ["echo src > .gitignore", [".gitignore"]],
])("%s changes %j", async (command, changed) => {
  // File times may advance only every few milliseconds.
  const { call } = workspaceWith(project);
  expect((await call("shell", { command: `sleep 0.02; ${command}` })).changed).toEqual(changed);
});

test("a flood of changes is cut, and counted", async () => {
  const { text, changed } = await workspaceWith().call("shell", { command: "seq 1200 | xargs touch" });
  expect(changed).toHaveLength(1000);
  expect(text).toMatch("1200 files changed");
});

test("a scan that runs out of time costs neither the command nor its result", async () => {
  const { call } = workspaceWith({}, await toolsWith({ scanTimeout: "1ms" }));
  const result = await call("shell", { command: "echo done" });
  expect(result).toMatchObject({ failed: false, changed: undefined });
  expect(result.text).toMatch(/^done\n.*scan for changed files failed/s);
});
