import { hash } from "node:crypto";
import { hostname } from "node:os";
import type { Host } from "@docket-agent/core";
import type { Lease } from "../service/conversation-state.js";

export const leaseMs = 60_000;

/** A node is known by its machine and its home, so a host that restarts need not wait for its own leases. */
export function leasesOf({ home, clock }: Host) {
  const node = hash("sha256", `${hostname()}\n${home}`).slice(0, 12);
  const isOwn = (lease: Lease | undefined) => lease?.node === node;
  /** A time further ahead than `maxMs` was saved by a clock that has since gone back. */
  const isAhead = (time: number, maxMs: number) => time > clock.now() && time <= clock.now() + maxMs;
  return {
    isOwn,
    isAhead,
    take: (forMs = leaseMs): Lease => ({ node, until: clock.now() + forMs }),
    isFree: (lease: Lease | undefined) => !lease || isOwn(lease) || !isAhead(lease.until, 5 * leaseMs),
  };
}

export type Leases = ReturnType<typeof leasesOf>;
