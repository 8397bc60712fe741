import type { Command } from "commander";
import { action } from "./action.js";

export function addBackupCommands(program: Command): void {
  program
    .command("backup <dir>")
    .description("copy the whole home into an empty folder, also while a host runs")
    .option("--secrets", "include the dashboard's token and other logins")
    .action(
      action(async (context, folder: string, flags: object) =>
        (await import("../commands/backup/backup.js")).backup(context, folder, flags),
      ),
    );
  program
    .command("restore <dir>")
    .description("verify a backup, then bring back the home or what it has lost")
    .action(
      action(async (context, folder: string) =>
        (await import("../commands/backup/restore.js")).restore(context, folder),
      ),
    );
}
