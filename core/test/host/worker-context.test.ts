import { expect, test } from "vitest";
import { RuntimeHookSet } from "../../dist/host/plugins/runtime-hooks.js";
import { blankTask } from "../../dist/task/state.js";

function contextFrom(listeners) {
  const hooks = new RuntimeHookSet();
  const workerContext = Object.entries(listeners).map(([name, listener]) => ({ name, listener }));
  hooks.add({ workerContext, plannerContext: [], beforeToolCall: [], taskChanged: [] }, console);
  return hooks.context(blankTask("a"), () => false);
}

test("sections are prepared at once, and stand in the order of their taps", async () => {
  let release = (_) => {};
  const waits = () => new Promise((resolve) => (release = resolve));
  const releases = async () => release("First.") ?? "Second.";
  expect(await contextFrom({ waits, empty: () => undefined, releases })).toBe("First.\n\nSecond.");
});

test("of several taps that fail, one is named, and no rejection is left unhandled", async () => {
  const rejects = () => Promise.reject(new Error("Later."));
  const throws = () => JSON.parse("{");
  await expect(contextFrom({ one: rejects, two: rejects })).rejects.toThrow("one could not prepare the step: Later.");
  await expect(contextFrom({ one: rejects, two: throws })).rejects.toThrow("two could not prepare the step");
});
