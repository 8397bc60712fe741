import type { LedgerStore } from "../contract/ledger.js";
import type { Usage } from "../contract/model.js";
import type { DayUsage } from "../contract/operator.js";
import type { Clock } from "../contract/plugin.js";
import type { Caps, Reason } from "../contract/task.js";
import { overCaps } from "../task/spend.js";
import { pastTheEnd } from "./journal.js";

export const usageKind = "usage";
const saveEveryMs = 1000;
const dayMs = 86_400_000;

/** Adds up rows of the same day, role and model. */
function totalled(rows: readonly DayUsage[]): DayUsage[] {
  const totals: { -readonly [Key in keyof DayUsage]: DayUsage[Key] }[] = [];
  for (const row of rows) {
    const total = totals.find(({ day, role, model }) => role === row.role && model === row.model && day === row.day);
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

/**
 * What each day has cost, in one stream a day whose summary holds its totals. It saves within a second, or at once
 * under a daily cap, so a crash can cost it that much. A task's own figures are in its events, and are exact.
 */
export class Meter {
  readonly #caps: Caps;
  readonly #isCapped: boolean;
  readonly #clock: Clock;
  #store: LedgerStore | undefined;
  #saved: readonly DayUsage[] = [];
  readonly #unsaved: DayUsage[] = [];
  #saving: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #today = { day: "", endsAt: 0 };

  constructor(caps: Caps, clock: Clock) {
    this.#caps = caps;
    this.#isCapped = (caps.tokens ?? caps.costUsd) !== undefined;
    this.#clock = clock;
  }

  get #day(): string {
    const now = this.#clock.now();
    if (now >= this.#today.endsAt) {
      this.#today = { day: new Date(now).toISOString().slice(0, 10), endsAt: now - (now % dayMs) + dayMs };
    }
    return this.#today.day;
  }

  async open(store: LedgerStore): Promise<void> {
    this.#store = store;
    if (!this.#isCapped) return;
    await store.sharing?.watch(({ stream }) => {
      if (stream !== `${usageKind}/${this.#day}`) return;
      // In turn with the saves, so that older totals never replace newer ones.
      const hear = async () => {
        this.#saved = JSON.parse((await store.read(stream, pastTheEnd))?.head.summary ?? "null") ?? [];
      };
      this.#saving = this.#saving.then(hear, hear).catch(() => {});
    });
    this.#saved = await this.days(1);
  }

  add(role: string, model: string, usage: Usage | undefined): void {
    const { inputTokens = 0, outputTokens = 0, costUsd = null } = usage ?? {};
    const mark = usage?.estimated ? ({ estimated: true } as const) : undefined;
    this.#unsaved.push({ day: this.#day, role, model, calls: 1, inputTokens, outputTokens, costUsd, ...mark });
    // A store that has failed fails the next commit of a task too, and that stops the host.
    this.#timer ??= setTimeout(() => this.save().catch(() => {}), this.#isCapped ? 0 : saveEveryMs).unref();
  }

  overCap(): Reason | undefined {
    if (!this.#isCapped) return undefined;
    const rows = [...this.#saved, ...this.#unsaved].filter(({ day }) => day === this.#day);
    const [all] = totalled(rows.map((row) => ({ ...row, role: "", model: "" })));
    const over =
      all && overCaps(`The day (${all.day}, UTC)`, all.inputTokens + all.outputTokens, all.costUsd, this.#caps);
    return over && { ...over, message: `${over.message} This holds until midnight, unless budgets.day is changed.` };
  }

  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const saveAll = async () => {
      for (let left = this.#unsaved.length; this.#store && left > 0; ) left -= await this.#saveDay(this.#store);
    };
    this.#saving = this.#saving.then(saveAll, saveAll);
    return this.#saving;
  }

  async days(limit: number): Promise<DayUsage[]> {
    await this.save();
    const page = await this.#store?.list({ kind: usageKind, limit });
    return page?.heads.flatMap(({ summary }) => JSON.parse(summary) ?? []) ?? [];
  }

  /** Saves the oldest day's rows, and says how many: none after a conflict with another host. */
  async #saveDay(store: LedgerStore): Promise<number> {
    const day = this.#unsaved[0]?.day;
    const stream = `${usageKind}/${day}`;
    const head = (await store.read(stream, pastTheEnd))?.head;
    const taken = this.#unsaved.filter((row) => row.day === day);
    const added = totalled(taken);
    const totals = totalled([...(JSON.parse(head?.summary ?? "null") ?? []), ...added]);
    const state = { summary: JSON.stringify(totals), wakeAt: null, finished: true };
    const events = [{ half: "execution", json: JSON.stringify(added) }] as const;
    if ((await store.append({ stream, expected: head?.revision ?? 0, events, state })) !== "committed") return 0;
    this.#saved = totals;
    return this.#unsaved.splice(0, taken.length).length;
  }
}
