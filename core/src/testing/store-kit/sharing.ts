import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Commit, LedgerStore, Sharing, StreamHead } from "../../contract/ledger.js";
import { claimOf, commit, first, next, numbered, stateOf } from "./samples.js";
import type { Rules, Site } from "./subject.js";

type Node = LedgerStore & { readonly sharing: Sharing };

const onTwoNodes =
  (rule: (one: Node, two: Node) => Promise<void>) =>
  async ({ start, open }: Site) => {
    await rule((await start()) as Node, (await open()) as Node);
  };

async function until(what: string, isMet: () => boolean | Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 20_000; !(await isMet()); await sleep(5)) assert.ok(Date.now() < end, what);
}

const dueAt = (stream: string, wakeAt: number | null) => ({ ...first(stream), state: stateOf(stream, false, wakeAt) });

/** Takes what is due until `stream` is among it, and returns all that it was given. */
async function takeUntil({ sharing }: Node, stream: string, wanted = async (_: StreamHead) => true) {
  const given = new Set<string>();
  await until(`${stream} is given as due`, async () => {
    for (const head of await sharing.due("task", 10, wanted, new AbortController().signal)) given.add(head.stream);
    return given.has(stream);
  });
  return [...given];
}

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
    assert.deepEqual(await takeUntil(two, "task/now"), ["task/now"]);
    await one.release(claim);
    await takeUntil(two, "task/held");
  }),

  "a stream that one node does not want still reaches another": onTwoNodes(async (one, two) => {
    await commit(one, dueAt("task/a", 1), dueAt("task/b", 2));
    assert.deepEqual(await takeUntil(one, "task/b", async ({ stream }) => stream === "task/b"), ["task/b"]);
    await takeUntil(two, "task/a");
  }),

  "a node learns that another meets a need": onTwoNodes(async (one, two) => {
    two.sharing.offer(async (need) => need === "a need\nof two lines");
    assert.equal(await one.sharing.isOffered("a need\nof two lines"), true);
  }),
};
