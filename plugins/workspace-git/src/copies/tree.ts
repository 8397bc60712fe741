import { constants, existsSync, lstatSync, type Stats, utimesSync } from "node:fs";
import { chmod, copyFile, mkdir, readdir, readlink, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { entriesOf } from "@docket-agent/kit/paths";
import pLimit from "p-limit";

const copiesAtOnce = 8;

/** What is gone, or closed to this user, is of no use to a command either. */
function unlessOutOfReach(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT" && error.code !== "EACCES") throw error;
}

/**
 * Copies a file or a folder with its modes and times, sharing blocks where the file system can. It makes no hard link,
 * since a write through one would reach the original. Sockets and pipes are left out.
 */
export async function copyTree(
  from: string,
  to: string,
  isWanted: (path: string, stats: Stats) => boolean = () => true,
  signal?: AbortSignal,
): Promise<void> {
  const limit = pLimit(copiesAtOnce);
  /** Gives a folder's entries, for the next round. */
  const copy = async (source: string, target: string): Promise<(readonly [string, string])[]> => {
    const stats = lstatSync(source);
    if (!isWanted(source, stats)) return [];
    if (stats.isSymbolicLink()) await symlink(await readlink(source), target);
    else if (stats.isFile()) {
      await copyFile(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      utimesSync(target, stats.atimeMs / 1000, stats.mtimeMs / 1000);
    } else if (stats.isDirectory()) {
      await mkdir(target, { recursive: true, mode: stats.mode | 0o700 });
      return (await readdir(source)).map((name) => [join(source, name), join(target, name)]);
    }
    return [];
  };
  for (let round = [[from, to] as const]; round.length > 0; ) {
    // Every copy has ended before a failure is thrown, so that the caller can clear up.
    const results = await Promise.allSettled(
      round.map(([source, target]) =>
        limit(() => (signal?.aborted ? [] : copy(source, target).catch(unlessOutOfReach))),
      ),
    );
    signal?.throwIfAborted();
    for (const result of results) if (result.status === "rejected") throw result.reason;
    round = results.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
  }
}

/** Also removes folders that are read-only, as those of Go's module cache are. */
export async function removeTree(path: string): Promise<void> {
  const open = async (folder: string): Promise<void> => {
    await chmod(folder, 0o700).catch(unlessOutOfReach);
    for (const entry of entriesOf(folder)) if (entry.isDirectory()) await open(join(folder, entry.name));
  };
  await rm(path, { recursive: true, force: true }).catch(async () => {
    if (existsSync(path) && lstatSync(path).isDirectory()) await open(path);
    await rm(path, { recursive: true, force: true });
  });
}
