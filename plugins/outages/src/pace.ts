/** The share of the last measured rate that goes out after a refusal. */
const cutTo = 0.9;
const windowMs = 1000;
/** A busy host's requests arrive in bursts, well after it has sent them. */
const lookBackMs = 3000;
/** Turns are given out again once the rate has risen by this much. */
const replanAt = 1.25;
/** Refusals just after a cut, of requests that were already on their way, which call for no pause. */
const mostStrays = 2;
const longestPauseMs = 32_000;
/** With no refusal for this long, the limit is taken to be gone. */
const forgetAfterMs = 300_000;
const slowestRate = 1 / 60;
const keptSends = 2000;

export interface Limit {
  /** Requests a second. */
  rate: number;
  reason: string;
  readonly since: number;
}

interface Search extends Limit {
  /** Until a second refusal confirms it, the first guess may be far too low. */
  isGuess: boolean;
  /** Since the last cut. */
  successes: number;
  strays: number;
  cutAt: number;
  /** Cuts in a row with no success between them, and when the first was. */
  dryCuts: number;
  dryFrom: number;
}

/** Finds the rate that one provider takes: it cuts the pace at a refusal, and raises it a little with each success. */
export class Pace {
  /** Changes whenever the times given out so far no longer hold. */
  version = 0;
  pausedUntil = 0;
  #search: Search | undefined;
  #nextAt = 0;
  #lastWakeAt = 0;
  /** The rate when the turns were last given out afresh. */
  #plannedRate = 0;
  /** When the latest requests went out, less those that were refused. */
  #sends: number[] = [];

  limit(now: number): Readonly<Limit> | undefined {
    if (this.#search && now - this.#search.cutAt > forgetAfterMs) this.#search = undefined;
    return this.#search;
  }

  /** How long the next request would have to wait. */
  backlogMs(now: number): number {
    return this.limit(now) ? Math.max(0, Math.ceil(this.#nextAt - now)) : 0;
  }

  /** How much longer a request whose turn has come must wait. Late timers end together, and would crowd one second. */
  holdMs(now: number): number {
    if (!this.#search) return 0;
    const count = Math.ceil(this.#search.rate);
    return Math.max(0, Math.floor((this.#sends.at(-count) ?? 0) + (count * 1000) / this.#search.rate - now));
  }

  takeTurn(now: number): void {
    if (this.#search) this.#nextAt = Math.max(now, this.#nextAt) + 1000 / this.#search.rate;
  }

  /** When a task that gives up its slot should come back. The rate may yet rise, so a young limit means a short sleep. */
  wakeTime(now: number, leastMs: number): number {
    const { rate, since } = this.#search as Search;
    const inLine = Math.max(this.#lastWakeAt, this.#nextAt) + 1000 / rate;
    this.#lastWakeAt = Math.min(inLine, now + Math.max(leastMs, now - since));
    return Math.ceil(Math.max(this.#lastWakeAt, this.pausedUntil));
  }

  sent(now: number): void {
    if (this.#sends.push(now) > 2 * keptSends) this.#sends = this.#sends.slice(-keptSends);
  }

  succeeded(sentAt: number, now: number, hasWaited: boolean): void {
    const search = this.#search;
    if (!search || sentAt <= search.cutAt) return;
    const count = ++search.successes;
    if (!hasWaited) return;
    const fastest = Math.min(0.3, Math.max(0.005, 0.3 / search.rate));
    // It is back at the rate that was refused after about a hundred successes, and speeds up from there.
    const careful = Math.max(0.0005 + (3 * count ** 2) / 250 ** 3, Math.min(0.008, 0.02 / search.rate));
    search.rate *= 1 + (search.isGuess ? fastest : Math.min(careful, fastest));
    if (search.rate > replanAt * this.#plannedRate) this.#pause(now + 1000 / search.rate);
  }

  /** Says for how long the provider has refused everything. */
  refused(sentAt: number, now: number, reason: string, retryAfterMs: number): number {
    const index = this.#sends.lastIndexOf(sentAt);
    if (index >= 0) this.#sends.splice(index, 1);
    const search = this.limit(now) && this.#search;
    if (!search) {
      const rate = cutTo * Math.max(2, this.#measured(sentAt));
      this.#search = {
        rate,
        reason,
        since: now,
        isGuess: true,
        successes: 0,
        strays: 0,
        cutAt: now,
        dryCuts: 0,
        dryFrom: now,
      };
      this.#pause(now + Math.max(windowMs, retryAfterMs));
      return 0;
    }
    search.reason = reason;
    if (sentAt < search.cutAt + windowMs) {
      // It is part of the last refusal's burst. The server's window must pass before the new rate can be judged.
      if (search.isGuess && search.successes === 0)
        search.rate = Math.min(search.rate, cutTo * Math.max(2, this.#measured(sentAt)));
      if (retryAfterMs > windowMs) this.#pause(now + retryAfterMs);
      else if (++search.strays > mostStrays) this.#pause(search.cutAt + windowMs);
    } else if (search.successes === 0 && !this.#sends.some((at) => at > search.cutAt && at < sentAt)) {
      // None has got through since the last cut, not even one that is still being answered, so the rate is not to blame.
      search.cutAt = now;
      this.#pause(now + Math.max(retryAfterMs, Math.min(longestPauseMs, windowMs * 2 ** ++search.dryCuts)));
    } else {
      const rate = Math.max(slowestRate, cutTo * Math.min(search.rate, this.#measured(sentAt)));
      Object.assign(search, { rate, isGuess: false, successes: 0, strays: 0, cutAt: now, dryCuts: 0, dryFrom: now });
      this.#pause(now + (retryAfterMs > windowMs ? retryAfterMs : 1000 / rate));
    }
    return now - search.dryFrom;
  }

  /** The most that the server took in one second, of those sent since shortly before that time. */
  #measured(sentAt: number): number {
    const sends = this.#sends.filter((at) => at > sentAt - lookBackMs);
    let [first, most] = [0, 1];
    for (const [last, at] of sends.entries()) {
      while ((sends[first] as number) <= at - windowMs) first++;
      most = Math.max(most, last - first + 1);
    }
    return most;
  }

  #pause(until: number): void {
    if (until <= this.pausedUntil) return;
    this.version++;
    this.pausedUntil = until;
    this.#nextAt = until;
    this.#plannedRate = this.#search?.rate ?? 0;
  }
}
