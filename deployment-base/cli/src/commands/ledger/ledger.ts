import type { LedgerAudit, LedgerDriver } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { ledgerOf, loadBase } from "../../host/base.js";
import { homeOptions, withSession } from "../../host/session.js";
import { count } from "../../render/text.js";
import { claim } from "../backup/place.js";

/** The ledger commands need only the config and the store's plugin, so they work when nothing else starts. */
export const storesOf = (context: Context) => loadBase(homeOptions(context, "stores"), true);
export const configuredLedger = (context: Context) => ledgerOf(storesOf(context));

function unsupported(driver: LedgerDriver, command: string): never {
  throw codedError("usage", `The ${driver.id} store has no "${command}". Use its database's own tools.`);
}

const size = ({ files, bytes, streams }: LedgerAudit) =>
  `${count(files, "file")}, ${count(bytes, "byte")}, ${count(streams, "record")}`;

export async function create(context: Context): Promise<void> {
  const { driver, options } = await configuredLedger(context);
  await driver.create(options);
  context.print({ created: true }, () => "Created an empty ledger.");
}

export async function verify(context: Context): Promise<number> {
  const { driver, options } = await configuredLedger(context);
  const audit = (await driver.verify?.(options)) ?? unsupported(driver, "verify");
  const { faults, notes } = audit;
  const verdict = faults.length === 0 ? "The ledger is whole" : `The ledger has ${count(faults.length, "fault")}`;
  const lines = [...faults.map(({ message }) => message), ...notes, `${verdict}: ${size(audit)}.`];
  context.print({ ok: faults.length === 0, ...audit }, () => lines.join("\n\n"));
  return faults.length === 0 ? 0 : 4;
}

export async function backup(context: Context, given: string): Promise<void> {
  const base = storesOf(context);
  const { driver, options } = await ledgerOf(base);
  if (!driver.backup) unsupported(driver, "backup");
  const folder = pathFrom(context.cwd, given);
  await claim(context, base, folder);
  const audit = await driver.backup(options, folder);
  context.print({ folder, ...audit }, () => `Backed up to ${folder}, and verified: ${size(audit)}.`);
}

export async function restore(context: Context, given: string): Promise<void> {
  const { driver, options } = await configuredLedger(context);
  const done = (await driver.restore?.(options, pathFrom(context.cwd, given))) ?? unsupported(driver, "restore");
  context.print(done, () => [...done.notes, `Restored ${count(done.restored.length, "file")}.`].join("\n"));
}

export async function repair(context: Context): Promise<void> {
  const { driver, options } = await configuredLedger(context);
  const done = (await driver.repair?.(options)) ?? unsupported(driver, "repair");
  const lines = [
    ...done.setAside.map((file) => `Set aside: ${file}`),
    ...done.affected.map(({ stream, damage }) => `Blocked: ${stream.replace("/", " ")}: ${damage}`),
    ...done.notes,
    `${count(done.affected.length, "record")} affected.`,
  ];
  context.print(done, () => lines.join("\n"));
}

export function compact(context: Context): Promise<void> {
  return withSession(context, "order", async ({ operator }) => {
    const done = await operator.compact();
    context.print(done, () => (done.compacted ? "Compacted." : "This store has nothing to compact."));
  });
}
