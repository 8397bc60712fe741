import type { Host, Plugin, Worktrees } from "@docket-agent/core";
import { changes } from "./changes.js";
import { createGit } from "./git.js";
import { gitPaths, layoutOf } from "./layout.js";
import { type InTurn, make } from "./make.js";
import { keepPacking, pack } from "./objects.js";
import { plan } from "./plan.js";

const name = "worktrees";

function gitWorktrees({ spawn, home, error, log }: Host): Worktrees {
  const git = createGit(spawn);
  let last: Promise<unknown> = Promise.resolve();
  const inTurn: InTurn = (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
  /** The object stores that commands have been given. */
  const stores = new Set<string>();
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
    gitPaths(worktree) {
      stores.add(layoutOf(worktree).objects);
      return gitPaths(worktree);
    },
    async confine(sandbox, command, limits, env) {
      const objects = limits.writable.find((path) => stores.has(path));
      if (!objects) return sandbox.confine(command, limits, env);
      try {
        await inTurn(() => pack(objects, git));
      } catch (thrown) {
        log.warn(`A command cannot commit, since ${objects} could not be packed. ${(thrown as Error).message}`);
        const writable = limits.writable.filter((path) => path !== objects);
        return sandbox.confine(command, { ...limits, writable }, env);
      }
      const confined = await sandbox.confine(command, limits, env);
      const ended = new AbortController();
      const packing = keepPacking(objects, git, ended.signal).catch(() => {});
      const release = async () => {
        ended.abort();
        await Promise.all([packing, confined.release()]);
      };
      return { argv: confined.argv, env: confined.env, release };
    },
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
