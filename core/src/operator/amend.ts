import type * as z from "zod";
import { codedError } from "../contract/errors.js";
import type { LedgerStore } from "../contract/ledger.js";
import type { Draft } from "../task/draft.js";
import * as orders from "../task/orders.js";
import type { inputs } from "./inputs.js";
import { markSecret } from "./marks.js";
import { type Intake, realReadable, refuseSecrets } from "./submit.js";

/** Checks an amendment as a submission is checked, and drafts it. */
export async function amend(
  draft: Draft,
  { id: _, ...input }: z.output<typeof inputs.amend>,
  intake: Intake,
  store: LedgerStore,
): Promise<void> {
  const changed = Object.entries(input).flatMap(([key, value]) => (value === undefined || value === null ? [] : key));
  if (changed.length === 0) throw codedError("input_invalid", "Name the checks, grants or budget to replace.");
  const { entry, openedAt } = draft.task;
  const old = entry.authority;
  const { workingTime: workingMs = old.budget.workingMs, ...caps } = input.budget ?? {};
  const checks = input.checks ?? entry.checks;
  const authority = {
    ...old,
    tools: input.tools ?? old.tools,
    allow: input.allow ?? old.allow,
    allowOutside: input.allowOutside ?? old.allowOutside,
    read: input.read?.map((path) => realReadable(path, intake)) ?? old.read,
    network: input.network ?? old.network,
    secrets: input.secrets ?? old.secrets,
    setup: input.setup ?? old.setup,
    services: input.services ?? old.services,
    // The new term starts now.
    lifetimeMs: input.expires === undefined ? old.lifetimeMs : draft.now - openedAt + input.expires,
    budget: { ...old.budget, ...caps, modelCalls: caps.modelCalls ?? old.budget.modelCalls, workingMs },
  };
  await intake.assertRunnable({
    checks: input.checks ?? [],
    hiddenChecks: input.hiddenChecks ?? [],
    tools: input.tools,
    secrets: input.secrets ?? [],
  });
  intake.secrets.addGranted(authority.secrets);
  refuseSecrets(input, intake.secrets);
  for (const name of input.secrets ?? []) await markSecret(store, name);
  orders.amend(draft, { checks, hiddenChecks: input.hiddenChecks ?? entry.hiddenChecks, authority, changed });
}
