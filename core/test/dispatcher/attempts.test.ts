import { assigned, failure, memoryHost } from "@docket-agent/test-kit/memory-host";
import { call, done, held, stuck, verdict } from "@docket-agent/test-kit/script";
import { anyInput } from "@docket-agent/test-kit/stand-ins";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { sandbox } from "../../dist/testing/kits/stand-ins.js";
import { NamedFiles } from "../../dist/testing/kits/strategy/workspaces.js";

const send = {
  name: "send",
  description: "",
  ...anyInput,
  access: () => ({ type: "external" }),
  run: () => ({ text: "Sent." }),
};
const plan = { type: "plan", steps: [{ task: "Do it.", tier: "simple", reason: "", evidence: "It is done." }] };

const replies = {
  passes: () => done(),
  "gives up": () => stuck(),
  "meets an outage": () => failure("http_status", "HTTP 401."),
  "sends, and gives up": (turn) => (turn === 0 ? call("send", {}) : stuck()),
};

/** `decide` gets the one step, and `fates` says what the worker of each attempt does. */
function hostWith(decide, fates, more = {}, cast = {}) {
  const strategy = {
    id: "tries",
    version: 1,
    makesAttempts: true,
    decide: ({ steps: [step] }) => (!step ? [plan] : step.status === "completed" ? [{ type: "finish" }] : decide(step)),
    ...more,
  };
  const worker = (request) => replies[fates[assigned(request).attempt.number - 1] ?? "passes"](request.turn);
  const workspaces = [new NamedFiles("", []).workspaces];
  const provides = { strategies: [strategy], tools: [send], sandboxes: [sandbox], workspaces };
  return memoryHost({ worker, ...cast }, { provides, config: { dispatcher: { strategy: "tries" } } });
}

const attempt = (tier) => ({ type: "attempt", step: 1, tier });

test("whatever a strategy asks, a step goes to another model only while its attempts have left no mark", async () => {
  const fates = fc.array(fc.constantFrom(...Object.keys(replies)), { minLength: 4, maxLength: 4 });
  const holds = async (given, atOnce, discards, approves) => {
    // It takes no notice of `mayAttempt`.
    const decide = ({ attempts }) => {
      if (attempts.length === 0) return Array(atOnce).fill(attempt("simple"));
      const passed = attempts.find(({ status }) => status === "completed");
      if (passed) return [{ type: "adopt", attempt: passed.number }];
      if (attempts.length > 3 || attempts.some(({ status }) => !["blocked", "discarded"].includes(status))) return [];
      const blocked = attempts.filter(({ status }) => status === "blocked" && discards);
      return [...blocked.map(({ number }) => ({ type: "discard", attempt: number })), attempt("high")];
    };
    const host = await hostWith(decide, given);
    let task = await host.run();
    while (task.status === "waiting")
      task = await host.resume(await host.operator[approves ? "approve" : "deny"]({ id: task.approvals[0].id }));

    const [open, passed] = [new Set(), new Set()];
    let isMarked = false;
    for (const event of await host.events(task)) {
      if (event.type === "attempt_started") expect([isMarked, open.add(event.step)][0]).toBe(false);
      if (event.type === "attempt_discarded") open.delete(event.step);
      if (event.type === "step_passed") passed.add(event.step);
      if (event.type === "attempt_chosen") expect(passed).toContain(event.step);
      if (event.type === "tool_called") expect(open.size).toBe(1);
      isMarked ||= ["tool_called", "denied", "model_failed"].includes(event.type);
    }
    expect(task.status === "completed").toBe(task.attempts.some(({ status }) => status === "adopted"));
    await host.end();
  };
  const property = fc.asyncProperty(fates, fc.integer({ min: 1, max: 2 }), fc.boolean(), fc.boolean(), holds);
  await fc.assert(property, { seed: 13, numRuns: 40 });
});

test.each([
  [
    "adopts work that has not passed",
    () => [attempt("simple"), { type: "adopt", attempt: 1 }],
    {},
    "before that had passed",
  ],
  ["discards what is not there", () => [{ type: "discard", attempt: 1 }], {}, "which is not open"],
  [
    "has not said that it makes attempts",
    () => [attempt("simple")],
    { makesAttempts: false },
    "without `makesAttempts`",
  ],
  [
    "starts a step that has attempts",
    () => [attempt("simple"), { ...attempt("high"), type: "start" }],
    {},
    "started step 1 again",
  ],
])("a strategy that %s is stopped", async (_, decide, more, message) => {
  const { reason } = await (await hostWith(decide, [], more)).run();
  expect(reason).toMatchObject({ code: "strategy_failed", message: expect.stringContaining(message) });
});

test("attempts are bounded", async () => {
  const decide = ({ status }) => (status === "running" ? [] : [attempt("simple")]);
  const task = await (await hostWith(decide, Array(100).fill("gives up"))).run();
  expect([task.reason.code, task.attempts.length]).toEqual(["strategy_failed", 20]);
});

test("an attempt that has stood still is accepted at the revision that was read, though another has gone on", async () => {
  const [second, third] = [held(done()), held(done())];
  const worker = (request) => [done(), second.later, third.later][assigned(request).attempt.number - 1];
  const decide = ({ attempts }) => (attempts.length === 0 ? Array(3).fill(attempt("simple")) : []);
  const host = await hostWith(decide, [], {}, { worker, reviewer: [verdict("blocked")] });
  const { id } = await host.submit();
  await host.operator.attend({ id, waiting: true });
  const onceRejected = (number) =>
    vi.waitFor(async () => {
      const task = await host.operator.show({ id });
      expect(task.attempts?.[number - 1].status).toBe("blocked");
      return task;
    }, 20_000);
  const { revision } = await onceRejected(1);
  second.release();
  await onceRejected(2);
  const accept = (attempt) => host.operator.accept({ id, attempt, note: "Fine.", ifRevision: revision });
  await expect(accept(2)).rejects.toMatchObject({ code: "task_changed" });
  expect((await accept(1)).attempts[0].override).toBe("Fine.");
  third.release();
});
