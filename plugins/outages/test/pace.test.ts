import { loadPlugin, manualClock } from "@docket-agent/core/testing";
import plugin from "@docket-agent/outages";
import { expect, onTestFinished, test, vi } from "vitest";

/** Each makes a function that says whether the server takes a request now. */
const servers = {
  "token bucket": (limit) => {
    let [tokens, last] = [Math.max(1, limit), 0];
    return (now) => {
      [tokens, last] = [Math.min(Math.max(1, limit), tokens + ((now - last) * limit) / 1000), now];
      return tokens >= 1 && tokens-- > 0;
    };
  },
  "fixed window": (limit, windowMs = 1000) => {
    let [window, count] = [0, 0];
    return (now) => {
      if (window !== Math.floor(now / windowMs)) [window, count] = [Math.floor(now / windowMs), 0];
      return ++count <= (limit * windowMs) / 1000;
    };
  },
  "sliding window": (limit) => {
    const taken = [];
    return (now) => now - (taken.at(-limit) ?? 0) >= 1000 && taken.push(now) > 0;
  },
  "sliding window that first hears of a burst late": (limit) => servers["sliding window"](limit),
  "sliding window, from a host that often stalls,": (limit) => servers["sliding window"](limit),
  "window of a minute": (limit) => servers["fixed window"](limit, 60_000),
};

test.each([
  ["token bucket", 30, 100, 20, undefined],
  ["token bucket", 30, 100, 20, 1000],
  ["token bucket", 0.5, 4, 500, undefined],
  ["fixed window", 30, 100, 20, 1000],
  ["sliding window", 30, 100, 20, undefined],
  ["sliding window that first hears of a burst late", 30, 100, 20, undefined],
  ["sliding window, from a host that often stalls,", 30, 100, 20, undefined],
  ["sliding window", 10, 100, 5000, undefined],
  ["window of a minute", 2, 20, 500, undefined],
])(
  "behind a %s of %d a second, %d callers find the rate (replies in %d ms, Retry-After %s)",
  async (kind, limit, callers, replyMs, retryAfterMs) => {
    const [clock, takes, total] = [manualClock(Date.UTC(2030, 0, 1, 0, 0, 0, 300)), servers[kind](limit), 1000];
    const loaded = await loadPlugin(plugin, { clock });
    const watchProviders = vi.fn(() => ({}));
    const service = await loaded.services[0].open({ watchProviders, records: { read: async () => undefined } });
    await service.serve();
    onTestFinished(() => service.close().then(loaded.close));

    const [watch] = watchProviders.mock.lastCall;
    const started = clock.now();
    let [begun, taken, refused, ticks] = [0, 0, 0, 0];
    async function send() {
      if (kind.endsWith("late") && clock.now() === started) await clock.sleep(1500);
      const isTaken = takes(clock.now());
      await clock.sleep(isTaken ? replyMs : 10);
      if (isTaken) return { text: `${++taken}` };
      throw Object.assign(new Error(`${++refused}`), { status: 429, transient: true, retryAfterMs });
    }
    const call = { model: "p/m", interactive: false, signal: new AbortController().signal, send, sleep: clock.sleep };
    async function caller() {
      while (begun++ < total) {
        for (let got = await watch.call(call); got.until; got = await watch.call(call))
          await clock.sleep(got.until - clock.now());
      }
    }
    let failure: unknown;
    Promise.all(Array.from({ length: callers }, caller)).catch((thrown) => (failure = thrown));
    for (await new Promise(setImmediate); taken < total && !failure; await new Promise(setImmediate)) {
      const stallMs = kind.includes("stalls") && ++ticks % 17 === 0 ? (ticks * 97) % 500 : 0;
      clock.advance(Math.max(20, clock.nextWake - clock.now()) + stallMs);
    }
    expect(failure).toBeUndefined();
    expect(refused / (refused + total)).toBeLessThan(0.1);
    expect(total / ((clock.now() - started) / 1000)).toBeGreaterThan(0.8 * limit);
  },
);
