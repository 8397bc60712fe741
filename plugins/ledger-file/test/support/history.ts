import assert from "node:assert/strict";
import { appendOf, noise, valueFor } from "./ledgers.ts";

/** The appends that were tried on a ledger, and how many of each stream's were acknowledged. */
export class History {
  tried = new Map();
  acknowledged = new Map();

  copy() {
    return Object.assign(new History(), { tried: new Map(this.tried), acknowledged: new Map(this.acknowledged) });
  }

  async append(store, stream, random) {
    const earlier = this.tried.get(stream) ?? [];
    const values = random(4) === 0 ? [valueFor(noise(random(6), 1100))] : undefined;
    const append = appendOf(stream, 2 * earlier.length, { finished: random(2) === 0, values, bytes: random(1200) });
    if (earlier.length > 0 && random(3) === 0) append.state = undefined;
    this.tried.set(stream, [...earlier, append]);
    assert.equal(await store.append(append), "committed");
    this.acknowledged.set(stream, earlier.length + 1);
  }

  /** Each of three callers appends to streams of its own, old and new. */
  async work(store, random, appends) {
    const caller = async (name) => {
      for (let count = 0; count < appends; count++) await this.append(store, `task/${name}${random(4)}`, random);
    };
    const outcomes = await Promise.allSettled(["a", "b", "c"].map(caller));
    for (const { status, reason } of outcomes) if (status === "rejected") throw reason;
  }

  /** The store must hold every acknowledged append, and besides those only whole appends that were tried. */
  async check(store) {
    const heads = [];
    for (const [stream, tried] of this.tried) {
      const found = await store.read(stream);
      const kept = tried.slice(0, (found?.head.revision ?? 0) / 2);
      assert.ok(kept.length >= (this.acknowledged.get(stream) ?? 0), `${stream} lost an acknowledged commit`);
      // What a store has shown once, it must keep.
      this.tried.set(stream, kept);
      this.acknowledged.set(stream, kept.length);
      if (!found) continue;
      const head = { stream, revision: 2 * kept.length, ...kept.findLast(({ state }) => state).state };
      assert.deepEqual(found, { head, events: kept.flatMap(({ events }) => events) });
      for (const { hash, json } of kept.flatMap(({ values }) => values ?? [])) {
        assert.equal(await store.readValue(hash), json);
      }
      heads.push(head);
    }
    const byName = (list) => list.toSorted((a, b) => (a.stream < b.stream ? -1 : 1));
    for (const unfinished of [false, true]) {
      const listed = (await store.list({ kind: "task", limit: 1000, unfinished })).heads;
      assert.deepEqual(byName(listed), byName(heads.filter(({ finished }) => !(unfinished && finished))));
    }
  }
}
