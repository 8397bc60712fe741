import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { callTo, start, toolThat } from "../support.js";

test("a task that only reads blocks at its next tool call once its workspace is gone", async () => {
  const tool = toolThat({ type: "read", path: "." });
  let replies = 0;
  const model = () => {
    if (++replies === 2) renameSync(host.workspace, `${host.workspace}-moved`);
    return replies <= 2 ? { calls: [callTo("act", { replies })] } : "Read.";
  };
  const host = await start({ provides: { tools: [tool] }, model });
  const task = await host.run();
  renameSync(`${host.workspace}-moved`, host.workspace);
  expect([task.reason.code, tool.ran]).toEqual(["workspace_missing", [{ replies: 1 }]]);
  expect([(await host.resume(task)).status, tool.ran.length]).toEqual(["completed", 2]);
});
