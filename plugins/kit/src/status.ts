import type { TaskStatus } from "@docket-agent/core";

export const isFinished = (status: TaskStatus): status is "completed" | "cancelled" =>
  status === "completed" || status === "cancelled";

/** It moves on without the operator. */
export const isLive = (status: TaskStatus): boolean => status === "queued" || status === "running";
