import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Git } from "./git.js";

/**
 * A commit needs the object store to be writable, but not its packs. So what the user's history and index use is
 * copied into a pack before a command can reach it, and again while the command runs.
 *
 * An object folder of the command's own would not do: `GIT_OBJECT_DIRECTORY` also captures every other repository
 * that the command uses, such as a test's.
 */

const lookEveryMs = 1000;
/** An object is written a little before anything refers to it. */
const recentMs = 5000;
const fanOut = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

/** It adds a pack only when something is loose alone, and removes nothing. */
export async function pack(objects: string, git: Git): Promise<void> {
  const gitFolder = dirname(objects);
  await git.run(["repack", "--quiet", "-n", "--no-write-bitmap-index"], {
    cwd: gitFolder,
    env: { GIT_DIR: gitFolder },
  });
}

async function hasRecent(objects: string): Promise<boolean> {
  const folders = await Promise.all(fanOut.map((name) => stat(join(objects, name)).catch(() => undefined)));
  return folders.some((folder) => folder && Date.now() - folder.mtimeMs < recentMs);
}

/** Rejects once it is stopped. Git fails while it sees a worktree half made, so a failure only waits for the next look. */
export async function keepPacking(objects: string, git: Git, signal: AbortSignal): Promise<never> {
  for (;;) {
    await sleep(lookEveryMs, undefined, { signal });
    if (await hasRecent(objects)) await pack(objects, git).catch(() => {});
  }
}
