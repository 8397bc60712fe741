import { makeHome } from "@docket-agent/test-kit/home";
import { done } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";
import { recordsOf } from "../dist/dashboard/task/record.js";

test("reads that ran together each show their own path and result, also when a crash made them run again", async () => {
  const paths = ["a.txt", "b.txt", "c.txt"];
  const calls = paths.map((path) => ({ name: "read_file", input: { path } }));
  const home = await makeHome({ worker: [{ calls }, done()] });
  for (const path of paths) home.write(path, `Text of ${path}`);
  const host = await home.open();
  const events = await host.events(await host.run());
  const intents = events.filter(({ type }) => type === "tool_called");
  const again = events.toSpliced(events.indexOf(intents[0]), 0, ...intents, { type: "interrupted", step: 1 });
  for (const each of [events, again]) {
    expect(recordsOf(each).get(1).calls).toMatchObject(
      paths.map((path) => ({
        target: expect.stringContaining(path),
        result: { output: expect.stringContaining(`Text of ${path}`) },
      })),
    );
  }
});

test("an agent's call is marked as its claim", () => {
  const claim = { type: "agent_claimed", step: 1, tool: "execute", title: "npm test", outcome: "failed", output: "" };
  expect(recordsOf([claim]).get(1).calls).toMatchObject([
    { isClaimed: true, result: { outcome: "failed", number: 1 } },
  ]);
});
