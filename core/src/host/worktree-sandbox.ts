import type { Sandbox } from "../contract/sandbox.js";
import type { Worktrees } from "../contract/worktree.js";

/** Lets the worktrees plugin, once a task has needed it, see each confined command first. */
export function sandboxWithWorktrees(plain: Sandbox | undefined, load: () => Promise<Worktrees>) {
  let loaded: Worktrees | undefined;
  const worktrees = async () => {
    loaded ??= await load();
    return loaded;
  };
  const sandbox: Sandbox | undefined = plain && {
    id: plain.id,
    unavailable: () => plain.unavailable(),
    confine: (...command) => (loaded ? loaded.confine(plain, ...command) : plain.confine(...command)),
  };
  return { sandbox, worktrees };
}
