import type { Applied, Operator } from "../contract/operator.js";
import type { Worktree } from "../contract/worktree.js";
import type { Journal } from "../dispatcher/ledger/journal.js";
import type { Folders } from "../dispatcher/workspace/folders.js";
import { settleWorktree } from "../dispatcher/workspace/settle-worktree.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import { refusals } from "../task/allowed.js";
import { refuse } from "../task/orders.js";
import { assertSeen } from "../task/seen.js";
import type { Task } from "../task/state.js";
import { commitMessage } from "../task/views/commit-message.js";
import { mustSettle } from "../task/writes.js";
import { changesOf } from "./changes.js";
import { onceLetGo, withTurn } from "./exclusive.js";

function worktreeToApply(task: Task): Worktree {
  const rule = refusals.apply(task);
  return rule ? refuse(task, rule) : (task.entry.authority.worktree as Worktree);
}

type Outcome = Omit<Applied, "task"> & { readonly task: Task };

/** Holds the task's claim and the checkout's turn. The same order again finishes one that was cut off. */
export async function apply(
  { id, ifRevision }: Parameters<Operator["apply"]>[0],
  journal: Journal,
  folders: Folders,
  secrets: Secrets,
): Promise<Outcome> {
  const asSeen = async () => assertSeen(await journal.read(id), ifRevision);
  const { repository } = worktreeToApply(await asSeen());
  const attempt = () =>
    folders.withClaim(id, (claim) =>
      withTurn(id, repository, folders, async () => {
        // It may have been worked on while the claim was waited for.
        await asSeen();
        let task = await folders.windUp(id, claim);
        const [worktree, workspaces] = [worktreeToApply(task), await folders.workspaces()];
        if (task.writes.applied?.finished) return { task, files: [], notes: [] };
        if (mustSettle(task) && !task.writes.applied) {
          const settled = await settleWorktree(task, folders);
          task = await journal.change(id, (draft) => draft.add(settled), { claim });
        }
        const { shown } = await changesOf(task, undefined, folders.workspaces);
        secrets.addGranted(task.entry.authority.secrets);
        secrets.addFromFiles(task.entry.authority);
        const find = (text: string) => secrets.allIn(text);
        const plan = await workspaces.planApply(worktree, commitMessage(task, "all"), task.filesChanged, shown, find);
        const { from, to, files, notes } = plan;
        await journal.change(id, (draft) => {
          worktreeToApply(draft.task);
          // One that was cut off after its merge has the commits on record already.
          if (from !== to || !draft.task.writes.applied) draft.add({ type: "apply_started", from, to });
        });
        await workspaces.apply(worktree, plan);
        const finished = await journal.change(id, (draft) => draft.add({ type: "apply_finished" }));
        return { task: finished, files, notes };
      }),
    );
  return onceLetGo(attempt, `A host has not yet let go of task ${id}. Apply it again shortly.`);
}
