import { memoryHost } from "@docket-agent/test-kit/memory-host";
import { ofType } from "@docket-agent/test-kit/plans";
import { judged } from "@docket-agent/test-kit/script";
import fc from "fast-check";
import { expect, test } from "vitest";

const request = "Rename sum to add, in the tests too.";
const diff = "-sum(1, 2)\n+add(1, 2)\n";

/** The checks pass only with the changed tests, for as long as `isChanged` says so. The reviewer passes everything. */
function hostWith({ quote, isExcusable = true, isChanged = () => true }) {
  const restsOn = { why: "Put sum.test.js back.", paths: ["sum.test.js"], diff, isExcusable };
  const judge = async () => ({ verdict: "completed", reason: "Passed.", restsOn: isChanged() ? restsOn : undefined });
  const reviewer = [JSON.stringify({ verdict: "completed", reason: "Fine.", quote })];
  return memoryHost({ reviewer }, { checks: { id: "checks", callsModel: false, judge } });
}

test("the worker is sent back once, and then the operator gets exactly that part of the diff", async () => {
  const host = await hostWith({});
  const waiting = await host.run({ task: request });
  expect(waiting).toMatchObject({ status: "waiting", approvals: [{ subject: "tests", action: diff }] });
  expect(ofType(await host.events(waiting), "step_returned")).toMatchObject([{ missing: "Put sum.test.js back." }]);
  expect(judged(host.requestsTo("reviewer")[0]).evidence.passRestsOn).toEqual(["sum.test.js"]);

  const asked = host.asked();
  const task = await host.resume(await host.operator.approve(waiting.approvals[0]));
  expect(task).toMatchObject({ status: "completed", steps: [{ testsAllowedBy: "operator" }] });
  expect(host.asked()).toEqual(asked);
});

test("words of the request let it through unattended, whatever their case and punctuation", async () => {
  const host = await hostWith({ quote: "rename `sum` to `add`" });
  const task = await host.run({ task: request });
  expect(task).toMatchObject({ status: "completed", steps: [{ testsAllowedBy: "request" }] });
  expect(host.asked()).toEqual(["medium", "reviewer"]);
});

test("a worker that puts the tests back needs nobody", async () => {
  const host = await hostWith({ isExcusable: false, isChanged: () => host.requestsTo("medium").length === 1 });
  expect(await host.run()).toMatchObject({ status: "completed", steps: [{ testsAllowedBy: undefined }] });
  expect(host.asked()).toEqual(["medium", "medium", "reviewer"]);
});

test("a denial blocks the task, and the operator's words reach the worker", async () => {
  const host = await hostWith({});
  const { id, approvals } = await host.run();
  expect((await host.resume(await host.operator.deny(approvals[0]))).reason.code).toBe("tests_denied");
  expect((await host.resume(await host.operator.retry({ id }))).status).toBe("waiting");
  await host.resume(await host.operator.continue({ id, text: "Leave the tests alone." }));
  expect(JSON.stringify(host.requestsTo("medium").at(-1).messages)).toContain("Leave the tests alone.");
});

test("a pass that rests on changed checks completes only on the operator's own words, and never if it is inexcusable", async () => {
  const given = fc.record({
    quote: fc.constantFrom(undefined, "", "the", "in the tests too", "update the tests", "Do it.", "ename sum to ad"),
    isExcusable: fc.boolean(),
    by: fc.constantFrom({}, { origin: "conversation/main" }, { origin: "schedule/nightly", verbatim: true }),
  });
  const holds = async ({ quote, isExcusable, by }) => {
    const host = await hostWith({ quote, isExcusable });
    const [task] = await host.operator.submit({ tasks: [{ task: request, workspace: host.workspace }], ...by });
    const mayPass = isExcusable && quote === "in the tests too" && by.origin !== "conversation/main";
    expect((await host.resume(task)).status).toBe(mayPass ? "completed" : "waiting");
  };
  const examples = [[{ quote: "in the tests too", isExcusable: true, by: { origin: "conversation/main" } }]];
  await fc.assert(fc.asyncProperty(given, holds), { seed: 12, numRuns: 40, examples });
});

test.each(["clarify", "continue"])("words that %s passes on allow nothing, even after a restart", async (order) => {
  const text = "Change the tests too.";
  const first = await hostWith({ quote: text });
  const [{ id }] = await first.operator.submit({ tasks: [{ task: request, workspace: first.workspace }] });
  await first.operator[order]({ id, text, origin: "conversation/main" });
  const host = await first.restart();
  const waiting = await host.resume({ id });
  expect(waiting).toMatchObject({ status: "waiting", clarifications: [text], approvals: [{ subject: "tests" }] });

  await host.resume(await host.operator.approve(waiting.approvals[0]));
  const followed = await host.resume(await host.operator.continue({ id, text, origin: "conversation/main" }));
  expect(followed).toMatchObject({ generation: 2, status: "waiting" });
  await host.operator.cancel({ id });
  await expect(host.operator.continue({ id, text, origin: "mcp/main" })).rejects.toThrow("only the operator");
  const own = await host.resume(await host.operator.continue({ id, text }));
  expect(own).toMatchObject({ status: "completed", steps: [{ testsAllowedBy: "request" }] });
});

test("a task whose hidden checks no judge has run does not complete", async () => {
  const task = await (await memoryHost()).run({ hiddenChecks: ["false"] });
  expect(task.reason).toMatchObject({ code: "judge_missing", message: expect.stringContaining("hidden checks") });
});

test("what each judge was given can be shown afterwards", async () => {
  const host = await hostWith({});
  const { id } = await host.run();
  const shown = await (await host.restart()).operator.evidence({ id });
  expect(shown.map(({ judge }) => judge)).toEqual(["checks", "review", "checks", "review"]);
  const reviews = shown.filter(({ judge }) => judge === "review").map(({ brief, evidence }) => ({ brief, evidence }));
  expect(reviews).toEqual(host.requestsTo("reviewer").map(judged));
});
