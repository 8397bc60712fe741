import { get, Refused } from "./api.js";
import { dropDrafts, tasksWithDrafts } from "./drafts.js";
import { dismiss } from "./notices.js";

export const isGone = (error: unknown): boolean => error instanceof Refused && error.code === "task_not_found";

/** Drafts hold a task's plan and lines of its diff, and notices its title. They go once it has been erased or pruned. */
export function forgetTask(id: string): void {
  dropDrafts(`${id}/`);
  dismiss(({ task }) => task?.id === id);
}

export async function dropDraftsOfGoneTasks(): Promise<void> {
  for (const id of tasksWithDrafts()) {
    const error = await get(`tasks/${id}/wait?waitMs=0`, new AbortController().signal).catch((thrown) => thrown);
    if (isGone(error)) forgetTask(id);
  }
}
