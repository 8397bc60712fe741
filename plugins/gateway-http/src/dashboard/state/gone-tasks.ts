import { get, Refused } from "./api.js";
import { dropDrafts, tasksWithDrafts } from "./drafts.js";

export const isGone = (error: unknown): boolean => error instanceof Refused && error.code === "task_not_found";

/** Drafts hold a task's plan and lines of its diff, which must go once it has been erased or pruned. */
export async function dropDraftsOfGoneTasks(): Promise<void> {
  for (const id of tasksWithDrafts()) {
    const error = await get(`tasks/${id}/wait?waitMs=0`, new AbortController().signal).catch((thrown) => thrown);
    if (isGone(error)) dropDrafts(`${id}/`);
  }
}
