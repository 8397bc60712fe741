import * as z from "zod";
import type { Parsed } from "./fields.js";
import type { ConfinedCommand, Sandbox } from "./sandbox.js";

/** A task's own checkout. It is named when the task is submitted, and made when the task first runs. */
export const worktree = z.object({
  /** The workspace that the operator named. */
  source: z.string(),
  /** The root of the checkout that holds `source`. */
  repository: z.string(),
  /** The git folder that the checkout and the worktree share. */
  gitFolder: z.string(),
  /** The worktree's root. The task's workspace is this, or a folder in it. */
  folder: z.string(),
  branch: z.string(),
  /** The commit that the branch starts from. */
  base: z.string(),
  /** The submission named `base`, so the branch does not follow the checkout. */
  pinned: z.boolean().optional(),
});
export type Worktree = Parsed<typeof worktree>;

/** What has changed since a worktree's base, committed or not. All of its text is untrusted. */
export interface WorktreeChanges {
  readonly diff: string;
  /** What the reader must also know: that the diff is cut, say, or why there is none. */
  readonly notes: readonly string[];
  /** The shell commands that merge the work and clean up, in order. */
  readonly next: readonly string[];
}

/** Why a worktree is opened: its task has never run, goes on from where it was, or begins again after a `reopen`. */
export type Occasion = "first" | "resumed" | "reopened";

export interface Worktrees {
  readonly id: string;
  /** Changes nothing, and throws if the workspace cannot have worktrees. The function names one for a task. */
  plan(workspace: string, base?: string): Promise<(taskId: string) => { workspace: string; worktree: Worktree }>;
  /** Makes the worktree unless it is there. It is called each time that a worker takes the task up. */
  open(worktree: Worktree, signal: AbortSignal, occasion: Occasion): Promise<void>;
  /** A command's environment, with what points into the checkout pointing into the worktree. */
  environment?(worktree: Worktree, env: ConfinedCommand["env"]): ConfinedCommand["env"];
  /** Confines a command with `sandbox`, within its limits but for what it needs in order to commit. */
  confine(worktree: Worktree, sandbox: Sandbox, ...command: Parameters<Sandbox["confine"]>): Promise<ConfinedCommand>;
  changes(worktree: Worktree): Promise<WorktreeChanges>;
}
