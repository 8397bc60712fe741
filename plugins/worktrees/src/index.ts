import type { Host, Plugin, Worktree, Worktrees } from "@docket-agent/core";
import { changes } from "./changes.js";
import { Commands } from "./commands.js";
import { createGit } from "./git.js";
import { make } from "./make.js";
import { plan } from "./plan.js";
import { createTurns } from "./turns.js";

const name = "worktrees";

function gitWorktrees({ spawn, home, error, log }: Host): Worktrees {
  const git = createGit(spawn);
  const inTurn = createTurns();
  /** By the worktree's folder. */
  const opened = new Map<string, Commands>();
  const commandsIn = (worktree: Worktree) => {
    const commands = opened.get(worktree.folder) ?? new Commands(worktree, git, log);
    opened.set(worktree.folder, commands);
    return commands;
  };
  return {
    id: "git",
    plan: (workspace) =>
      plan(workspace, home, git).catch(({ message }: Error) => {
        throw error("input_invalid", `${workspace} cannot have a worktree: ${message}\nNothing was submitted.`);
      }),
    async open(worktree, signal) {
      await make(worktree, git, inTurn, signal).catch(({ message }: Error) => {
        throw error("plugin_failed", `The worktree ${worktree.folder} could not be made. ${message}`);
      });
      // A host may have stopped during a command.
      await commandsIn(worktree).settle();
    },
    confine: (worktree, ...command) => commandsIn(worktree).confine(...command),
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
