import assert from "node:assert/strict";
import type { Append, LargeValue, LedgerStore, Rewrite } from "../../../contract/ledger.js";
import {
  commit,
  event,
  first,
  largeValue,
  listAll,
  namesIn,
  next,
  numbered,
  outcomeOf,
  readPlain,
  stateOf,
} from "./samples.js";
import type { Fixture, Rules } from "./subject.js";

type Rewriting = LedgerStore & Required<Pick<LedgerStore, "rewrite">>;

async function started({ start }: Fixture): Promise<Rewriting> {
  const store = await start();
  assert.ok(store.rewrite, "the store has `rewrite`, as its hooks say");
  return store as Rewriting;
}

async function removalOf(store: LedgerStore, stream: string): Promise<Rewrite> {
  const found = await store.read(stream);
  assert.ok(found, `${stream} is there`);
  return { head: found.head };
}

const using = (append: Append, ...values: LargeValue[]): Append => ({
  ...append,
  events: [event({ values: values.map(({ hash }) => hash) })],
  values,
});

export const rewriteRules: Rules = {
  async "removed streams are gone with their own values, and all else stays"(fixture) {
    const { subject, options, checkAcrossRestarts } = fixture;
    const store = await started(fixture);
    const [own, shared, other] = [largeValue("own"), largeValue("shared"), largeValue("other")];
    const kept = [using(first("task/b", true), shared), using(first("task/d"), other)];
    await commit(store, using(first("task/a", true), own, shared), ...kept);
    await store.compact?.();
    await commit(store, next("task/a", 1), using(first("task/c"), own, other));
    assert.equal(
      await store.rewrite([await removalOf(store, "task/a"), await removalOf(store, "task/c")]),
      "committed",
    );
    await checkAcrossRestarts(store, async (each) => {
      for (const stream of ["task/a", "task/c"]) assert.equal(await each.read(stream), undefined);
      for (const append of kept) assert.deepEqual(await readPlain(each, append.stream), outcomeOf(append));
      assert.deepEqual(namesIn(await listAll(each, { kind: "task", limit: 1 })), ["task/d", "task/b"]);
      assert.deepEqual(namesIn(await listAll(each, { kind: "task", limit: 9, unfinished: true })), ["task/d"]);
      await assert.rejects(each.readValue(own.hash), { code: "ledger_missing" });
      for (const { hash, json } of [shared, other]) assert.equal(await each.readValue(hash), json);
    });
    const { faults = [], streams = 2 } = (await subject.driver.verify?.(options)) ?? {};
    assert.deepEqual({ faults, streams }, { faults: [], streams: 2 }, "verify passes, and counts what is left");
  },

  async "a removed stream can be created again, and a replaced one keeps its place and goes on"(fixture) {
    const store = await started(fixture);
    await commit(store, first("task/a", true), next("task/a", 1), first("task/b", true), first("task/c"));
    const content = { events: [event("new", "book")], state: stateOf("replaced") };
    const rewrites = [{ ...(await removalOf(store, "task/a")), content }, await removalOf(store, "task/b")];
    assert.equal(await store.rewrite(rewrites), "committed");
    assert.equal(await store.append(next("task/b", 1)), "conflict");
    await commit(store, next("task/a", 1), first("task/b"));
    await fixture.checkAcrossRestarts(store, async (each) => {
      const replaced = outcomeOf({ stream: "task/a", expected: 0, ...content }, next("task/a", 1));
      assert.deepEqual(await readPlain(each, "task/a"), replaced);
      assert.deepEqual(await readPlain(each, "task/b"), outcomeOf(first("task/b")));
      assert.deepEqual(namesIn(await listAll(each, { kind: "task", limit: 9 })), ["task/b", "task/c", "task/a"]);
    });
  },

  async "nothing changes unless every stream is as it was seen"(fixture) {
    const store = await started(fixture);
    await commit(store, first("task/a", true), first("task/b", true));
    const [a, { head }] = [await removalOf(store, "task/a"), await removalOf(store, "task/b")];
    for (const stale of [{ revision: 2 }, { summary: "0" }, { stream: "task/none" }]) {
      assert.equal(await store.rewrite([a, { head: { ...head, ...stale } }]), "conflict");
    }
    assert.equal(await store.rewrite([]), "committed");
    assert.deepEqual(namesIn(await listAll(store, { kind: "task", limit: 9 })), ["task/b", "task/a"]);
  },

  async "an append that was decided before a rewrite is a conflict, even when its revision has come back"(fixture) {
    const store = await started(fixture);
    await commit(store, first("task/a", true), first("task/b", true), next("task/b", 1));
    const [a, b] = [await removalOf(store, "task/a"), await removalOf(store, "task/b")];
    const content = { events: [event("new", "book")], state: stateOf("replaced") };
    assert.equal(await store.rewrite([a, b].map((each) => ({ ...each, content }))), "committed");
    const results = await Promise.all([
      store.append({ ...next("task/a", 1), seen: a.head.summary }),
      store.append({ ...next("task/b", 1), seen: content.state.summary }),
      store.append({ ...next("task/b", 2), seen: b.head.summary }),
    ]);
    assert.deepEqual(results, ["conflict", "committed", "conflict"]);
  },

  async "appends during a rewrite are kept, with the values that they take up"(fixture) {
    const store = await started(fixture);
    const appends = numbered(12).map((name) => using(first(name, true), largeValue(name)));
    await commit(store, using(first("old/a", true), ...appends.flatMap(({ values = [] }) => values)));
    const rewriting = store.rewrite([await removalOf(store, "old/a")]);
    const [rewritten] = await Promise.all([rewriting, commit(store, ...appends)]);
    assert.equal(rewritten, "committed");
    await fixture.checkAcrossRestarts(store, async (each) => {
      for (const append of appends) {
        assert.deepEqual(await readPlain(each, append.stream), outcomeOf(append));
        for (const { hash, json } of append.values ?? []) assert.equal(await each.readValue(hash), json);
      }
    });
  },

  async "of a rewrite and an append to the same stream, one is committed"(fixture) {
    const store = await started(fixture);
    await commit(store, first("task/a", true));
    const removal = await removalOf(store, "task/a");
    const [appended, rewritten] = await Promise.all([store.append(next("task/a", 1)), store.rewrite([removal])]);
    assert.deepEqual([appended, rewritten].sort(), ["committed", "conflict"]);
    assert.equal((await store.read("task/a"))?.head.revision, appended === "committed" ? 2 : undefined);
  },
};
