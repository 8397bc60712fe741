import { existsSync } from "node:fs";
import type { FileChange, Operator, TaskDetail, Worktree } from "@docket-agent/core";
import { eventsSince } from "@docket-agent/kit/service";
import type { Stop } from "./records.js";

export interface Verified {
  /** Absent if the task has made none. */
  readonly commit: string | undefined;
  readonly files: readonly FileChange[];
  /** Why the commit is not the work that was judged. */
  readonly fault: Stop | undefined;
}

/**
 * The commit that the host recorded when the task completed, wherever the branch is now. Nothing while that is still to be
 * made, or if the task has moved on. It also has the host learn the task's secrets, which `mask` then knows.
 */
export async function verifiedWork(
  operator: Operator,
  { id, revision, undone }: TaskDetail,
  { branch, folder }: Worktree,
  sentRevision = 0,
): Promise<Verified | undefined> {
  const { events } = await eventsSince(operator, id, sentRevision);
  const last = (type: string) => events.findLastIndex((event) => event.type === type);
  if (last("worktree_settled") < last("completed")) return undefined;
  const { files, refs } = await operator.diff({ id, summary: true });
  const now = await operator.show({ id });
  if (now.revision !== revision) return undefined;

  const commit =
    refs.find(({ repository, name }) => repository === "." && name === `refs/heads/${branch}`)?.to ?? undefined;
  const next = now.changes?.next[0];
  // The first command would otherwise commit the rest, and there is none for a worktree that has left its branch.
  const isWhole = !existsSync(folder) || (next !== undefined && !next.includes(" add --all "));
  const faults = [
    undone && { why: "Its work was undone.", advice: "Bring it back first.", next: `docket undo ${id} --redo` },
    !isWhole && {
      why: "Its worktree holds work that is not on its branch.",
      advice: "Look at that.",
      next: `docket show ${id}`,
    },
    events.some((event) => event.type === "turn_taken" && !event.snapshot) && {
      why: "It ran with no snapshots, so no commit is on record as the verified one.",
      advice: "Push it by hand.",
      next: `docket show ${id}`,
    },
  ];
  return { commit, files, fault: faults.find(Boolean) || undefined };
}
