import { lstatSync, mkdirSync, type Stats } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { entriesOf } from "@docket-agent/kit/paths";
import { toolCaches } from "../snapshots/rebuilt.js";
import { copyTree, removeTree } from "./tree.js";

export const statsOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

export interface Mirroring {
  /** For a file that both folders have. */
  isOutOfDate(source: Stats, target: Stats | undefined): boolean;
  /** For what only the target has, and for its tools' caches, which are never copied. */
  isRemoved(path: string, name: string): boolean;
}

/** Brings one folder of packages into line with another, and says whether it copied anything. It follows no link. */
export async function mirrorPackages(
  from: string,
  to: string,
  { isOutOfDate, isRemoved }: Mirroring,
): Promise<boolean> {
  let hasCopied = false;
  if (!statsOf(to)?.isDirectory()) await removeTree(to).then(() => mkdirSync(to));
  const folders = [""];
  for (const [count, folder] of folders.entries()) {
    if (count % 500 === 499) await setImmediate();
    const present = new Map(entriesOf(to + folder).map((entry) => [entry.name, entry]));
    for (const entry of entriesOf(from + folder)) {
      if (toolCaches.has(entry.name)) continue;
      const [path, twin] = [`${folder}/${entry.name}`, present.get(entry.name)];
      present.delete(entry.name);
      if (twin?.isDirectory() && entry.isDirectory()) folders.push(path);
      else if (
        !twin ||
        twin.isDirectory() ||
        entry.isDirectory() ||
        isOutOfDate(lstatSync(from + path), statsOf(to + path))
      ) {
        // It is removed first, since it may be a hard link into a package manager's store.
        await removeTree(to + path);
        await copyTree(from + path, to + path, (each) => !toolCaches.has(each.slice(each.lastIndexOf("/") + 1)));
        hasCopied = true;
      }
    }
    for (const name of present.keys())
      if (isRemoved(`${to + folder}/${name}`, name)) await removeTree(`${to + folder}/${name}`);
  }
  return hasCopied;
}
