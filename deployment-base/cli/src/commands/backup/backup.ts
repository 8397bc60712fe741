import { existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { ledgerFolderOf, realPath } from "@docket-agent/core/host";
import { pathFrom } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { ledgerOf } from "../../host/base.js";
import { count } from "../../render/text.js";
import { storesOf } from "../ledger/ledger.js";
import { partsOf, sizeOf, writeContents } from "./contents.js";
import { noBackupIn } from "./errors.js";
import { flush } from "./files.js";
import { claim } from "./place.js";
import { HomeCopy } from "./save-home.js";

/** A prune or an erase during the copy would leave its ledger naming snapshots that it lacks. Each rewrites that file. */
async function whileNothingIsForgotten<T>(home: string, copy: () => Promise<T>): Promise<T> {
  const file = join(home, "worktrees/last-forgotten");
  const mark = () => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  for (let tries = 0; tries < 3; tries++) {
    const before = mark();
    const copied = await copy();
    if (mark() === before) return copied;
  }
  throw codedError(
    "order_refused",
    "No backup was made: tasks were pruned or erased during each of three tries. Try again once that has ended.",
  );
}

/** The ledger is copied first, so every snapshot that it names is there to be copied after it. */
export async function backup(context: Context, given: string, { secrets = false }: { secrets?: boolean }) {
  const { home } = context;
  const base = storesOf(context);
  const { driver, options } = await ledgerOf(base);
  const folder = pathFrom(context.cwd, given);
  const [parts, ledgerFolder, secretsFolder] = [partsOf(folder), ledgerFolderOf(base), join(home, "secrets")];
  const clear = () => {
    for (const part of Object.values(parts)) rmSync(part, { recursive: true, force: true });
  };
  const linked = ["worktrees", "plugins", "skills", "secrets"].map((name) => join(home, name));
  await claim(context, base, folder, [home, ...linked]);

  try {
    const leftOut = [ledgerFolder, ...(secrets ? [] : [secretsFolder])].map((path) => realPath(path));
    const { ledger, entries, notes } = await whileNothingIsForgotten(home, async () => {
      clear();
      const ledger = await driver.backup?.(options, parts.ledger);
      const copy = new HomeCopy(parts.home, leftOut);
      return { ledger, entries: await copy.save(home), notes: copy.notes };
    });
    const lacksSecrets = !secrets && existsSync(secretsFolder);
    const about = { madeAt: new Date().toISOString(), home: realpathSync.native(home), store: driver.id };
    writeContents(folder, { ...about, hasLedger: ledger !== undefined, lacksSecrets, entries });
    await flush(folder);

    if (!ledger) notes.push(`The tasks are not in it: back up the ${driver.id} ledger with its database's own tools.`);
    if (lacksSecrets) notes.push("The dashboard's token and other logins are left out. To include them: --secrets");
    const size = sizeOf(entries);
    const what = `${ledger ? `the ledger's ${count(ledger.streams, "record")}, and ` : ""}${count(size.files, "file")} of the home`;
    context.print({ folder, ...size, ledger: ledger ?? null, notes }, () =>
      [`Backed up to ${folder}: ${what}.`, ...notes].join("\n"),
    );
  } catch (thrown) {
    clear();
    throw noBackupIn(folder, thrown);
  }
}
