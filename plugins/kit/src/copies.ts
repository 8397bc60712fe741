import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { writeWhole } from "./write-whole.js";

/** A home keeps lists of the copies that have been made of it. */

const backupsFile = (home: string) => join(home, "backup-folders.json");
const ledgersFile = (home: string) => join(home, "ledgers-left.json");
const listIn = (file: string): string[] => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : []);

/** Where this home has been backed up to. They hold its secrets, so they are hidden from tasks as the home is. */
export const backupFolders = (home: string): string[] => listIn(backupsFile(home));

/** Takes a real path, and forgets the folders that are gone. */
export function addBackupFolder(home: string, folder: string): void {
  const folders = new Set([...backupFolders(home).filter(existsSync), folder]);
  writeWhole(backupsFile(home), JSON.stringify([...folders]));
}

/** The ledgers that `migrate` has left behind: the folder of a file ledger, or the settings of another. */
export const ledgersLeft = (home: string): string[] => listIn(ledgersFile(home));

export function noteMigration(home: string, from: string, to: string): void {
  const left = new Set([...ledgersLeft(home).filter((each) => each !== to), from]);
  writeWhole(ledgersFile(home), JSON.stringify([...left]), { mode: 0o600 });
}

/** Gives the folders to hide from tasks. A backup can be made beside a running host, and a migration cannot. */
export function copiesOf(home: string): () => string[] {
  const left = ledgersLeft(home).filter(isAbsolute);
  return () => [...backupFolders(home), ...left];
}
