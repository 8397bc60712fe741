import type { Clock, CodedError, ModelReply, Postponed, ProviderWatch, WatchedCall } from "@docket-agent/core";
import { type Limit, Pace } from "./pace.js";
import { type Outage, providerOf } from "./state.js";
import { mayPass, type Tracker } from "./tracker.js";

/** A task that would wait longer than this for its turn gives up its slot. */
const longestTurnMs = 10_000;
/** Rate limits count by the second or the minute. A longer refusal is an outage. */
const longestLimitMs = 60_000;
/** A request that is refused this often while others get through may be too large for the limit. */
const mostRefusals = 3;
const leastResendMs = 1000;

/** Paces the requests to each provider, and holds back those to a model that is down. */
export class Watch implements ProviderWatch {
  readonly #paces = new Map<string, Pace>();

  constructor(
    private readonly clock: Clock,
    private readonly tracker: Tracker,
    private readonly maxWaitMs: number,
  ) {}

  isDown(model: string): boolean {
    return this.tracker.outageOf(model) !== undefined;
  }

  limitOn(provider: string): Readonly<Limit> | undefined {
    return this.#paces.get(provider)?.limit(this.clock.now());
  }

  async call(call: WatchedCall): Promise<ModelReply | Postponed> {
    const { model, interactive, signal } = call;
    const { clock, tracker } = this;
    const pace = this.#paceOf(providerOf(model));
    for (let refusals = 0, wasSent = false; ; ) {
      const known = interactive ? undefined : tracker.outageOf(model);
      if (known) return this.#untilUp(model, known, wasSent);
      const waitMs = interactive ? 0 : pace.backlogMs(clock.now());
      if (waitMs > longestTurnMs) return this.#untilTurn(model, pace, wasSent);
      pace.takeTurn(clock.now());
      const { version } = pace;
      const leastMs = waitMs || (interactive ? 0 : pace.holdMs(clock.now()));
      for (let ms = leastMs; ms > 0 && pace.version === version; ms = pace.holdMs(clock.now())) await call.sleep(ms);
      if (leastMs > 0 && (pace.version !== version || this.isDown(model))) continue;

      const sentAt = clock.now();
      pace.sent(sentAt);
      try {
        const reply = await call.send();
        pace.succeeded(sentAt, clock.now(), leastMs > 0);
        const outage = tracker.outageOf(model);
        // A ledger that fails here fails the task's next commit too.
        if (outage && sentAt > outage.since) await tracker.markUp(model).catch(() => {});
        return reply;
      } catch (thrown) {
        const failure = thrown as CodedError;
        if (signal.aborted || !mayPass(failure)) throw thrown;
        const { status, outOfQuota, message, retryAfterMs = 0 } = failure;
        const isLimit = status === 429 && !outOfQuota && retryAfterMs <= longestLimitMs && !this.isDown(model);
        const refusedForMs = isLimit ? pace.refused(sentAt, clock.now(), message, retryAfterMs) : 0;
        if (interactive) throw thrown;
        if (isLimit && refusedForMs <= longestLimitMs) {
          if (refusedForMs === 0 && ++refusals >= mostRefusals) return this.#untilTurn(model, pace, true);
          // While the provider refuses everything, this request is not to blame.
          wasSent ||= refusedForMs === 0;
          if (retryAfterMs <= longestTurnMs) await call.sleep(Math.max(leastResendMs, retryAfterMs));
          continue;
        }
        // If the ledger cannot say, the task should still hear of a failure that may pass.
        const confirming = tracker.confirm(model, failure).catch(() => undefined);
        const outage = await unlessAborted(confirming, signal);
        if (!outage) throw thrown;
        return this.#untilUp(model, outage, true);
      }
    }
  }

  #paceOf(provider: string): Pace {
    const pace = this.#paces.get(provider) ?? new Pace();
    this.#paces.set(provider, pace);
    return pace;
  }

  #untilUp(model: string, { reason }: Outage, wasSent: boolean): Postponed {
    const until = this.clock.now() + this.maxWaitMs;
    return { cause: "outage", until, message: `${model} is unavailable: ${reason}`, wasSent };
  }

  #untilTurn(model: string, pace: Pace, wasSent: boolean): Postponed {
    const now = this.clock.now();
    const message = `${model} is under a rate limit: ${pace.limit(now)?.reason}`;
    return { cause: "rate_limit", until: pace.wakeTime(now, longestTurnMs), message, wasSent };
  }
}

/** A probe is shared, so a task that is cancelled leaves it running. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    signal.addEventListener("abort", onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", onAbort));
  });
}
