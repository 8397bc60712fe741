import { makeHome } from "@docket-agent/test-kit/home";
import { expect, test } from "vitest";
import { listTasks } from "../dist/commands/tasks/pages.js";
import { describeApproval } from "../dist/render/approval.js";
import { describeEvent } from "../dist/render/event.js";
import { describePlan } from "../dist/render/plan.js";
import { oneLine } from "../dist/render/text.js";

test.each(["200b", "3164", "34f", "fe0f", "a0"])("U+%s is in sight in a command that awaits consent", (code) => {
  const command = `ls a${String.fromCodePoint(Number.parseInt(code, 16))}b`;
  const shown = `ls a\\u{${code}}b`;
  const approval = { id: "a-1", subject: "call", step: 1, tool: "shell", action: command, why: "", expiresAt: 0 };
  expect(describeApproval(approval)).toContain(`| ${shown}\n`);
  const step = { status: "pending", task: "List.", call: { tool: "shell", input: { command } }, check: command };
  expect(describePlan({ steps: [step] })).toContain(`command   ${shown}\n        check     ${shown}`);
});

test("an approval of changed tests shows their diff line for line", () => {
  const action = "--- a/t.js\n+++ b/t.js\n@@ -1,2 +1,2 @@\n-is(4)\n+is(5)\n \n";
  const approval = { id: "a-1", subject: "tests", step: 2, action, why: "It fails:\nnot ok 1", expiresAt: 0 };
  expect(describeApproval(approval)).toMatch(
    /^Approval a-1: the changes to the tests in step 2\.\n {2}It fails:\n {2}not ok 1\nThe changes:\n.*\| -is\(4\)\n {2}\| \+is\(5\)\n {2}\| {2}\n {2}6 lines/s,
  );
});

test("a failed command is told by how it ended, and a check's verdict without a long output", () => {
  const told = (event) => describeEvent({ step: 1, ...event }, []).trim();
  const failed = (output) => told({ type: "tool_returned", outcome: "failed", output });
  expect(failed(`${"Scanning\n".repeat(50)}1 test failed\n[exit code 1]`)).toBe("failed: 1 test failed [exit code 1]");
  expect(failed("No such file.\nDid you mean b?")).toBe("failed: No such file. Did you mean b?");
  const verdict = { type: "judge_answered", judge: "checks", verdict: "completed", checks: [{}] };
  expect(told({ ...verdict, reason: `It passed.\n${"noise ".repeat(99)}` })).toBe(
    "judge checks: completed. It passed.",
  );
});

test("a line is cut between characters, and never without a sign", () => {
  expect(oneLine("abc😀😀", 5)).toBe("abc…");
  expect(oneLine(`ls${" ".repeat(500)}; rm x`)).toBe("ls …");
  expect(oneLine(`${"\n".repeat(500)}late\tstart\n`)).toBe("late start");
});

test("tasks that a listing leaves out are passed over by the page", async () => {
  const home = await makeHome();
  const { operator } = await home.open();
  const tasks = Array.from({ length: 60 }, (_, index) => ({ task: `${index}`, workspace: home.workspace }));
  await operator.submit({ tasks });
  let calls = 0;
  const counting = { list: (input) => ++calls && operator.list(input) };
  const keep = ({ title }) => ["59", "1", "0"].includes(title);
  const listed = await listTasks(counting, { limit: 2, keep });
  expect(listed).toMatchObject({ tasks: [{ title: "59" }, { title: "1" }], more: true });
  expect(calls).toBe(2);
});
