import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { displayPath, type Entry, hasContent, isInGit, toBytePath, workspaceRoot } from "./entry.js";
import type { Store } from "./store.js";

export const listFiles = async (snapshot: string, store: Store): Promise<string[]> =>
  [...(await store.entries(snapshot))].flatMap(([path, entry]) =>
    hasContent(entry) && !isInGit(path) ? displayPath(path) : [],
  );

export async function readFiles(snapshot: string, paths: readonly string[], store: Store) {
  const entries = await store.entries(snapshot);
  const found = paths.map((path) => entries.get(join(workspaceRoot, toBytePath(path))));
  const isFile = (entry: Entry | undefined): entry is Entry => entry?.kind === "file";
  return store.withFiles(found.filter(isFile), async (blobs) => {
    const contents: (Buffer | undefined)[] = [];
    for (const entry of found) contents.push(isFile(entry) ? await readFile(join(blobs, entry.blob)) : undefined);
    return contents;
  });
}
