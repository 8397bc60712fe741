import { once } from "node:events";
import type { ServerResponse } from "node:http";

/** Proxies close a connection that stays silent. */
const heartbeatMs = 15_000;

export interface Message {
  readonly id?: number | undefined;
  /** Without it, a client only notes the id. */
  readonly data?: unknown;
}

/** One client of an event stream. A write waits until the client has read the earlier ones. */
export class StreamClient {
  isOpen = true;
  readonly #response: ServerResponse;
  readonly #slowTimeoutMs: number;
  readonly #isAuthorized: () => boolean;
  readonly #closed = new AbortController();
  #hasChanges = false;
  #wake = () => {};

  constructor(response: ServerResponse, slowTimeoutMs: number, isAuthorized: () => boolean) {
    this.#response = response;
    this.#slowTimeoutMs = slowTimeoutMs;
    this.#isAuthorized = isAuthorized;
    response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
    response.write("retry: 1000\n\n");
    response.on("close", () => this.end());
    if (response.destroyed) this.end();
  }

  async send(messages: readonly Message[]): Promise<void> {
    if (!this.#isAuthorized()) this.end("The session has ended. Sign in again.");
    for (const { id, data } of messages) {
      const idLine = id === undefined ? "" : `id: ${id}\n`;
      await this.#write(`${idLine}${data === undefined ? "" : `data: ${JSON.stringify(data)}\n`}\n`);
    }
  }

  notify(): void {
    this.#hasChanges = true;
    this.#wake();
  }

  /** Waits for `notify`, or else sends a heartbeat after `waitMs`. Resolves to whether the stream is still open. */
  async nextChange(waitMs = heartbeatMs): Promise<boolean> {
    if (this.isOpen && !this.#hasChanges) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, waitMs);
      });
      clearTimeout(timer);
      if (!this.#hasChanges) await this.#write(":\n\n");
    }
    this.#hasChanges = false;
    return this.isOpen;
  }

  /** Ends the stream. The reason goes last, as a comment, for a client that still gets that far. */
  end(reason?: string): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#closed.abort();
    this.#wake();
    this.#response.end(reason && `: ${reason}\n\n`);
    if (this.#response.writableLength > 0) this.#response.setTimeout(this.#slowTimeoutMs);
  }

  async #write(text: string): Promise<void> {
    if (!this.isOpen || this.#response.write(text)) return;
    const reason = `Nothing was read for ${this.#slowTimeoutMs} ms. Connect again with Last-Event-ID.`;
    const timer = setTimeout(() => this.end(reason), this.#slowTimeoutMs);
    await once(this.#response, "drain", { signal: this.#closed.signal }).catch(() => this.end());
    clearTimeout(timer);
  }
}
