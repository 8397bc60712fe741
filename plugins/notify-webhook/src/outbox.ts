import type { Host, ServiceContext, TaskSummary } from "@docket-agent/core";
import { allHeads, eventsSince, headOf, type Update, unlessTaskGone, updateState } from "@docket-agent/kit/service";
import { isFinished } from "@docket-agent/kit/status";
import type { Status } from "./config.js";
import { type Announcement, isNotifiable, type Notice, noticesIn } from "./notice.js";

export interface Delivery {
  readonly notice: Notice;
  /** When the notice was made. Retries are bounded from then. */
  readonly madeAt: number;
  readonly attempts: number;
  readonly triedAt: number;
  /** No host tries it before this time, so it is both the retry delay and the lease of an attempt. */
  readonly nextAt: number;
}

/** What one endpoint has been told of one task. Its stream is unfinished while there is, or may be, more to tell. */
export interface Entry {
  /** How many of the task's events have been looked at. */
  readonly seen: number;
  /** The task is completed or cancelled. */
  readonly over: boolean;
  /** Oldest first. Only the first is ever tried, so a task's notices arrive in order. */
  readonly due: readonly Delivery[];
}

/** An endpoint that comes back into the config is not told of all that it has missed. */
const staleMs = 7 * 24 * 3_600_000;

export const toUpdate = (entry: Entry, event: object): Update<Entry> => ({
  state: entry,
  events: [event],
  finished: entry.over && entry.due.length === 0,
});

/** One endpoint's entries in the ledger. */
export class Outbox {
  readonly #kind: string;

  constructor(
    private readonly host: Host,
    private readonly context: ServiceContext,
    readonly endpoint: string,
    private readonly on: readonly Status[],
  ) {
    this.#kind = `notice-${endpoint}`;
  }

  change(task: string, decide: Parameters<typeof updateState<Entry>>[2]): Promise<Entry | undefined> {
    return updateState(this.context.records, `${this.#kind}/${task}`, decide);
  }

  /** By task. An entry is undefined if a ledger repair lost it. */
  async unfinished(): Promise<Map<string, Entry | undefined>> {
    const entries = new Map<string, Entry | undefined>();
    for await (const { stream, summary } of allHeads(this.context.records, { kind: this.#kind, unfinished: true })) {
      entries.set(stream.slice(this.#kind.length + 1), JSON.parse(summary) ?? undefined);
    }
    return entries;
  }

  /** Starts to watch an unfinished task, with no notice of its first `seen` events. */
  adopt(task: string, seen: number): Promise<unknown> {
    const event = { type: "adopted", at: this.host.clock.now() };
    return this.change(task, (entry) => (entry ? undefined : toUpdate({ seen, over: false, due: [] }, event)));
  }

  /** It gets an entry of its own, under a key that is no task's. */
  async announce(given: Announcement): Promise<[key: string, entry: Entry | undefined]> {
    const [key, notice] = [`host-${given.id}`, { ...given, id: `msg_${given.id}` }];
    const due = [{ notice, madeAt: notice.at, attempts: 0, triedAt: 0, nextAt: 0 }];
    const event = { type: "announced", at: notice.at };
    return [
      key,
      await this.change(key, (entry) => (entry ? undefined : toUpdate({ seen: 0, over: true, due }, event))),
    ];
  }

  /** `show` would read the task's record again, and ask git for its worktree's diff. */
  async #summaryOf(id: string): Promise<TaskSummary> {
    const head = await headOf(this.context.records, `task/${id}`);
    return head && head.damage === undefined ? JSON.parse(head.summary) : this.context.operator.show({ id });
  }

  /** Makes a notice for each notifiable event that is new since the last call, and no older than `since`. */
  catchUp(id: string, since: number): Promise<Entry | undefined> {
    const { operator } = this.context;
    const { on } = this;
    return this.change(id, async (entry) => {
      const { seen: from = 0, due = [] } = entry ?? {};
      const {
        events = [],
        revision = from,
        status = "cancelled",
      } = (await unlessTaskGone(eventsSince(operator, id, from))) ?? {};
      const now = this.host.clock.now();
      const all = events.some(isNotifiable) ? noticesIn(events, from, { ...(await this.#summaryOf(id)), status }) : [];
      const notices = all.filter(({ status, at }) => on.includes(status) && at >= Math.max(since, now - staleMs));
      const over = isFinished(status);
      const nothingNew = entry ? revision === from && over === entry.over : over && notices.length === 0;
      if (nothingNew) return undefined;
      const added = notices.map((notice) => ({ notice, madeAt: now, attempts: 0, triedAt: 0, nextAt: 0 }));
      const event = { type: "looked", at: now, notices: notices.map((notice) => notice.id) };
      return toUpdate({ seen: revision, over, due: [...due, ...added] }, event);
    });
  }
}
