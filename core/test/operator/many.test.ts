import { assigned, memoryHost } from "@docket-agent/test-kit/memory-host";
import { done, stuck } from "@docket-agent/test-kit/script";
import { expect, test } from "vitest";

/** Two tasks that their worker blocked, one that waits, one completed and one queued. */
async function mixed() {
  const host = await memoryHost({ worker: (request) => (assigned(request).task === "Stick." ? stuck() : done()) });
  const given = [{ task: "Stick." }, { task: "Stick." }, { approve: "plan" }, {}];
  const ids = [];
  for (const task of given) ids.push((await host.run(task)).id);
  ids.push((await host.submit()).id);
  return { ...host, ids };
}

test.each([
  [{ order: "retry", all: true }, [0, 1]],
  [{ order: "retry", code: "Worker_Blocked" }, [0, 1]],
  [{ order: "retry", code: "judge_http" }, []],
  [{ order: "cancel", all: true }, [0, 1, 2, 4]],
  [{ order: "cancel", all: true, code: "approval_needed" }, [2]],
  [{ order: "close", all: true, note: "Stale." }, [3]],
  [{ order: "close", code: "worker_blocked" }, [0, 1]],
])("%j reaches just the tasks that it is for, oldest first, and only once", async (order, places) => {
  const { operator, ids } = await mixed();
  const revisions = () => Promise.all(ids.map(async (id) => (await operator.show({ id })).revision));
  const before = await revisions();
  expect(await operator.orderMany(order)).toEqual({ done: places.map((at) => ids[at]), refused: [] });
  expect((await revisions()).flatMap((revision, at) => (revision > before[at] ? at : []))).toEqual(places);
  expect(await operator.orderMany(order)).toEqual({ done: [], refused: [] });
});

test("each named task takes or refuses the order by itself", async () => {
  const { operator, ids } = await mixed();
  const [first, second, waiting, completed] = ids;
  const named = [completed, first.slice(0, 8).toUpperCase(), "zzzzzzzzzzzz", "no-id", second, second];
  expect(await operator.orderMany({ order: "retry", ids: named })).toMatchObject({
    done: [first, second],
    refused: [
      { id: completed, code: "order_refused", message: expect.stringContaining("is completed") },
      { id: "zzzzzzzzzzzz", code: "task_not_found" },
      { id: "no-id", code: "input_invalid" },
    ],
  });
  const byCode = await operator.orderMany({ order: "cancel", ids: [first, waiting], code: "approval_needed" });
  expect(byCode).toMatchObject({ done: [waiting], refused: [{ id: first }] });
});

test("an order that does not say clearly which tasks it is for changes none", async () => {
  const { operator, ids } = await mixed();
  const unclear = [
    {},
    { all: false },
    { ids: [] },
    { ids: [ids[0], "not", "a", "bug"] },
    { ids, all: true },
    { all: true, cod: "x" },
    { all: true, code: "" },
  ];
  for (const input of unclear)
    await expect(operator.orderMany({ order: "cancel", ...input })).rejects.toMatchObject({ code: "input_invalid" });
  await expect(operator.orderMany({ order: "cancel", code: "worker_blockd" })).rejects.toThrow("no code");
  expect((await operator.list({ unfinished: true })).tasks).toHaveLength(4);
});
