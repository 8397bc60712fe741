import { failureOf } from "../../contract/errors.js";
import type { Worktree } from "../../contract/worktree.js";
import type { EventOf } from "../../task/events.js";
import type { Task } from "../../task/state.js";
import { commitMessage } from "../../task/views/commit-message.js";
import { wroteUnsaved } from "../../task/writes.js";
import type { Folders } from "./folders.js";

/** Removes an ended task's worktree if it holds no change, and else commits completed work. It never throws. */
export async function settleWorktree(task: Task, folders: Folders): Promise<EventOf<"worktree_settled">> {
  const { entry, status, writes } = task;
  const worktree = entry.authority.worktree as Worktree;
  const kept = { type: "worktree_settled", removed: false, notes: [] } as const;
  try {
    const workspaces = await folders.workspaces();
    // Git does not see an ignored file, which may be all of the work.
    const changes = writes.stretches
      .slice(writes.removed)
      .flatMap(({ from, to = from, isSetup }) => (isSetup ? [] : { from, to }));
    const isUnknown = wroteUnsaved(task) || writes.stretches.some(({ to }) => !to);
    const mayHoldWork = isUnknown || (await workspaces.diff(entry.authority, changes)).files.length > 0;
    if (!mayHoldWork && (await workspaces.removeIfUnchanged(worktree))) return { ...kept, removed: true };
    if (status.name !== "completed") return kept;
    // The commit is part of the task's change, so that an undo takes it back too.
    const snapshot = async () => writes.open && (await workspaces.snapshot(entry.authority).catch(() => {}))?.id;
    const from = await snapshot();
    await workspaces.commit(worktree, commitMessage(task, "round"));
    return { ...kept, from, to: (await snapshot()) ?? from };
  } catch (thrown) {
    return { ...kept, notes: [`Its work is not committed. ${failureOf(thrown).message}`] };
  }
}
