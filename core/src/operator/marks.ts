import type { LedgerStore } from "../contract/ledger.js";
import { allHeads, headOf, stateIn } from "../dispatcher/ledger/heads.js";
import { taskKind } from "../dispatcher/ledger/journal.js";
import { tombstoneKind } from "../dispatcher/ledger/tombstones.js";
import { turnKind } from "../dispatcher/workspace/turns.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import { idForKey } from "./task-id.js";

/** Small facts, each a stream that is written once and holds its value in its summary. */
const markKinds = { secret: "secret", alias: "alias", kind: "kind" } as const;

async function mark(store: LedgerStore, stream: string, value: string): Promise<void> {
  const json = JSON.stringify(value);
  const state = { summary: json, wakeAt: null, finished: true };
  await store.append({ stream, expected: 0, events: [{ half: "book", json }], state });
}

/** A variable that one task was granted as a secret is kept from every other, by every later host. */
export const markSecret = (store: LedgerStore, name: string): Promise<void> =>
  mark(store, `${markKinds.secret}/${idForKey(name)}`, name);

export async function learnSecrets(store: LedgerStore, secrets: Secrets): Promise<void> {
  await store.sharing?.watch(({ stream }) => {
    // A store that cannot be read fails the next commit too, and that stops the host.
    if (stream.startsWith(`${markKinds.secret}/`)) readSecrets(store, secrets).catch(() => {});
  });
  await readSecrets(store, secrets);
}

async function readSecrets(store: LedgerStore, secrets: Secrets): Promise<void> {
  const heads = await allHeads(store, { kind: markKinds.secret });
  secrets.addGranted(heads.flatMap(({ summary }) => JSON.parse(summary) ?? []));
}

/** A key that was answered with another key's task goes on naming that task. */
export const markAlias = (store: LedgerStore, id: string, target: string): Promise<void> =>
  mark(store, `${markKinds.alias}/${id}`, target);

export async function aliasOf(store: LedgerStore, id: string): Promise<string | undefined> {
  return stateIn<string>(await headOf(store, `${markKinds.alias}/${id}`)) ?? undefined;
}

/** A store cannot list its kinds, so each that a service uses is marked. */
export const markKind = (store: LedgerStore, kind: string): Promise<void> =>
  mark(store, `${markKinds.kind}/${kind}`, kind);

export const coreKinds: readonly string[] = [...Object.values(markKinds), taskKind, tombstoneKind, turnKind];

export async function kindsOfServices(store: LedgerStore): Promise<string[]> {
  const heads = await allHeads(store, { kind: markKinds.kind });
  return heads.map(({ stream }) => stream.slice(markKinds.kind.length + 1)).filter((kind) => !coreKinds.includes(kind));
}

/** Every kind of stream that a ledger can hold. No mark names a meter's, which is its id. */
export const kindsIn = async (store: LedgerStore, meters: readonly string[]): Promise<string[]> => [
  ...new Set([...coreKinds, ...meters, ...(await kindsOfServices(store))]),
];
