import type { TaskSummary, Wait } from "@docket-agent/core";
import { allHeads, headOf, type Records, stateIn } from "@docket-agent/kit/service";

export interface Outage {
  /** Those that have failed, the next to be probed first. The provider's other models are still used. */
  readonly models: readonly string[];
  readonly reason: string;
  readonly since: number;
  readonly probes: number;
  readonly nextProbeAt: number;
  /** One as it begins, and one more each time that `maxWait` has passed. */
  readonly notices: number;
}

export interface ProviderState {
  readonly outage?: Outage | undefined;
  /** When a model that was down last answered. */
  readonly upAt?: number | undefined;
  /** When the operator was last told of an outage. */
  readonly toldAt?: number | undefined;
}

/** What all nodes know, by provider. */
export type State = Readonly<Record<string, ProviderState>>;

export const stream = "outages/providers";

/** Longer than a probe can take. */
const staleMs = 300_000;

export const readState = async (records: Records): Promise<State> => stateIn(await headOf(records, stream)) ?? {};

/** An outage whose probe is long overdue was left by a host that stopped, and says nothing of the present. */
export const currentOutage = (state: ProviderState | undefined, now: number): Outage | undefined =>
  state?.outage && now < state.outage.nextProbeAt + staleMs ? state.outage : undefined;

export const providerOf = (model: string): string => model.slice(0, model.indexOf("/"));

/** The waits of the tasks that an outage or a rate limit has put to sleep, by provider. */
export async function sleepers(records: Records): Promise<Map<string, Wait[]>> {
  const found = new Map<string, Wait[]>();
  for await (const { summary } of allHeads(records, { kind: "task", unfinished: true })) {
    const wait = (JSON.parse(summary) as TaskSummary | null)?.reason?.wait;
    if (!wait?.model || wait.cause === "failure") continue;
    const waits = found.get(providerOf(wait.model)) ?? [];
    waits.push(wait);
    found.set(providerOf(wait.model), waits);
  }
  return found;
}
