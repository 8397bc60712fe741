import type { Command } from "commander";
import { action } from "./action.js";

const commands = () => import("../commands/ledger/ledger.js");

export function addLedgerCommands(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("create, verify, compact, back up, restore, repair or migrate the ledger");
  const plain = {
    create: "make an empty ledger; never do this to get past a volume that is not mounted",
    verify: "audit every file, and change nothing",
    compact: "write a checkpoint and delete the files that it replaces",
    repair: "set damaged bytes aside, and block the tasks that they belonged to",
  } as const;
  for (const name of Object.keys(plain) as (keyof typeof plain)[]) {
    ledger
      .command(name)
      .description(plain[name])
      .action(action(async (context) => (await commands())[name](context)));
  }
  ledger
    .command("backup <dir>")
    .description("copy the ledger alone into an empty folder, also while a host runs")
    .action(
      action(async (context, folder: string) => {
        await (await commands()).backup(context, folder);
        if (!context.json)
          context.say(`For the config, pins and snapshots too: ${context.command("docket backup DIR")}`);
      }),
    );
  ledger
    .command("restore <dir>")
    .description("verify a backup, then restore the ledger or its missing files from it")
    .action(
      action(async (context, folder: string) =>
        (await import("../commands/backup/restore.js")).restoreLedgerAlone(context, folder),
      ),
    );
  ledger
    .command("migrate")
    .description("copy the home's earlier ledger into the store that the config now names; the original is kept")
    .option("--from <ledger>", "the ledger to copy: a store's id, or YAML as in the config's ledger section")
    .action(
      action(async (context, flags) =>
        (await import("../commands/ledger/migrate.js")).migrate(context, flags as object),
      ),
    );
}
