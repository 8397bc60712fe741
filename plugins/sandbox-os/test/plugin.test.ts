import { execFileSync } from "node:child_process";
import { totalmem } from "node:os";
import { loadPlugin } from "@docket-agent/core/testing";
import { expect, test } from "vitest";
import plugin from "../dist/index.js";
import { probeMachine } from "../dist/machine.js";
import { defaultMemoryBytes } from "../dist/resources/allowance.js";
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

const limitsWith = async (limits) => {
  const { sandboxes } = await loadPlugin(plugin, { config: { limits } });
  return sandboxes[0].resourceLimits();
};

test("every limit holds by default, and none turns one off", async (context) => {
  needLinux(context, "");
  expect((await limitsWith({})).map(({ status }) => status)).toEqual(["held", "held", "held"]);
  const none = await limitsWith({ memory: "none", processes: " None", temporarySpace: "NONE" });
  expect(none.map(({ status }) => status)).toEqual(["off", "off", "off"]);
});

test("the default for memory includes swap, within a container's limit", () => {
  const meminfo = "SwapCached:  8 kB\nSwapTotal:  4000000 kB\n";
  expect(defaultMemoryBytes(meminfo, 0)).toBe(0.75 * (totalmem() + 4_096_000_000));
  expect(defaultMemoryBytes(meminfo, 1e9)).toBe(0.75e9);
});

test.for([
  ["8GB", "8 GB"],
  [" 1.5 gb", "1.5 GB"],
  ["512m", "512 MB"],
  ["2Gi", "2.1 GB"],
  ["1024MiB", "1.1 GB"],
])("a size of %s is %s", async ([memory, shown], context) => {
  needLinux(context, "");
  expect((await limitsWith({ memory }))[0].text).toContain(`past ${shown}`);
});

test.each([
  [{ memory: 4096 }, "with its unit"],
  [{ memory: "0GB" }, "at least 1MB"],
  [{ temporarySpace: "50%" }, "with its unit"],
  [{ temporarySpace: null }, "or none"],
  [{ processes: 0 }, "above 0"],
  [{ processes: 1.5 }, "whole number"],
])("limits of %j are refused", async (limits, message) => {
  await expect(limitsWith(limits)).rejects.toThrow(message);
});
