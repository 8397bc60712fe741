import type { Host, Worktrees } from "@docket-agent/core";
import pLimit from "p-limit";
import type { Git } from "../git.js";
import { catchUp } from "./catch-up.js";
import { changes } from "./changes.js";
import { Commands } from "./commands.js";
import { environment } from "./environment.js";
import { isMade, make } from "./make.js";
import { plan } from "./plan.js";

export function gitWorktrees({ home, error, log, isEnvFile }: Host, git: Git): Worktrees {
  const oneAtATime = pLimit(1);
  const commands = new Commands(git, log);
  return {
    id: "git",
    plan: (workspace, base) =>
      plan(workspace, home, git, base).catch(({ message }: Error) => {
        throw error("input_invalid", `${workspace} cannot have a worktree: ${message}\nNothing was submitted.`);
      }),
    async open(worktree, signal, occasion) {
      try {
        const wasThere = isMade(worktree);
        await make(worktree, occasion, { git, isEnvFile }, oneAtATime, signal);
        // A host may have stopped during a command.
        await commands.leaveQuarantineIfIdle(worktree);
        if (worktree.pinned) return;
        if (occasion === "reopened" || (occasion === "resumed" && !wasThere)) await catchUp(worktree, !wasThere, git);
      } catch (thrown) {
        const why = (thrown as Error).message;
        throw error("plugin_failed", `The worktree ${worktree.folder} could not be made. ${why}`);
      }
    },
    environment,
    confine: (...command) => commands.confine(...command),
    changes: (worktree) =>
      changes(worktree, git).catch(({ message }: Error) => {
        return { diff: "", notes: [`The diff could not be made. ${message}`], next: [] };
      }),
  };
}
