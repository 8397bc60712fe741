import { hash } from "node:crypto";
import type { TaskInput } from "@docket-agent/core";
import { allHeads, headOf, type Records, stateIn, updateState } from "@docket-agent/kit/service";

export interface Timing {
  readonly cron: string;
  readonly timeZone: string;
}

/** What became of one due time. Times are in epoch milliseconds. */
export type Firing = { readonly at: number } & (
  | { readonly outcome: "submitted"; readonly task: string }
  /** `task` is the unfinished one that stood in the way. */
  | { readonly outcome: "skipped"; readonly task: string }
  | { readonly outcome: "failed"; readonly message: string }
);

export interface Schedule extends Timing {
  readonly name: string;
  readonly status: "active" | "paused" | "removed";
  readonly title: string;
  readonly taskHash: string;
  /** Null unless it is active. */
  readonly nextAt: number | null;
  /** When `nextAt` was worked out. */
  readonly plannedAt: number;
  /** A firing that is decided, and perhaps not yet submitted. Any host may finish it. */
  readonly pending?: { readonly at: number; readonly key: string } | undefined;
  /** The task that the next firing must not overlap. */
  readonly lastTask?: string | undefined;
  /** The latest task that had completed when a later firing began. */
  readonly lastCompleted?: string | undefined;
  /** Newest first. */
  readonly firings: readonly Firing[];
}

export interface Change {
  readonly schedule: Schedule;
  readonly event: object;
}

const kind = "schedule";
const taskStream = (taskHash: string) => `schedule-task/${taskHash}`;

/** The schedules in the ledger. Their streams count as finished, so that years of firings stay in the archive. */
export class Schedules {
  readonly #records: Records;

  constructor(records: Records) {
    this.#records = records;
  }

  /** By name. `damaged` names those that lost something in a repair: they may have been removed, so they never fire. */
  async all(): Promise<{ schedules: Schedule[]; damaged: string[] }> {
    const schedules: Schedule[] = [];
    const damaged: string[] = [];
    for await (const { stream, summary, damage } of allHeads(this.#records, { kind })) {
      const schedule: Schedule | null = JSON.parse(summary);
      if (schedule?.status === "removed") continue;
      if (schedule && damage === undefined) schedules.push(schedule);
      else damaged.push(stream.slice(kind.length + 1));
    }
    return { schedules: schedules.sort((a, b) => (a.name < b.name ? -1 : 1)), damaged };
  }

  async find(name: string): Promise<Schedule | undefined> {
    return stateIn(await headOf(this.#records, `${kind}/${name}`));
  }

  async isDamaged(name: string): Promise<boolean> {
    return (await headOf(this.#records, `${kind}/${name}`))?.damage !== undefined;
  }

  change(
    name: string,
    half: "book" | "execution",
    decide: (schedule: Schedule | undefined) => Change | undefined | Promise<Change | undefined>,
  ): Promise<Schedule | undefined> {
    return updateState<Schedule>(this.#records, `${kind}/${name}`, async (saved) => {
      const change = await decide(saved);
      return change && { state: change.schedule, events: [change.event], half, finished: true };
    });
  }

  /**
   * A task is saved once, apart from the state that each firing rewrites. Resolves to its hash.
   * Saving it again adds an empty event, so that a prune which has found it unused meets a conflict.
   */
  async saveTask(task: TaskInput): Promise<string> {
    const taskHash = hash("sha256", JSON.stringify(task));
    await updateState(this.#records, taskStream(taskHash), (_, head) => ({
      state: {},
      events: [head?.revision ? {} : task],
      half: "book",
      finished: true,
    }));
    return taskHash;
  }

  /** Undefined if a repair lost it. Only the first event is read, since each `add` of the same task appends more. */
  async taskOf({ taskHash }: Schedule): Promise<TaskInput | undefined> {
    const saved = (await this.#records.read(taskStream(taskHash), 0, 1))?.events[0];
    return saved && JSON.parse(saved.json);
  }
}
