import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { writeWhole } from "@docket-agent/kit/write-whole";
import type { HomeBase } from "../host/base.js";

/** A home remembers which store holds its tasks, so that editing the config cannot leave them behind unnoticed. */

const fileOf = ({ helpers }: HomeBase) => join(helpers.home, "store-in-use.json");

/** The `ledger` section under which this home last held tasks. */
export function storeInUse(base: HomeBase): { readonly store: string } | undefined {
  const file = fileOf(base);
  if (!existsSync(file)) return undefined;
  try {
    const section = JSON.parse(readFileSync(file, "utf8"));
    return { ...section, store: section.store.toString() };
  } catch {
    throw codedError(
      "ledger_damaged",
      `${file} cannot be read. Check that the config names your ledger, then delete it.`,
    );
  }
}

/** The section as it was written, with its `${NAME}` references, or only its store if it spells out a secret. */
export function ledgerSection(base: HomeBase): string {
  const { writtenLedger, settings, secrets } = base.config;
  const { store } = settings.ledger;
  const whole = JSON.stringify({ ...writtenLedger, store });
  return secrets.foundIn(whole) || /\/\/[^/]*:[^/$]*@/.test(whole) ? JSON.stringify({ store }) : whole;
}

export function noteStoreInUse(base: HomeBase): void {
  const [file, text] = [fileOf(base), `${ledgerSection(base)}\n`];
  if (existsSync(file) && readFileSync(file, "utf8") === text) return;
  writeWhole(file, text, { mode: 0o600 });
}

export function assertStoreInUse(base: HomeBase): void {
  const [before, now] = [storeInUse(base)?.store, base.config.settings.ledger.store];
  if (before === undefined || before === now) return;
  const lines = [
    `Ledger refused: the config names the ${now} store, and this home's tasks are in the ${before} store.`,
    "Nothing was changed. To copy them over: docket ledger migrate",
    `If they are there already, or are to be left behind, delete ${fileOf(base)}.`,
  ];
  throw codedError("ledger_missing", lines.join("\n"));
}
