import type { CodedError } from "./errors.js";

export interface HttpHead {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

export interface HttpResponse extends HttpHead {
  /** The body as UTF-8, or "" when `stream` took it. */
  readonly text: string;
}

export interface HttpRequest {
  readonly url: string;
  /** POST when there is a body, else GET. */
  readonly method?: string | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly body?: string | Uint8Array | undefined;
  /** Covers the whole exchange, body included. */
  readonly timeoutMs: number;
  /** The longest silence after a piece for which the function from `stream` returned true. */
  readonly stallMs?: number | undefined;
  /** The largest body to accept; 64 MiB by default. */
  readonly maxBytes?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /**
   * Sees the head, and may return a function that takes the body piece by piece, never split inside a character.
   * If that function throws, the exchange ends with its error. It returns true while the model is in mid-answer,
   * when a silence means that the stream has stalled.
   */
  readonly stream?: ((head: HttpHead) => ((text: string) => unknown) | undefined) | undefined;
}

/** An error as a model server reported it, by status or inside a 200. */
export interface ServerError {
  readonly message: string;
  /** The server's own names for it, such as `context_length_exceeded`, with spaces between. */
  readonly codes: string;
  /** The HTTP status that the error itself names. */
  readonly status?: number | undefined;
}

/** The host's one client. It obeys the proxy variables, and never retries or follows a redirect. */
export interface HttpClient {
  /** Resolves for every status. Rejects with `call_timeout`, `call_aborted`, `http_network` or `reply_malformed`. */
  send(request: HttpRequest): Promise<HttpResponse>;
  /**
   * Makes the `http_status` error for a refused request. `transient` and `retryAfterMs` follow from the status
   * and the headers. `detail` is the server's own explanation, and passes through `excerpt`.
   */
  statusError(head: HttpHead, detail: string): CodedError;
  /** As `statusError`, but an overflow is `context_exceeded`, and a spent quota is not transient. */
  modelError(head: HttpHead, error: ServerError): CodedError;
  /** What a server said, fit for a message: one line, with the config's secrets masked, and then cut. */
  excerpt(said: string, maxLength: number): string;
}
