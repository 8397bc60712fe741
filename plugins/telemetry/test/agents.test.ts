import { expect, test } from "vitest";
import { Content } from "../dist/conventions.js";
import { TaskTrace } from "../dist/trace.js";

test("an outside agent's turn holds the calls that it claims, and their titles count as content", () => {
  const trace = new TaskTrace("task", new Content(false, (text) => text));
  const events = [
    { type: "submitted", entry: { task: "private", strategy: { id: "direct" } } },
    { type: "step_started", step: 1, tier: "medium" },
    { type: "model_called", step: 1, model: "agent/opencode", reach: "workspace" },
    { type: "agent_claimed", step: 1, tool: "execute", title: "cat private", outcome: "failed", output: "private" },
    { type: "model_replied", step: 1, ms: 2000, text: "private", calls: [], finish: "stop" },
  ];
  const [claim, turn] = events.flatMap((event, index) => trace.add({ ...event, at: index * 1000 }));
  expect(turn).toMatchObject({ name: "invoke_agent opencode", isClient: true, start: 2000, end: 4000 });
  expect(claim).toMatchObject({ name: "execute_tool execute", parentId: turn.id, error: { type: "tool_failed" } });
  expect(JSON.stringify([claim, turn])).not.toContain("private");
});
