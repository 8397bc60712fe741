import { once } from "node:events";
import type { ServerResponse } from "node:http";

/** Proxies close a connection that stays silent. */
const heartbeatMs = 15_000;

export interface Message {
  readonly id?: number | undefined;
  /** Without it, a client only notes the id. */
  readonly data?: unknown;
}

/** One client of an event stream. Nothing more is written to it until it has taken what was. */
export class Reader {
  isOpen = true;
  readonly #response: ServerResponse;
  readonly #patienceMs: number;
  readonly #isAdmitted: () => boolean;
  readonly #closed = new AbortController();
  #hasNews = false;
  #wake = () => {};

  constructor(response: ServerResponse, patienceMs: number, isAdmitted: () => boolean) {
    this.#response = response;
    this.#patienceMs = patienceMs;
    this.#isAdmitted = isAdmitted;
    response.writeHead(200, { "content-type": "text/event-stream", "x-accel-buffering": "no" });
    response.write("retry: 1000\n\n");
    response.on("close", () => this.end());
    if (response.destroyed) this.end();
  }

  async send(messages: readonly Message[]): Promise<void> {
    if (!this.#isAdmitted()) this.end("The session has ended. Sign in again.");
    for (const { id, data } of messages) {
      const idLine = id === undefined ? "" : `id: ${id}\n`;
      await this.#write(`${idLine}${data === undefined ? "" : `data: ${JSON.stringify(data)}\n`}\n`);
    }
  }

  nudge(): void {
    this.#hasNews = true;
    this.#wake();
  }

  /** Resolves to true once there has been a nudge, or to false once the stream has ended. */
  async news(): Promise<boolean> {
    while (this.isOpen && !this.#hasNews) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        timer = setTimeout(resolve, heartbeatMs);
      });
      clearTimeout(timer);
      if (!this.#hasNews) await this.#write(":\n\n");
    }
    this.#hasNews = false;
    return this.isOpen;
  }

  /** Ends the stream. The reason goes last, as a comment, for a reader that still gets that far. */
  end(reason?: string): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.#closed.abort();
    this.#wake();
    this.#response.end(reason && `: ${reason}\n\n`);
    if (this.#response.writableLength > 0) this.#response.setTimeout(this.#patienceMs);
  }

  async #write(text: string): Promise<void> {
    if (!this.isOpen || this.#response.write(text)) return;
    const reason = `Nothing was read for ${this.#patienceMs} ms. Connect again with Last-Event-ID.`;
    const timer = setTimeout(() => this.end(reason), this.#patienceMs);
    await once(this.#response, "drain", { signal: this.#closed.signal }).catch(() => this.end());
    clearTimeout(timer);
  }
}
