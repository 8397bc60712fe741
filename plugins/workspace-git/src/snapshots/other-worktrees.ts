import { readdirSync, readFileSync } from "node:fs";
import type { Roots } from "./roots.js";

/** What a repository's other worktrees have to themselves, though it is kept in the folder that all of them share. */
export interface Elsewhere {
  readonly isAny: boolean;
  /** One has that branch checked out. */
  hasRef(ref: string): boolean;
  /** And its own log shows it going from the one commit to the other. */
  hasMoved(ref: string, from: string | undefined, to: string | undefined): boolean;
  /** Takes a line of the list of stashes, which names the branch that it was made on. */
  hasStash(line: string): boolean;
}

/** As the disk has it now. `folder` is a git folder, in whose `worktrees` no command can write. */
export function elsewhereThan(folder: string, roots: Roots): Elsewhere {
  const textAt = (path: string) => (roots.stats(path)?.isFile() ? readFileSync(roots.onDisk(path), "latin1") : "");
  const all = `${folder}/worktrees`;
  const names = roots.stats(all)?.isDirectory() ? readdirSync(roots.onDisk(all), "latin1") : [];
  const byRef = new Map(names.map((name) => [/^ref: (.+)/.exec(textAt(`${all}/${name}/HEAD`))?.[1], `${all}/${name}`]));
  return {
    isAny: names.length > 0,
    hasRef: (ref) => byRef.has(ref),
    hasMoved(ref, from, to) {
      const own = byRef.get(ref);
      if (!own || !to || from === to) return false;
      // The branch of another task is moved from outside its worktree, and so is in no log there.
      if (roots.stats(`${own}/docket-index`)) return true;
      const visited = Array.from(textAt(`${own}/logs/HEAD`).matchAll(/^\w+ (\w+) /gm), ([, commit]) => commit);
      return visited.lastIndexOf(to) > visited.indexOf(from);
    },
    hasStash: (line) => byRef.has(`refs/heads/${/\t(?:WIP on|On) ([^:]+):/.exec(line)?.[1]}`),
  };
}
