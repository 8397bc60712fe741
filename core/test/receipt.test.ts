import { memoryHost } from "@docket-agent/test-kit/memory-host";
import { done, plan, step, stuck, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const judging = (found) => ({
  checks: { id: "checks", callsModel: false, judge: async () => ({ reason: "", ...found }) },
});

test("a receipt has each check's result, and of a hidden one only how it ended", async () => {
  const checks = [
    { command: "make", now: "passed", before: "failed", output: "Long." },
    { command: "hush", hidden: true, now: "failed", output: "hush" },
  ];
  const host = await memoryHost({}, judging({ verdict: "blocked", checks }));
  const blocked = await host.run({ checks: ["make", "lint"], hiddenChecks: ["hush", "hush too"] });
  const { receipt } = await host.resume(await host.operator.accept({ id: blocked.id, note: "Good enough." }));
  expect(JSON.stringify(receipt)).not.toMatch(/hush|Long/);
  expect(receipt).toMatchObject({
    checks: [
      { command: "make", now: "passed", before: "failed" },
      { command: "lint", now: "not_run" },
    ],
    hiddenChecks: ["failed", "not_run"],
    verdicts: [{ step: 1, judge: "checks", verdict: "blocked" }],
    overrides: [{ step: 1, note: "Good enough." }],
  });
  expect(blocked.receipt).toEqual({ ...receipt, overrides: [] });
});

test("changed tests are allowed by nobody until the operator approves them", async () => {
  const restsOn = { why: "Put it back.", paths: ["a.test.js"], diff: "-1\n", isExcusable: true };
  const host = await memoryHost({}, judging({ verdict: "completed", testsChanged: ["a.test.js", "b"], restsOn }));
  const waiting = await host.run();
  const tests = { changed: ["a.test.js", "b"], restsOn: ["a.test.js"] };
  expect(waiting.receipt.tests).toEqual(tests);
  const task = await host.resume(await host.operator.approve(waiting.approvals[0]));
  expect(task.receipt.tests).toEqual({ ...tests, allowedBy: "operator" });
});

test("the task's checks have no result before its last step, and there is no receipt before a verdict", async () => {
  const parts = { dispatcher: [plan(step("simple"), step("high"))], high: [stuck()] };
  const host = await memoryHost({ ...parts, reviewer: [verdict()] });
  const queued = await host.submit({ strategy: "planned", checks: ["true"] });
  expect(queued.receipt).toBeUndefined();
  expect((await host.resume(queued)).receipt.checks).toEqual([{ command: "true", now: "not_run" }]);
});

test("verdicts that the worker has gone on from are called out of date", async () => {
  const host = await memoryHost({ worker: [done(), stuck()], reviewer: [verdict("incomplete")] });
  expect((await host.run()).receipt).toMatchObject({ verdicts: [{ verdict: "incomplete" }], isOutdated: true });
});

test("a receipt keeps what each completed round proved, and every waiver", async () => {
  const restsOn = { why: "Put it back.", paths: ["a.test.js"], diff: "-1\n", isExcusable: true };
  const found = { verdict: "blocked", testsChanged: ["a.test.js"], restsOn };
  const host = await memoryHost({ worker: [done("First.")] }, judging(found));
  const { id } = await host.run({ outcomes: ["It works.", "It is fast."] });
  await host.resume(await host.operator.waive({ id, outcome: 2, note: "Later." }));
  await host.resume(await host.operator.accept({ id, note: "Good enough." }));

  // The judges of the round after a cancelled one see its work too, so that one needs no entry.
  Object.assign(found, { testsChanged: [], restsOn: undefined });
  await host.resume(await host.operator.continue({ id, text: "More." }));
  await host.operator.cancel({ id });
  found.verdict = "completed";
  await host.resume(await host.operator.continue({ id, text: "Go on." }));
  const { receipt } = await host.resume(await host.operator.reopen({ id }));
  expect(receipt).toMatchObject({
    round: 4,
    tests: { changed: [] },
    overrides: [],
    waivers: [{ outcome: "It is fast.", note: "Later." }],
    earlier: [
      {
        round: 1,
        report: expect.stringContaining("First."),
        tests: { restsOn: ["a.test.js"], allowedBy: "operator" },
        overrides: [{ step: 1, note: "Good enough." }],
      },
      { round: 3, overrides: [] },
    ],
  });
});
