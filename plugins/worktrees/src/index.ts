import type { Host, Plugin, Worktrees } from "@docket-agent/core";
import { changes } from "./changes.js";
import { createGit } from "./git.js";
import { gitPaths } from "./layout.js";
import { type InTurn, make } from "./make.js";
import { plan } from "./plan.js";

const name = "worktrees";

function gitWorktrees({ spawn, home, error }: Host): Worktrees {
  const git = createGit(spawn);
  let last: Promise<unknown> = Promise.resolve();
  const inTurn: InTurn = (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
  return {
    id: "git",
    plan: (workspace) =>
      plan(workspace, home, git).catch(({ message }: Error) => {
        throw error("input_invalid", `${workspace} cannot have a worktree: ${message}\nNothing was submitted.`);
      }),
    open: (worktree, signal) =>
      make(worktree, git, inTurn, signal).catch(({ message }: Error) => {
        throw error("plugin_failed", `The worktree ${worktree.folder} could not be made. ${message}`);
      }),
    gitPaths,
    changes: (worktree) =>
      changes(worktree, git).catch(({ message }: Error) => {
        return { diff: "", notes: [`The diff could not be made. ${message}`], next: [] };
      }),
  };
}

const plugin: Plugin = {
  name,
  setup(host) {
    host.hooks.worktrees.tap(name, (register) => register(gitWorktrees(host)));
  },
};

export default plugin;
