import type { CodedError, Host, OpenService, ServiceContext } from "@docket-agent/core";
import type { Rooms } from "./config.js";
import type { ChannelCalls, ChannelMessage, Post } from "./contract.js";
import { type Position, saveCursor, startReading } from "./position.js";

/** What an adapter is given while it listens. */
export interface Listener {
  readonly signal: AbortSignal;
  /** Acknowledge a message only once this resolves. It drops those of other rooms, and those before `since`. */
  receive(message: ChannelMessage): Promise<void>;
  /** The time before which a room's messages are history. */
  since(room: string): number;
  /** Says that the chat service works, so that the next failure is retried soon. */
  connected(): void;
  /** The last that was saved, by any host. */
  cursor(): string | undefined;
  saveCursor(cursor: string): Promise<void>;
}

/** All that is particular to one chat service. An error's `retryAfterMs` is obeyed. */
export interface Adapter {
  readonly name: string;
  /** The most characters in a post; at least 500. */
  readonly maxLength: number;
  /** Listens until the signal fires or the connection ends. It is then called again, later after each failure. */
  listen(listener: Listener): Promise<void>;
  /** Must end within 45 s. An error with `transient: false` is about this room or post, and holds up no other. */
  post(post: Post, signal: AbortSignal): Promise<void>;
}

const [firstDelayMs, maxDelayMs, maxRetryAfterMs] = [1000, 60_000, 3_600_000];
/** How long a closing host waits for the post under way. */
const closeTimeoutMs = 3000;

const delayAfter = (failures: number, { retryAfterMs = 0 }: Partial<CodedError> = {}) =>
  Math.ceil(Math.max(Math.min(retryAfterMs, maxRetryAfterMs), Math.min(maxDelayMs, firstDelayMs * 2 ** failures)));

/** The service of a channel plugin. Under `docket serve` it joins the adapter to the conversation service. */
export function openChannel(host: Host, context: ServiceContext, rooms: Rooms, adapter: Adapter): OpenService {
  const { clock, log } = host;
  const channel = adapter.name;
  const closing = new AbortController();
  const closeDeadline = new AbortController();
  const sleep = (ms: number, signal: AbortSignal) => clock.sleep(ms, signal).catch(() => {});
  let listening: Promise<void> | undefined;
  let posting: Promise<unknown> | undefined;

  async function call<Name extends keyof ChannelCalls>(name: Name, input: Parameters<ChannelCalls[Name]>[0]) {
    const { result } = await context.operator.callService({ id: "conversation", name, input });
    return result as ReturnType<ChannelCalls[Name]>;
  }

  async function listen({ rooms: started, cursor }: Position, signal: AbortSignal) {
    let failures = 0;
    const since = (room: string) => started[room]?.since ?? Number.POSITIVE_INFINITY;
    const listener: Listener = {
      signal,
      since,
      async receive(message) {
        const settings = rooms[message.room];
        if (!settings || message.sentAt < since(message.room)) return;
        await call("receive", { channel, message, settings }).catch((thrown: CodedError) => {
          // One that can never be saved would otherwise hold up every room.
          if (thrown.transient || !["input_invalid", "order_refused"].includes(thrown.code)) throw thrown;
          log.error({ room: message.room }, `a message was dropped: ${thrown.message}`);
        });
      },
      connected() {
        failures = 0;
      },
      cursor: () => cursor,
      async saveCursor(next) {
        await saveCursor(context.records, channel, next);
        cursor = next;
      },
    };
    while (!signal.aborted) {
      const failure = await adapter.listen(listener).catch((thrown: CodedError) => thrown);
      if (signal.aborted) return;
      const waitMs = delayAfter(failures++, failure ?? {});
      if (failure) log.warn({ waitMs }, `no messages can be read, and it will be tried again: ${failure.message}`);
      await sleep(waitMs, signal);
    }
  }

  /** Resolves to how long the whole channel must wait. */
  async function deliver(post: Post, failures: number): Promise<number> {
    const { id, room } = post;
    try {
      if (!rooms[room]) throw host.error("order_refused", "The config no longer has its room.", { transient: false });
      await adapter.post(post, closeDeadline.signal);
    } catch (thrown) {
      const failure = thrown as CodedError;
      const isRefused = failure.transient === false && !closeDeadline.signal.aborted;
      const retryInMs = isRefused ? 0 : delayAfter(failures, failure);
      log.warn({ room }, `a post failed, and is kept: ${failure.message}`);
      await call("settle", { id, outcome: isRefused ? "refused" : "failed", retryInMs });
      return retryInMs;
    }
    await call("settle", { id, outcome: "posted" });
    return 0;
  }

  async function postAll(): Promise<void> {
    const { signal } = closing;
    for (let failures = 0; !signal.aborted; ) {
      try {
        const post = await call("take", { channel, maxLength: adapter.maxLength, waitMs: 60_000 });
        if (!post || signal.aborted) continue;
        const delivery = deliver(post, failures);
        posting = delivery.catch(() => {});
        const waitMs = await delivery;
        failures = waitMs > 0 ? failures + 1 : 0;
        if (waitMs > 0) await sleep(waitMs, signal);
      } catch (err) {
        if ((err as CodedError).code !== "host_gone") log.error({ err }, "nothing can be posted for now");
        await sleep(delayAfter(failures++), signal);
      }
    }
  }

  return {
    async serve({ untilIdle, draining }) {
      if (untilIdle) return;
      for (const [room, { task }] of Object.entries(rooms)) {
        await context.checkTask({ ...task, task: "-" }).catch(({ message }: Error) => {
          const why = message.replace(" Nothing was submitted.", "");
          throw host.error("config_invalid", `The task settings of the ${channel} room ${room} are wrong. ${why}`);
        });
      }
      const position = await startReading(context.records, channel, rooms, clock.now());
      listening = listen(position, AbortSignal.any(draining ? [closing.signal, draining] : [closing.signal]));
      void postAll();
    },
    async close() {
      closing.abort();
      const deadline = setTimeout(() => closeDeadline.abort(), closeTimeoutMs);
      await Promise.all([listening, posting]).finally(() => clearTimeout(deadline));
    },
  };
}
