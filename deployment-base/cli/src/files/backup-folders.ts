import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "@docket-agent/kit/write-whole";

const fileIn = (home: string) => join(home, "backup-folders.json");

/** Where this home has been backed up to. They hold its secrets, so they are hidden from tasks as the home is. */
export const backupFolders = (home: string): string[] =>
  existsSync(fileIn(home)) ? JSON.parse(readFileSync(fileIn(home), "utf8")) : [];

/** Takes a real path, and forgets the folders that are gone. */
export function addBackupFolder(home: string, folder: string): void {
  const folders = new Set([...backupFolders(home).filter(existsSync), folder]);
  writeWhole(fileIn(home), JSON.stringify([...folders]));
}
