import { randomBytes } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import type { Worktrees } from "@docket-agent/core";
import type { Git } from "../git.js";

/** Reads the repository once, and changes nothing. */
export async function plan(source: string, home: string, git: Git, base?: string): ReturnType<Worktrees["plan"]> {
  const revParse = (...args: string[]) => git.attempt(["rev-parse", ...args], { cwd: source });
  const [found, head, inHead, clashing] = await Promise.all([
    revParse("--path-format=absolute", "--show-toplevel", "--git-common-dir"),
    revParse("--verify", `${base ?? "HEAD"}^{commit}`),
    revParse("--verify", `${base ?? "HEAD"}:./`),
    revParse("--verify", "refs/heads/docket"),
  ]);
  if (found.failure) throw new Error(`it must be in a git checkout. Git says: ${found.failure}`);
  if (base && (head.failure || inHead.failure))
    throw new Error(`its repository has no commit ${base} with that folder. Fetch it first.`);
  if (head.failure) throw new Error("its repository has no commit yet. Make one first.");
  if (inHead.failure) throw new Error("nothing in that folder is committed. Commit it first.");
  const paths = found.text.split("\n").slice(0, -1);
  if (paths.length !== 2) throw new Error("git 2.31 or later is needed, and a path without line breaks.");
  const [repository = "", gitFolder = ""] = paths.map((path) => realpathSync.native(path));

  const named = join(realpathSync.native(home), "worktrees");
  const parent = existsSync(named) ? realpathSync.native(named) : named;
  // Git cannot hold both a branch and a folder of branches by one name.
  const prefix = clashing.failure ? "docket/" : "docket-";
  return (taskId) => {
    // A key gives the same id in every home, and two homes may work on one repository.
    const name = `${taskId}-${randomBytes(2).toString("hex")}`;
    const folder = join(parent, name);
    return {
      workspace: join(folder, relative(repository, source)),
      worktree: {
        source,
        repository,
        gitFolder,
        folder,
        branch: `${prefix}${name}/work`,
        base: head.text.trim(),
        ...(base && { pinned: true }),
      },
    };
  };
}
