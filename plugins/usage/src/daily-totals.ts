import type {
  Clock,
  DayUsage,
  LedgerStore,
  Meter,
  OpenMeter,
  Rates,
  Rewrite,
  StreamHead,
  Usage,
} from "@docket-agent/core";
import { allHeads, headOf, type Records, stateIn, updateState, withoutHistory } from "@docket-agent/kit/service";
import pLimit from "p-limit";

export const usageKind = "usage";
const [saveEveryMs, dayMs] = [1000, 86_400_000];

/** `project` is absent for work outside the configured projects. */
export type Spend = DayUsage & { readonly project?: string | undefined };

const rowsIn = (head: StreamHead | undefined): Spend[] => stateIn(head) ?? [];

/** Adds up rows of the same day, role, model and project. */
function totalled(rows: readonly Spend[]): Spend[] {
  const totals: { -readonly [Key in keyof Spend]: Spend[Key] }[] = [];
  for (const row of rows) {
    const total = totals.find(
      ({ day, role, model, project }) =>
        role === row.role && model === row.model && day === row.day && project === row.project,
    );
    if (!total) {
      totals.push({ ...row });
      continue;
    }
    total.calls += row.calls;
    total.inputTokens += row.inputTokens;
    total.outputTokens += row.outputTokens;
    total.costUsd = total.costUsd === null || row.costUsd === null ? null : total.costUsd + row.costUsd;
    if (row.estimated) total.estimated = true;
  }
  return totals;
}

function costOf({ model, role, inputTokens, outputTokens, costUsd }: Spend, rates: Rates | undefined): number | null {
  const rate = rates?.get(model) ?? rates?.get(role);
  return costUsd ?? (rate ? inputTokens * rate.input + outputTokens * rate.output : null);
}

/** Every task adds events to its days, so a prune frees those too. The totals stay as they are. */
export async function withoutOldEvents(records: Records): Promise<Rewrite[]> {
  const heads: StreamHead[] = [];
  for await (const head of allHeads(records, { kind: usageKind })) heads.push(head);
  // The latest two days may still be written to.
  const old = heads.slice(2).filter(({ revision, damage }) => revision > 1 && !damage);
  return old.map((head) => withoutHistory(head, rowsIn(head)));
}

/**
 * What each day has cost, in one stream a day whose summary holds its totals. It saves within a second, or at once
 * under a daily cap, so a crash can cost it that much. A task's own figures are in its events, and are exact.
 */
export class DailyTotals implements OpenMeter {
  readonly #store: LedgerStore;
  readonly #isCapped: boolean;
  readonly #rates: Rates | undefined;
  readonly #clock: Clock;
  readonly #inTurn = pLimit(1);
  readonly #unsaved: Spend[] = [];
  #saved: readonly Spend[] = [];
  #today = { number: Number.NaN, name: "" };
  #timer: NodeJS.Timeout | undefined;

  constructor(store: LedgerStore, { capped, rates }: Parameters<Meter["open"]>[1], clock: Clock) {
    this.#store = store;
    this.#isCapped = capped;
    this.#rates = rates;
    this.#clock = clock;
  }

  get #day(): string {
    const number = Math.floor(this.#clock.now() / dayMs);
    if (this.#today.number !== number)
      this.#today = { number, name: new Date(number * dayMs).toISOString().slice(0, 10) };
    return this.#today.name;
  }

  /** Keeps `today` up to date with what earlier hosts and other nodes have spent. */
  async follow(): Promise<void> {
    await this.#store.sharing?.watch(({ stream }) => {
      if (stream === `${usageKind}/${this.#day}`) this.refresh().catch(() => {});
    });
    await this.refresh();
  }

  /** In turn with the saves, so that older totals never replace newer ones. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      this.#saved = rowsIn(await headOf(this.#store, `${usageKind}/${this.#day}`));
    });
  }

  add(role: string, model: string, usage: Usage | undefined, project?: string): void {
    const { inputTokens = 0, outputTokens = 0, costUsd = null } = usage ?? {};
    const mark = usage?.estimated ? ({ estimated: true } as const) : undefined;
    this.#unsaved.push({ day: this.#day, role, model, project, calls: 1, inputTokens, outputTokens, costUsd, ...mark });
    // A store that has failed fails the next commit of a task too, and that stops the host.
    this.#timer ??= setTimeout(() => this.#save().catch(() => {}), this.#isCapped ? 0 : saveEveryMs).unref();
  }

  /** Counts what a host with another ledger has spent. */
  include(rows: readonly DayUsage[]): Promise<void> {
    this.#unsaved.push(...rows);
    return this.#save();
  }

  today(): ReturnType<OpenMeter["today"]> {
    const day = this.#day;
    const rows = [...this.#saved, ...this.#unsaved].filter((row) => row.day === day);
    const [all] = totalled(
      rows.map((row) => ({ ...row, role: "", model: "", project: "", costUsd: costOf(row, this.#rates) })),
    );
    return all
      ? { day, tokens: all.inputTokens + all.outputTokens, costUsd: all.costUsd }
      : { day, tokens: 0, costUsd: 0 };
  }

  async days(limit: number): Promise<DayUsage[]> {
    const days = await this.byProject(limit);
    return days.flatMap((rows) => totalled(rows.map(({ project: _, ...row }) => row)));
  }

  /** The rows of each of the last `limit` days on which anything was spent, newest first. */
  async byProject(limit: number): Promise<Spend[][]> {
    await this.#save();
    // Around midnight, a node may start yesterday's stream after another has started today's.
    const { heads } = await this.#store.list({ kind: usageKind, limit: limit + 1 });
    return heads
      .toSorted((a, b) => b.stream.localeCompare(a.stream))
      .slice(0, limit)
      .map(rowsIn);
  }

  close(): Promise<void> {
    return this.#save();
  }

  #save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#inTurn(async () => {
      for (let left = this.#unsaved.length; left > 0; ) left -= await this.#saveDay();
    });
  }

  /** Saves the oldest day's rows, and says how many. */
  async #saveDay(): Promise<number> {
    const day = this.#unsaved[0]?.day;
    const nextDay = this.#unsaved.findIndex((row) => row.day !== day);
    const taken = this.#unsaved.slice(0, nextDay < 0 ? undefined : nextDay);
    const added = totalled(taken);
    const add = (saved: Spend[] = []) => ({ state: totalled([...saved, ...added]), events: [added], finished: true });
    const totals = await updateState(this.#store, `${usageKind}/${day}`, add);
    if (day === this.#day) this.#saved = totals ?? [];
    return this.#unsaved.splice(0, taken.length).length;
  }
}
