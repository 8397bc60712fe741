import { type Dirent, readdirSync } from "node:fs";

/** What is gone, or closed to the host, is closed to every tool and to git too. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const entriesOf = (folder: string): Dirent[] =>
  ifReadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
