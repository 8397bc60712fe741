import type { LedgerStore, StreamHead } from "@docket-agent/core";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { type ConfiguredLedger, configuredLedger, kindsIn, ledgerFolderOf } from "@docket-agent/core/host";
import { noteMigration } from "@docket-agent/kit/copies";
import type { Context } from "../../context.js";
import { ledgerSection, noteStoreInUse, storeInUse } from "../../files/store-in-use.js";
import { type HomeBase, loadBase } from "../../host/base.js";
import { homeOptions } from "../../host/session.js";
import { count } from "../../render/text.js";
import { checksumOf, copy, firstDivergedStream, headsIn } from "./copy.js";

const nameOf = ({ stream }: StreamHead) => stream.replace("/", " ");
const placeOf = (base: HomeBase) =>
  base.config.settings.ledger.store === "file" ? ledgerFolderOf(base) : ledgerSection(base);

function sourceSection(base: HomeBase, from: string | undefined): string {
  if (from !== undefined) return /^[\w-]+$/.test(from) ? `{ store: ${from} }` : from;
  const before = storeInUse(base);
  if (before && before.store !== base.config.settings.ledger.store) return JSON.stringify(before);
  const advice = "Name the new store in the config first, or the old one with --from, as in: --from file";
  throw codedError("usage", `This home has used no store but the one that its config names. ${advice}`);
}

/** The source must pass its own `verify`, and hold no stream that the copy would miss. */
async function assertIntact({ driver, options }: ConfiguredLedger, heads: readonly StreamHead[]): Promise<void> {
  const { faults = [], streams = heads.length } = (await driver.verify?.(options)) ?? {};
  if (faults[0]) throw codedError(faults[0].code, `${faults[0].message}\nNothing was copied.`);
  if (streams !== heads.length) {
    const why = "Either a node is still writing to it, or it holds a kind of record that no service has named";
    throw codedError(
      "order_refused",
      `The source has ${streams} records, and ${heads.length} were found. ${why}. Nothing was copied.`,
    );
  }
  // `ledger repair` blocks a damaged task with a mark that cannot be copied, so in the copy the task would run again.
  const marked = heads.filter(
    ({ damage, finished, stream }) => damage !== undefined && !finished && stream.startsWith("task/"),
  );
  if (marked.length === 0) return;
  const advice = "Under the old config, cancel each of them, then migrate. Nothing was copied.";
  throw codedError("order_refused", `A repair has blocked ${marked.map(nameOf).join(", ")}. ${advice}`);
}

/** Copies only what the target lacks, so it can resume after an interruption, or bring an earlier ledger up to date. */
export async function migrate(context: Context, { from }: { from?: string }): Promise<void> {
  const home = homeOptions(context, "stores");
  const newBase = loadBase(home, true);
  const oldBase = loadBase(home, true, sourceSection(newBase, from));
  const newer = await configuredLedger(newBase);
  const older = await configuredLedger(oldBase).catch((thrown) => {
    const example = "--from '{ store: postgres, url: \"${DATABASE_URL}\" }'";
    throw codedError("config_invalid", `${failureOf(thrown).message}\nName the old ledger in full, as in: ${example}`);
  });
  if (older.driver.id === newer.driver.id && JSON.stringify(older.options) === JSON.stringify(newer.options)) {
    throw codedError("usage", "--from names the ledger that the config names. Change the config first.");
  }

  // Opened for writing only to keep a host out, where the store has a lock.
  const source = await older.driver.open(older.options, "write");
  let target: LedgerStore | undefined;
  try {
    const meters = newBase.plugins.ids("meters");
    const kinds = await kindsIn(source, meters);
    const all = await headsIn(source, kinds);
    await assertIntact(older, all);
    const isSkipped = ({ stream, damage, revision }: StreamHead) =>
      revision === 0 || (damage !== undefined && stream.startsWith("task/"));
    const skipped = new Set(all.filter(isSkipped).map(({ stream }) => stream));
    const wanted = (heads: StreamHead[]) => heads.filter(({ stream }) => !skipped.has(stream));

    await newer.driver.create(newer.options).catch((thrown) => {
      if (failureOf(thrown).code !== "ledger_exists") throw thrown;
    });
    target = await newer.driver.open(newer.options, "write");
    const inTarget = wanted(await headsIn(target, await kindsIn(target, meters)));
    const diverged = await firstDivergedStream(source, target, inTarget);
    if (diverged) {
      const advice = "Name an empty place in the config. Nothing was copied.";
      throw codedError(
        "ledger_exists",
        `The ${newer.driver.id} ledger has events of ${diverged} that the source lacks. ${advice}`,
      );
    }
    await copy(source, target, wanted(all), inTarget);

    const checksumIn = async (store: LedgerStore) => checksumOf(store, wanted(await headsIn(store, kinds)));
    const [expected, found] = await Promise.all([checksumIn(source), checksumIn(target)]);
    if (JSON.stringify(expected) !== JSON.stringify(found)) {
      const both = `Source: ${JSON.stringify(expected)}\nCopy: ${JSON.stringify(found)}`;
      throw codedError(
        "ledger_damaged",
        `The copy differs from its source. Stop every node, and migrate again.\n${both}`,
      );
    }
    noteMigration(context.home, placeOf(oldBase), placeOf(newBase));
    noteStoreInUse(newBase);
    const sizes = `${count(found.streams, "record")}, ${count(found.events, "event")} and ${count(found.values, "large value")}`;
    const lines = [
      `The ${newer.driver.id} ledger now has all ${sizes} of the ${older.driver.id} ledger, which is kept.`,
      `Both have the SHA-256 ${found.sha256}.`,
      ...all.filter(isSkipped).map((head) => `Left in the source, since a repair found it damaged: ${nameOf(head)}`),
    ];
    context.print({ from: older.driver.id, to: newer.driver.id, ...found, left: [...skipped] }, () => lines.join("\n"));
  } finally {
    await Promise.all([source.close(), target?.close()]);
  }
}
