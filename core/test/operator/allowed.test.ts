import { memoryHost } from "@docket-agent/test-kit/memory-host";
import { node } from "@docket-agent/test-kit/plans";
import { stuck, verdict } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

const hourMs = 3_600_000;
const inputs = {
  approve: ({ id }) => ({ id: `${id}-1` }),
  deny: ({ id }) => ({ id: `${id}-1` }),
  accept: { note: "Fine." },
  resolve: { happened: true },
  clarify: { text: "More." },
  continue: { text: "More." },
  amend: { network: ["example.com"] },
  waive: { outcome: 1, note: "No need." },
  editPlan: { steps: [node("x", [], { outcomes: [1] })] },
  replan: { note: "Again." },
  ...Object.fromEntries(["retry", "recheck", "apply", "reopen", "cancel", "close"].map((name) => [name, {}])),
};

test.each([
  ["completed", {}, {}, "recheck"],
  ["given up", { worker: [stuck()] }, {}, "retry"],
  ["rejected for no progress", { reviewer: [verdict("incomplete")] }, {}, "accept"],
  ["waiting for its plan's approval", {}, { approve: "plan" }, "replan"],
  ["waiting past its authority", {}, { approve: "plan", expires: "1h" }, "amend"],
  ["completed, and past its authority", {}, { expires: "1h" }, "continue"],
])("a task that is %s lists just the orders that the host takes", async (_, parts, given, one) => {
  const host = await memoryHost(parts);
  const taken = [];
  let listed = [];
  for (const [name, input] of Object.entries(inputs)) {
    const task = await host.run({ outcomes: ["It works."], ...given });
    host.clock.advance(2 * hourMs);
    listed = (await host.operator.show(task)).orders;
    await host.operator[name](typeof input === "function" ? input(task) : { id: task.id, ...input }).then(
      () => taken.push(name),
      ({ code }) => expect(code, name).toBe("order_refused"),
    );
  }
  expect(listed.toSorted()).toEqual(taken.sort());
  expect(listed).toContain(one);
});

test("an approval ends with its task's authority, and an amendment moves that end", async () => {
  const host = await memoryHost();
  const { id, approvals } = await host.run({ approve: "plan", expires: "1h" });
  const end = host.clock.now() + hourMs;
  expect([approvals[0].expiresAt, (await host.operator.list({})).tasks[0].approvals[0].expiresAt]).toEqual([end, end]);
  host.clock.advance(hourMs);
  await expect(host.operator.approve(approvals[0])).rejects.toThrow(`docket amend ${id} --expires`);
  const renewed = await host.resume(await host.operator.amend({ id, expires: "2h" }));
  expect(renewed.approvals[0].expiresAt).toBe(end + 2 * hourMs);
  expect((await host.resume(await host.operator.approve(renewed.approvals[0]))).status).toBe("completed");
});
