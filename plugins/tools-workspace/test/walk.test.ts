import { renameSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Walker } from "../dist/scan/walk.js";
import { workspaceWith } from "./workspace.js";

test("a walk that remembers folders sees every change to them and to the rules above them", async () => {
  const files = {
    ".git/info/exclude": "",
    ".gitignore": "",
    "a/.gitignore": "",
    "a/b/x": "",
    "a/b/y": "",
    "c/b/z": "",
  };
  const { root, at } = workspaceWith(files);
  // Every folder then counts as settled.
  vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => void vi.restoreAllMocks());
  const walker = new Walker();
  const walked = (by, workspace = root) => [...by.walk(workspace, workspace)];
  expect(walked(walker).at(-1)).toBe(walked(walker).at(-1));

  for (const change of [
    () => writeFileSync(at(".gitignore"), "x\nb/\n"),
    () => writeFileSync(at("a/.gitignore"), "!b/\n"),
    () => writeFileSync(at(".git/info/exclude"), "y\n"),
    () => writeFileSync(at("a/b/new"), ""),
    () => [renameSync(at("a/b"), at("old")), renameSync(at("c/b"), at("a/b"))],
    () => rmSync(at(".gitignore")),
  ]) {
    const before = walked(walker);
    // File times may advance only every few milliseconds.
    await sleep(15);
    change();
    expect(walked(walker)).not.toEqual(before);
    expect(walked(walker)).toEqual(walked(new Walker()));
  }
  expect(walked(walker, at("a"))).toEqual(walked(new Walker(), at("a")));
});
