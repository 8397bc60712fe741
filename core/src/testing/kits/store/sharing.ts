import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { LedgerStore } from "../../../contract/ledger.js";
import type { Commit, Placement, Sharing } from "../../../contract/sharing.js";
import type { TaskSummary } from "../../../contract/task-views.js";
import { claimOf, commit, first, next, numbered, stateOf } from "./samples.js";
import type { Fixture, Rules } from "./subject.js";

type Node = LedgerStore & { readonly sharing: Sharing };

const onTwoNodes =
  (rule: (one: Node, two: Node) => Promise<void>) =>
  async ({ start, open }: Fixture) => {
    await rule((await start()) as Node, (await open()) as Node);
  };

async function until(what: string, isMet: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 20_000; !(await isMet()); await sleep(5)) assert.ok(Date.now() < end, what);
}

const dueAt = (stream: string, wakeAt: number | null) => ({ ...first(stream), state: stateOf(stream, false, wakeAt) });

/** Each task's workspace is named after its stream. */
const summaryOf = (stream: string) =>
  ({ id: stream, reason: null, strategy: "any@1", workspace: stream }) as TaskSummary;

/** Feeds a node that can run the tasks which `canRun` accepts, for as long as `use` takes. */
async function serving(
  { sharing }: Node,
  canRun: (workspace: string) => boolean,
  use: (taken: ReadonlySet<string>, placement: Placement) => Promise<void>,
): Promise<void> {
  const taken = new Set<string>();
  const placement = sharing.join({
    kind: "task",
    freeSlots: () => 10,
    hasRoom: () => true,
    has: ({ stream }) => taken.has(stream),
    summary: async ({ stream }) => summaryOf(stream),
    missingRequirement: async ({ workspace }) =>
      canRun(workspace) ? undefined : { code: "workspace_missing", message: "" },
    take: async ({ stream }) => void taken.add(stream),
  });
  const stopping = new AbortController();
  const feeding = placement.feed(stopping.signal);
  try {
    await Promise.race([use(taken, placement), feeding.then(() => assert.fail("The feed ended by itself."))]);
  } finally {
    stopping.abort();
    await feeding.catch(() => {});
  }
}

const untilTaken = (taken: ReadonlySet<string>, stream: string) => until(`${stream} is given`, () => taken.has(stream));

export const sharingRules: Rules = {
  "each commit by another writer is heard once, in its stream's order": onTwoNodes(async (one, two) => {
    const heard: Commit[] = [];
    await commit(one, first("task/before"));
    await two.sharing.watch(({ stream, from, to }) => heard.push({ stream, from, to }));
    const names = numbered(600);
    await commit(two, first("task/own"));
    assert.equal(await one.append(first("task/own")), "conflict");
    await Promise.all(names.map((name) => commit(one, first(name), next(name, 1))));
    await until("every commit is heard", () => heard.length >= 2 * names.length);
    const expected = names.toSorted().flatMap((stream) => [0, 1].map((from) => ({ stream, from, to: from + 1 })));
    const byStream = (a: Commit, b: Commit) => Number(a.stream > b.stream) - Number(a.stream < b.stream);
    assert.deepEqual(heard.toSorted(byStream), expected);
  }),

  "a stream is due once its time has come and nobody has it": onTwoNodes(async (one, two) => {
    await commit(one, dueAt("task/held", 1));
    const claim = await claimOf(one, "task/held");
    await commit(one, dueAt("task/later", Date.now() + 3_600_000), dueAt("task/never", null), dueAt("chat/a", 1));
    await commit(one, dueAt("task/now", 2));
    await serving(
      two,
      () => true,
      async (taken) => {
        await untilTaken(taken, "task/now");
        assert.deepEqual([...taken], ["task/now"]);
        await one.release(claim);
        await untilTaken(taken, "task/held");
      },
    );
  }),

  "a task goes to the node that can run it, and the others know that it is not stranded": onTwoNodes((one, two) =>
    serving(
      two,
      (workspace) => workspace === "task/a",
      (takenByTwo) =>
        serving(
          one,
          (workspace) => workspace === "task/b",
          async (takenByOne, placement) => {
            await commit(one, dueAt("task/a", 1), dueAt("task/b", 2));
            await Promise.all([untilTaken(takenByTwo, "task/a"), untilTaken(takenByOne, "task/b")]);
            assert.deepEqual([[...takenByOne], [...takenByTwo]], [["task/b"], ["task/a"]]);
            assert.equal(await placement.isStranded(summaryOf("task/a"), 1), false);
          },
        ),
    ),
  ),
};
