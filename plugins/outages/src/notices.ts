import type { Config } from "./config.js";
import type { Outage, ProviderState } from "./state.js";

/** A provider that comes and goes is reported this often at most. */
const quietMs = 15 * 60_000;
/** In probe delays. A shorter outage is over before anybody could act. */
const shortest = 5;

export function isNoticeDue(
  { since, nextProbeAt, notices }: Outage,
  { toldAt }: ProviderState,
  { maxWait, probeDelay }: Config,
  now: number,
): boolean {
  if (now >= since + maxWait * Math.max(1, notices)) return true;
  return notices === 0 && nextProbeAt - since >= shortest * probeDelay && now >= (toldAt ?? -quietMs) + quietMs;
}

/** Its id is the same on every node, so it is delivered once. */
export function noticeOf(provider: string, { since, reason, notices }: Outage, hasGivenUp: boolean) {
  const id = `${Buffer.from(provider).toString("hex").slice(0, 40)}-${since}-${notices}`;
  if (!hasGivenUp) {
    const title = `The provider ${provider} is down. Tasks that need it wait, and go on when it answers`;
    return { id, type: "provider.down", title, message: reason };
  }
  const title = `The provider ${provider} is still down, and tasks that have waited their longest are blocked`;
  return { id, type: "provider.still_down", title, message: reason, next: "docket retry --all" };
}
