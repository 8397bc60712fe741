import type { Clock, Hold, Operator, TaskChange, TaskDetail, TaskEvent, TaskSummary } from "@docket-agent/core";
import { revisionOf, taskPages } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import pLimit from "p-limit";

type Unfinished = "queued" | "running" | "waiting" | "blocked";

/** What an order is decided on, all as of one revision. */
type Detail = Pick<TaskDetail, "status" | "reason" | "approvals" | "orders" | "revision">;

/** A task that needs the operator, with each approval's whole action. `since` is in epoch milliseconds. */
export interface Need extends Omit<TaskSummary, "approvals">, Detail {
  readonly since: number;
}

export interface Overview {
  readonly counts: Readonly<Record<Unfinished, number>>;
  /** How many tasks need the operator. `needs` and `holds` have the first of them. Approvals come before blocked tasks. */
  readonly needing: number;
  readonly needs: readonly Need[];
  readonly holds: readonly Hold[];
}

/** A task that is blocked or waits for an approval. */
interface Halt {
  readonly summary: TaskSummary;
  /** Both are read from the ledger when first asked for. */
  since?: number | undefined;
  detail?: Detail;
}

const maxNeeds = 50;
/** Most commits hold only these, which leave a running task running, so they need no summary. */
const routine = new Set<TaskEvent["type"]>([
  "answered",
  "planned",
  "model_called",
  "model_replied",
  "tools_requested",
  "agent_said",
  "agent_claimed",
  "reported",
  "context_added",
  "tool_called",
  "tool_returned",
  "turn_taken",
  "snapshot_taken",
  "judge_called",
  "judge_answered",
  "step_started",
  "step_passed",
]);
const isRoutine = (event: TaskEvent) => routine.has(event.type) || (event.type === "internal" && !!event.step);
const isHalt = ({ type }: TaskEvent) => type === "blocked" || type === "approval_requested";

/** Keeps the unfinished tasks' statuses in memory, so that counts and the dashboard's overview need not list them. */
export class Board {
  readonly counts = { queued: 0, running: 0, waiting: 0, blocked: 0 };
  readonly #operator: Operator;
  readonly #clock: Clock;
  readonly #tasks = new Map<string, { status: Unfinished; createdAt: string }>();
  readonly #halts = new Map<string, Halt>();
  /** What `load` lists for these tasks may be out of date, so it skips them. */
  #changedDuringLoad: Set<string> | undefined = new Set();

  constructor(operator: Operator, clock: Clock) {
    this.#operator = operator;
    this.#clock = clock;
  }

  async load(): Promise<void> {
    for await (const page of taskPages(this.#operator, { unfinished: true })) {
      for (const summary of page) if (!this.#changedDuringLoad?.has(summary.id)) this.#place(summary, []);
    }
    this.#changedDuringLoad = undefined;
  }

  note({ id, events, summary }: TaskChange): void {
    const justRuns = this.#tasks.get(id)?.status === "running" && !this.#halts.has(id) && events.every(isRoutine);
    if (!justRuns) this.#place(summary(), events);
  }

  #place(summary: TaskSummary, events: readonly TaskEvent[]): void {
    const { id, status, createdAt, approvals } = summary;
    this.#changedDuringLoad?.add(id);
    const before = this.#tasks.get(id)?.status;
    if (before !== status) {
      if (before) this.counts[before]--;
      if (isFinished(status)) this.#tasks.delete(id);
      else {
        this.#tasks.set(id, { status, createdAt });
        this.counts[status]++;
      }
    }
    // One step can wait for an approval while others run.
    if (status === "blocked" || approvals.length > 0) {
      this.#halts.set(id, { summary, since: events.findLast(isHalt)?.at ?? this.#halts.get(id)?.since });
    } else this.#halts.delete(id);
  }

  async overview(): Promise<Overview> {
    const asking: Halt[] = [];
    const blocked: Halt[] = [];
    for (const halt of this.#halts.values()) (halt.summary.approvals.length > 0 ? asking : blocked).push(halt);
    const counts = { ...this.counts };
    const first = asking.concat(blocked).slice(0, maxNeeds);
    const needs = await Promise.all(first.map((halt) => this.#need(halt)));
    const holds = await this.#operator.holds();
    return { counts, needing: asking.length + blocked.length + holds.length, needs, holds: holds.slice(0, maxNeeds) };
  }

  /** The earliest time at which a task that has this status got it. Now, if there is none. */
  async haltedSince(status: "waiting" | "blocked"): Promise<number> {
    const halts = [...this.#halts.values()].filter(({ summary }) => summary.status === status);
    const unread = halts.filter(({ since }) => since === undefined);
    await pLimit(16).map(unread, (halt) => this.#since(halt));
    return halts.reduce((earliest, { since = earliest }) => Math.min(earliest, since), this.#clock.now());
  }

  /** When the oldest unfinished task was submitted. Now, if there is none. */
  oldestCreated(): number {
    let oldest = new Date(this.#clock.now()).toISOString();
    for (const { createdAt } of this.#tasks.values()) if (createdAt < oldest) oldest = createdAt;
    return Date.parse(oldest);
  }

  async #need(halt: Halt): Promise<Need> {
    const { summary } = halt;
    if (!halt.detail) {
      // Unlike `show`, this does not ask git about a worktree.
      const { status, reason, approvals, orders, revision } = await this.#operator.wait({ id: summary.id, waitMs: 0 });
      halt.detail = { status, reason, approvals, orders, revision };
    }
    return { ...summary, ...halt.detail, since: await this.#since(halt) };
  }

  async #since(halt: Halt): Promise<number> {
    const { id, createdAt } = halt.summary;
    if (halt.since !== undefined) return halt.since;
    // Only an operator's orders that left the task halted can follow the halt, so it is among the last events.
    const from = Math.max(0, (await revisionOf(this.#operator, id)) - 20);
    const { events } = await this.#operator.events({ id, from, outputs: "none" });
    halt.since = events.findLast(isHalt)?.at ?? Date.parse(createdAt);
    return halt.since;
  }
}
