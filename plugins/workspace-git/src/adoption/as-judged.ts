import { join } from "node:path";
import { branchTip, changesSetting, type Entry, isInGit, isOwn, movesRef, type Pair } from "../snapshots/entry.js";
import { isCacheFolder } from "../snapshots/rebuilt.js";
import type { Store } from "../snapshots/store.js";
import type { Sides } from "./carry.js";
import { isSameLink } from "./rewritten.js";

/** Reading a repository rewrites its index, so only what that lists counts. */
async function stagesTheSame(before: Entry | undefined, after: Entry | undefined, store: Store): Promise<boolean> {
  if (before?.kind !== "file" || after?.kind !== "file") return false;
  return store.withFiles([before, after], async (cwd) => {
    const list = ({ blob }: Entry) =>
      store.attempt(["ls-files", "--stage", "-z"], {
        cwd,
        env: { GIT_INDEX_FILE: join(cwd, blob), GIT_WORK_TREE: cwd },
      });
    const [one, other] = await Promise.all([list(before), list(after)]);
    return !one.failure && !other.failure && !one.cut && one.bytes.equals(other.bytes);
  });
}

/** Whether these changes could make git answer differently. */
export async function changesGit(pairs: readonly Pair[], store: Store): Promise<boolean> {
  const inGit = pairs.filter(({ path }) => isInGit(path));
  if (inGit.some((pair) => movesRef(pair) || pair.path === branchTip || changesSetting(pair))) return true;
  for (const { path, before, after } of inGit)
    if (path.endsWith("/index") && !(await stagesTheSame(before, after, store))) return true;
  return false;
}

/** Whether the workspace and the fork have the same files and folders, given the pairs in which their snapshots differ. */
export async function haveSameFiles(pairs: readonly Pair[], sides: Sides, store: Store): Promise<boolean> {
  for (const pair of pairs.filter(isOwn)) {
    const kinds = [pair.before?.kind, pair.after?.kind];
    const isCache = isCacheFolder(pair.path) && kinds.includes("rebuilt");
    const isSameFolder = kinds[0] === kinds[1] && (kinds[0] === "folder" || kinds[0] === "rebuilt");
    if (!isCache && !isSameFolder && !(await isSameLink(pair, sides, store))) return false;
  }
  return true;
}
