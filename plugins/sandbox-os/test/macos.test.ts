import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { seatbelt } from "../dist/macos.js";
import { onPlatform } from "../dist/platform.js";

// These read the profile that would be used. They do not run it.
async function commandLine(changes = {}) {
  const workspace = realpathSync(mkdtempSync(join(tmpdir(), "sbx-")));
  onTestFinished(() => rmSync(workspace, { recursive: true }));
  const readOnly = [join(workspace, ".envrc")];
  const limits = { workspace, writable: [workspace], readOnly, hidden: ["/state"], network: [], ...changes };
  const { argv, env, release } = await onPlatform(seatbelt(false), [])("true", limits, {});
  await release();
  return argv.at(-1).replaceAll(workspace, "WORKSPACE").replaceAll(env.TMPDIR, "TEMPORARY");
}

const rule = (text, start) => text.split(`(${start}\n`)[1].split("(with message")[0];

test("the macOS profile holds the limits, and no shared write path", async () => {
  const text = await commandLine();
  expect(text).toMatch(/^exec \/usr\/bin\/env .*\/usr\/bin\/sandbox-exec -p /);
  expect(rule(text, "allow file-write*").match(/"(?!\/dev\/)[^"\n]+"/g)).toEqual(['"WORKSPACE"', '"TEMPORARY"']);
  expect(rule(text, "deny file-write*")).toContain('"WORKSPACE/.envrc"');
  expect(rule(text, "deny file-read*")).toMatch(/"\/state".*\/\.ssh"/s);
  expect(text).not.toContain("(allow network");
});

test("a grant opens only the port of the command's own proxy", async () => {
  const text = await commandLine({ network: ["127.0.0.1:50000"] });
  const [, port] = text.match(/HTTP_PROXY=http:\/\/\S+:\w{32}@localhost:(\d+)/);
  expect(text.match(/\(allow network-outbound.*/g)).toEqual([
    `(allow network-outbound (remote ip "localhost:${port}"))`,
  ]);
});

test("a path that would be read as a pattern is refused", async () => {
  await expect(commandLine({ writable: ["/pages/[id]"] })).rejects.toThrow("/pages/[id] as a pattern");
});
