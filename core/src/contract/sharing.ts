import type { StreamHead } from "./ledger.js";
import type { Reason } from "./task.js";
import type { TaskSummary } from "./task-views.js";

/** One append, which took a stream from one revision to another. */
export interface Commit {
  readonly stream: string;
  readonly from: number;
  readonly to: number;
}

/** What a node must have to run a task. */
export type Requirements = Pick<TaskSummary, "strategy" | "workspace" | "worktreeOf">;

/** A host, as the store that it shares with others sees it. */
export interface HostNode {
  /** The kind of the streams that hold tasks. */
  readonly kind: string;
  freeSlots(): number;
  /** It has no free slot, and could still give one more task its turns. */
  hasRoom(): boolean;
  /** It is running that task, or has queued it. */
  has(head: StreamHead): boolean;
  summary(head: StreamHead): Promise<TaskSummary>;
  /** Why the task would block if every node were like this one. */
  missingRequirement(task: Requirements): Promise<Reason | undefined>;
  /** Queues a task, or wakes one that is waiting or blocked. The node claims it by itself. */
  take(head: StreamHead): Promise<void>;
}

/** Decides which node gets which task. */
export interface Placement {
  /** Gives the node its share of the tasks whose `wakeAt` has come, until the signal fires. */
  feed(signal: AbortSignal): Promise<void>;
  /** The node may have a free slot. */
  slotFreed(): void;
  /** True when no other node offers to run the task, as it stands at that revision. */
  isStranded(task: TaskSummary, revision: number): Promise<boolean>;
}

/** What a store adds so that several nodes can work on one ledger. */
export interface Sharing {
  /** From the moment it resolves, tells of each commit by another writer, in each stream's order. */
  watch(listener: (commit: Commit) => void): Promise<void>;
  join(node: HostNode): Placement;
}
