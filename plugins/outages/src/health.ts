import type { Host } from "@docket-agent/core";
import type { Records } from "@docket-agent/kit/service";
import { currentOutage, providerOf, readState, sleepers } from "./state.js";
import type { Watch } from "./watch.js";

export interface ProviderHealth {
  readonly name: string;
  readonly state: "up" | "down" | "limited";
  readonly reason?: string;
  readonly since?: string;
  readonly nextProbeAt?: string;
  /** When the first of the waiting tasks blocks. */
  readonly givesUpAt?: string | undefined;
  /** This node's pace. */
  readonly requestsPerSecond?: number;
  /** The tasks that sleep because of it. */
  readonly waiting: number;
}

const iso = (time: number) => new Date(time).toISOString();

export async function health({ roles, clock }: Host, records: Records, watch: Watch): Promise<ProviderHealth[]> {
  const state = await readState(records);
  const names = new Set(Object.values(roles).map(({ model }) => providerOf(model)));
  names.delete("agent");
  let asleep: Awaited<ReturnType<typeof sleepers>> | undefined;
  const providers: ProviderHealth[] = [];
  for (const name of names) {
    const [outage, limit] = [currentOutage(state[name], clock.now()), watch.limitOn(name)];
    if (outage || limit) asleep ??= await sleepers(records);
    const waits = asleep?.get(name) ?? [];
    const about = { name, waiting: waits.length };
    if (outage) {
      const ends = waits.filter(({ cause }) => cause === "outage").map(({ until }) => until);
      const givesUpAt = ends.length > 0 ? iso(ends.reduce((a, b) => Math.min(a, b))) : undefined;
      const { reason, since, nextProbeAt } = outage;
      providers.push({ ...about, state: "down", reason, since: iso(since), nextProbeAt: iso(nextProbeAt), givesUpAt });
    } else if (limit) {
      const requestsPerSecond = Number(limit.rate.toPrecision(3));
      providers.push({ ...about, state: "limited", reason: limit.reason, since: iso(limit.since), requestsPerSecond });
    } else providers.push({ ...about, state: "up" });
  }
  return providers;
}
