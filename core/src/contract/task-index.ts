import type { TaskPage } from "./operator.js";
import type { TaskStatus } from "./task.js";
import type { TaskDetail, TaskSummary } from "./task-views.js";

/** The input of `operator.list`, checked. Times are in epoch milliseconds. */
export interface TaskQuery {
  readonly limit: number;
  readonly cursor?: string | undefined;
  readonly unfinished?: boolean | undefined;
  readonly search?: string | undefined;
  readonly status?: readonly TaskStatus[] | undefined;
  readonly project?: string | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}

export interface ListedTask {
  readonly summary: TaskSummary;
  readonly revision: number;
}

/** The ledger's tasks, for an index to read. A task that is no longer there reads as undefined. */
export interface TaskSource {
  /** Newest first. */
  page(cursor: string | undefined, unfinished?: boolean): Promise<{ tasks: ListedTask[]; next?: string | undefined }>;
  listed(id: string): Promise<ListedTask | undefined>;
  detail(id: string): Promise<TaskDetail | undefined>;
  /** Tells of each commit from now on, by any node. The listener must be quick, and must not throw. */
  onChange(listener: (id: string) => void): void;
}

export interface OpenIndex {
  list(query: TaskQuery): Promise<TaskPage>;
  close(): Promise<void>;
}

/** Answers `operator.list` where it has a filter. It is opened at the first such call, also by a host that only reads. */
export interface TaskIndex {
  readonly id: string;
  open(source: TaskSource): OpenIndex;
}
