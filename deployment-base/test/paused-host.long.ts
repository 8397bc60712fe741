import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { eventually, makeHome } from "@docket-agent/test-kit/home";
import { call, done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

test.each([
  ["ends during the pause", "echo finished"],
  ["waits for the host to read its output", "seq 500000; echo finished"],
])("a command that %s has not timed out, though the host was paused past its limit", async (_how, rest) => {
  const command = `echo ran >> log; until [ -e go ]; do sleep 0.02; done; ${rest}`;
  const home = await makeHome({ worker: [call("shell", { command, timeout: 3 }), done()] });
  const running = home.start("run", "Do it.", "--json");
  await eventually(() => expect(home.read("log")).toBe("ran\n"));
  running.child.kill("SIGSTOP");
  writeFileSync(join(home.workspace, "go"), "");
  await setTimeout(3200);
  running.child.kill("SIGCONT");
  const { code, json } = await running.ended;

  const host = await home.open();
  const { events } = await host.operator.events({ id: json.id });
  await host.close();
  const result = events.find(({ type }) => type === "tool_returned");
  expect([code, result.outcome, home.read("log")]).toEqual([0, "succeeded", "ran\n"]);
  expect(result.output).toContain("finished");
});
