import assert from "node:assert/strict";
import type { LedgerStore } from "../../contract/ledger.js";
import { commit, first, largeValue, next, numbered } from "./samples.js";
import type { Rules, Site } from "./subject.js";

const refusal = { code: /^ledger_(missing|damaged)$/ };

export const victim = "task/victim";
export const bystanders = numbered(20);
export const value = largeValue(numbered(400));

/** Leaves a closed ledger of the victim, with a value, among the bystanders. */
export async function populate({ start }: Site, { finished = false, compacted = false } = {}): Promise<void> {
  const store = await start();
  await commit(store, { ...first(victim, finished), values: [value] }, next(victim, 1));
  await commit(store, ...bystanders.map((name, index) => first(name, index % 2 === 0)));
  if (compacted) await store.compact?.();
  await store.close();
}

/** The store may refuse when it opens or when it reads. After the latter, it must write nothing more. */
async function assertRefused({ open }: Site, read: (store: LedgerStore) => Promise<unknown>): Promise<void> {
  for (const mode of ["read", "write"] as const) {
    let store: LedgerStore | undefined;
    await assert.rejects(async () => {
      store = await open(mode);
      await read(store);
    }, refusal);
    if (store && mode === "write") await assert.rejects(store.append(first("task/later")), { code: /^ledger_/ });
    await store?.close();
  }
}

function rulesFor(words: string, setting: Parameters<typeof populate>[1]): Rules {
  return {
    async [`a changed event of ${words} is refused`](site: Site) {
      await populate(site, setting);
      await site.subject.damageEvent(site.options, victim);
      await assertRefused(site, (store) => store.read(victim));
    },
    async [`lost events of ${words} never read as absent`](site: Site) {
      await populate(site, setting);
      await site.subject.loseEvents(site.options, victim);
      await assertRefused(site, (store) => store.read(victim));
    },
    async [`a changed value of ${words} is refused`](site: Site) {
      await populate(site, setting);
      await site.subject.damageValue(site.options, value.hash);
      await assertRefused(site, (store) => store.readValue(value.hash));
    },
  };
}

export const damageRules: Rules = {
  async "a lost ledger is missing, never empty"(site) {
    await populate(site);
    await site.subject.lose(site.options);
    for (const mode of ["write", "read"] as const) await assert.rejects(site.open(mode), { code: "ledger_missing" });
  },
  ...rulesFor("a stream just written", {}),
  ...rulesFor("an unfinished stream, after compacting,", { compacted: true }),
  ...rulesFor("a finished stream, after compacting,", { compacted: true, finished: true }),
};
