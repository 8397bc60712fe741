import type { Wait } from "../../contract/task.js";
import type { Draft } from "../../task/draft.js";
import { waitsForNode } from "../node.js";
import type { Runtime } from "../runtime.js";

/** What the task waits for has happened, whatever the time. */
export function hasCleared(wait: Wait | undefined, { outages, dailyCap }: Runtime): boolean {
  if (wait?.cause === "outage") return !outages.isDown(wait.model);
  return wait?.cause === "day_budget" && !dailyCap.exceeded();
}

export interface Waker {
  readonly isServing: boolean;
  /** A person has begun to wait for the task. */
  readonly isAttended: boolean;
  /** This node has the task's strategy and workspace. */
  readonly canRun: boolean;
}

/** Wakes a task that can now run here, whose approval has expired or, when serving, whose wait is over. */
export function wake(draft: Draft, runtime: Runtime, { isServing, isAttended, canRun }: Waker): void {
  const { status } = draft.task;
  if (!("reason" in status) || status.wakeAt === undefined) return;
  const { wait, ...reason } = status.reason;
  const isDue = (isServing || status.name === "waiting") && status.wakeAt <= draft.now;
  const mayGoEarly = (isServing && hasCleared(wait, runtime)) || (isAttended && status.name === "queued");
  if (isDue && !mayGoEarly && wait?.cause === "outage") {
    const message = `${reason.message} The task has waited since ${new Date(wait.since).toISOString()}, and waits no more.`;
    draft.add({ type: "blocked", reason: { ...reason, message }, gaveUp: true });
  } else if (waitsForNode(reason) ? canRun : isDue || mayGoEarly) draft.add({ type: "woken" });
}
