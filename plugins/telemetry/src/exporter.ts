import type { CodedError, Host } from "@docket-agent/core";
import { Loop } from "@docket-agent/kit/service";
import type { Settings } from "./config.js";
import { type Encoder, encoderFor } from "./encode.js";
import type { Span } from "./span.js";

const sendEveryMs = 500;
const timeoutMs = 10_000;
const longestBackoffMs = 60_000;
/** The silence may have been the host's own, if it was too busy to read an answer. */
const leastExitWaitMs = 100;
/** A span with content is far larger. */
const bounds = { plain: { batch: 512, queue: 20_000 }, withContent: { batch: 64, queue: 2000 } };

/** Sends spans in the background. While the collector is away it keeps the newest, in memory. */
export class Exporter {
  readonly #encoder: Encoder;
  readonly #most: (typeof bounds)["plain"];
  readonly #closing = new AbortController();
  readonly #loop: Loop;
  #queue: Span[] = [];
  /** What the request under way holds, and goes back in the queue if that fails. */
  #sending: Span[] = [];
  #isAsleep = true;
  #failures = 0;
  #dropped = 0;
  #silentSince: number | undefined;

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
  ) {
    this.#encoder = encoderFor(settings.protocol);
    this.#most = settings.content ? bounds.withContent : bounds.plain;
    this.#loop = new Loop(host, () => this.#work());
  }

  add(spans: readonly Span[]): void {
    if (spans.length === 0) return;
    this.#queue.push(...spans);
    if (this.#queue.length > this.#most.queue) this.#dropped += this.#queue.splice(0, this.#most.queue / 10).length;
    if (this.#isAsleep) this.#loop.wake();
    this.#isAsleep = false;
  }

  forget(tasks: ReadonlySet<unknown>): void {
    const isKept = ({ attributes }: Span) => !tasks.has(attributes["docket.task.id"]);
    this.#queue = this.#queue.filter(isKept);
    this.#sending = this.#sending.filter(isKept);
  }

  /** The wait counts from when the collector began to leave requests unanswered. */
  async close(): Promise<void> {
    const silentMs = performance.now() - (this.#silentSince ?? performance.now());
    const waitMs = Math.max(leastExitWaitMs, this.settings.exitWaitMs - silentMs);
    const deadline = setTimeout(() => this.#closing.abort(), waitMs);
    await this.#loop.stop();
    do await this.#work();
    while (this.#queue.length > 0 && this.#failures === 0);
    clearTimeout(deadline);
    this.#dropped += this.#queue.length;
    this.#reportDropped();
  }

  /** Gives the time until it should run again. */
  async #work(): Promise<number> {
    this.#isAsleep = this.#queue.length === 0;
    if (this.#isAsleep) return Number.POSITIVE_INFINITY;
    do {
      this.#sending = this.#queue.splice(0, this.#most.batch);
      const failure = await this.#post(this.#sending).catch((thrown: CodedError) => thrown);
      const batch = this.#sending.splice(0);
      if (failure?.code !== "call_timeout") this.#silentSince = undefined;
      if (failure) return this.#failed(batch, failure);
      this.#failures = 0;
      this.#reportDropped();
    } while (this.#queue.length >= this.#most.batch);
    return sendEveryMs;
  }

  async #post(batch: readonly Span[]): Promise<undefined> {
    this.#silentSince ??= performance.now();
    const { http } = this.host;
    const response = await http.send({
      url: this.settings.endpoint,
      headers: { ...this.settings.headers, "content-type": this.#encoder.contentType },
      body: this.#encoder.encode(batch),
      timeoutMs,
      maxBytes: 65_536,
      signal: this.#closing.signal,
    });
    if (response.status >= 300) throw http.statusError(response, response.text);
  }

  #failed(batch: readonly Span[], { code, message, transient, retryAfterMs = 0 }: CodedError): number {
    if (transient) this.#queue.unshift(...batch);
    else this.#dropped += batch.length;
    if (this.#failures++ === 0 && code !== "call_aborted") {
      const advice = "Check plugins.telemetry.endpoint, which takes OTLP over HTTP, usually on port 4318.";
      this.host.log.warn(`Traces cannot be sent. ${message} ${advice}`);
    }
    return Math.max(retryAfterMs, Math.min(sendEveryMs * 2 ** this.#failures, longestBackoffMs));
  }

  #reportDropped(): void {
    if (this.#dropped > 0) this.host.log.warn({ spans: this.#dropped }, "The collector did not take some spans.");
    this.#dropped = 0;
  }
}
