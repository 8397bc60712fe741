import { execFileSync } from "node:child_process";
import { loadPlugin } from "@docket-agent/core/testing";
import { expect, test } from "vitest";
import plugin from "../dist/index.js";
import { probeMachine } from "../dist/machine.js";
import { needLinux } from "./support/machine.js";

test("it registers the os sandbox, which is available here", async (context) => {
  needLinux(context);
  const { sandboxes } = await loadPlugin(plugin);
  expect([...sandboxes.values()].map((sandbox) => [sandbox.id, sandbox.unavailable()])).toEqual([["os", undefined]]);
});

test.each([
  ["secrets", "starts with / or ~/"],
  ["~/keys/*.pem", "without wildcards"],
])("a hidden path of %s is refused", async (path, message) => {
  await expect(loadPlugin(plugin, { config: { hidden: [path] } })).rejects.toThrow(message);
});

test("missing programs are named", (context) => {
  needLinux(context, "");
  expect(probeMachine([]).reason).toContain("apt-get install bubblewrap socat");
});

test("where user namespaces are forbidden, it says what to change", (context) => {
  needLinux(context);
  const script = `import("${new URL("../dist/machine.js", import.meta.url)}").then((m) => console.log(m.probeMachine().reason))`;
  const forbidding = ["--unshare-user", "--disable-userns", "--dev-bind", "/", "/"];
  const said = execFileSync("bwrap", [...forbidding, process.execPath, "-e", script], { encoding: "utf8" });
  expect(said).toMatch(/cannot start a sandbox \(bwrap: .+\).+apparmor_restrict_unprivileged_userns/);
});
