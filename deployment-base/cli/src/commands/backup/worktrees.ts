import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Entry } from "./contents.js";

export const worktreesIn = (home: string, entries: readonly Entry[]): string[] =>
  entries.flatMap(({ type, path }) =>
    type === "file" && /^worktrees\/[^/]+\/\.git$/.test(path) ? dirname(join(home, path)) : [],
  );

/**
 * A worktree that was saved during a command names the git folder of that command, inside its own. That folder went
 * when the command ended. Gives the worktrees whose own git folder is gone too.
 */
export function reconnectWorktrees(worktrees: readonly string[]): string[] {
  return worktrees.filter((folder) => {
    const named = readFileSync(join(folder, ".git"), "utf8").replace("gitdir:", "").trim();
    if (existsSync(named)) return false;
    const own = named.replace(/\/docket-stand-in\/.*/, "");
    if (own !== named) writeFileSync(join(folder, ".git"), `gitdir: ${own}\n`, { flush: true });
    return !existsSync(own);
  });
}
