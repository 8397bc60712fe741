import type { OpenMeter, Rates } from "../contract/meter.js";
import type { Usage } from "../contract/model.js";
import type { Caps, Reason } from "../contract/task.js";
import { overCaps } from "../task/spend.js";
import type { Task } from "../task/state.js";

const dayMs = 86_400_000;

/** The gate on what all tasks together may spend in a day. A plugin's meter keeps the totals. */
export class DailyCap {
  readonly isSet: boolean;
  readonly rates: Rates;
  /** Set once the ledger is open. */
  meter: OpenMeter | undefined;
  readonly #caps: Caps;

  constructor(caps: Caps, rates: Rates) {
    this.#caps = caps;
    this.rates = rates;
    this.isSet = (caps.tokens ?? caps.costUsd) !== undefined;
  }

  count(role: string, model: string, usage: Usage | undefined, task?: Task): void {
    this.meter?.add(role, model, usage, task?.entry.project?.name);
  }

  /** Why no model may be called today, if none may. */
  exceeded(): Reason | undefined {
    const today = this.isSet ? this.meter?.today() : undefined;
    const over = today && overCaps(`The day (${today.day}, UTC)`, today.tokens, today.costUsd, this.#caps);
    if (!over) return undefined;
    const since = Date.parse(today.day);
    const message = `${over.message} This holds until midnight, unless budgets.day is changed.`;
    return { ...over, message, wait: { cause: "day_budget", since, until: since + dayMs } };
  }
}
