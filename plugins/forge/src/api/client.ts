import type { CodedError, Host, HttpResponse } from "@docket-agent/core";
import pLimit from "p-limit";
import * as z from "zod";
import type { Repository } from "../config.js";

const pageSize = 100;
const maxPages = 200;
/** What GitHub asks for after a refusal that names no time. It doubles with each in a row. */
const leastPauseMs = 60_000;
const longestPauseMs = 3_600_000;
/** GitHub asks for this between two requests that change something. */
const betweenWritesMs = 1000;

const nextLink = ({ headers }: HttpResponse) => /<([^>]+)>; *rel="next"/.exec(String(headers.link))?.[1];

/** Resolves to nothing for what is gone, or has moved. */
export const unlessGone = <Found>(request: Promise<Found>): Promise<Found | undefined> =>
  request.catch((thrown: CodedError) => {
    if (![301, 404, 410].includes(thrown.status ?? 0)) throw thrown;
    return undefined;
  });

/** One repository's requests, one at a time. It keeps to rate limits, and sends the token to the forge alone. */
export class Client {
  readonly #oneAtATime = pLimit(1);
  #answers = new Map<string, HttpResponse>();
  #olderAnswers = new Map<string, HttpResponse>();
  #pausedUntil = 0;
  #refusalsInARow = 0;
  #wroteAt = 0;

  constructor(
    private readonly host: Pick<Host, "http" | "clock" | "error">,
    private readonly repository: Pick<Repository, "api" | "token" | "type" | "url">,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
  ) {}

  /** Drops the ETags that nothing has used since the last call. */
  dropUnusedAnswers(): void {
    [this.#olderAnswers, this.#answers] = [this.#answers, new Map()];
  }

  /** `address` is a path in the API, or a whole URL on the forge. */
  async get<Output>(address: string, schema: z.ZodType<Output>): Promise<Output> {
    return this.#parse(await this.#send("GET", address), schema, address);
  }

  async send<Output>(method: string, address: string, body: object, schema: z.ZodType<Output>): Promise<Output> {
    return this.#parse(await this.#send(method, address, body), schema, address);
  }

  /** Every page, by the `Link` header. */
  async list<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const items: Item[] = [];
    let address: string | undefined = `${path}${path.includes("?") ? "&" : "?"}per_page=${pageSize}`;
    for (let page = 1; address; page++) {
      this.#assertFewPages(page, path);
      const response: HttpResponse = await this.#send("GET", address);
      const found = this.#parse(response, z.array(item), path);
      items.push(...found);
      const next = nextLink(response);
      // An ETag covers the body alone, so it would hide the page that comes to follow a full one.
      if (!next && found.length >= pageSize) this.#answers.delete(this.#urlOf(address));
      address = next;
    }
    return items;
  }

  /** Every page, for Gitea: it picks its own page size, and most of its lists have no `Link` header and no true total. */
  async listUntilEmpty<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const items: Item[] = [];
    for (let page = 1; ; page++) {
      this.#assertFewPages(page, path);
      const address = `${path}${path.includes("?") ? "&" : "?"}limit=${pageSize}&page=${page}`;
      const found = await this.get(address, z.array(item).nullable());
      if (!found?.length) return items;
      items.push(...found);
    }
  }

  #assertFewPages(page: number, path: string): void {
    if (page > maxPages) throw this.host.error("reply_malformed", `${path} has more than ${maxPages} pages.`);
  }

  #urlOf(address: string): string {
    const { api, url } = this.repository;
    const whole = address.startsWith("/") ? api + address : address;
    const { origin } = new URL(whole);
    if ([api, url].some((own) => new URL(own).origin === origin)) return whole;
    throw this.host.error("reply_malformed", `The forge links to ${origin}, which is not its configured address.`);
  }

  #parse<Output>({ text }: HttpResponse, schema: z.ZodType<Output>, address: string): Output {
    try {
      return schema.parse(JSON.parse(text));
    } catch (thrown) {
      const why = thrown instanceof z.ZodError ? z.prettifyError(thrown) : "It is not JSON.";
      const what = `The reply to ${address} is not as ${this.repository.type} gives it. Check url and type.`;
      throw this.host.error("reply_malformed", `${what} ${this.host.http.excerpt(why, 200)}`);
    }
  }

  #send(method: string, address: string, body?: object): Promise<HttpResponse> {
    const { host, repository, timeoutMs, signal } = this;
    return this.#oneAtATime(async () => {
      if (this.#pausedUntil > host.clock.now()) throw this.#paused();
      const url = this.#urlOf(address);
      const isGitHub = repository.type === "github";
      if (body && isGitHub && !url.endsWith("/graphql")) {
        await host.clock.sleep(Math.max(0, this.#wroteAt + betweenWritesMs - host.clock.now()), signal);
        this.#wroteAt = host.clock.now();
      }
      const known = body ? undefined : (this.#answers.get(url) ?? this.#olderAnswers.get(url));
      const headers = {
        accept: isGitHub ? "application/vnd.github+json" : "application/json",
        authorization: `Bearer ${repository.token}`,
        "user-agent": "docket",
        ...(isGitHub && { "x-github-api-version": "2022-11-28" }),
        ...(body && { "content-type": "application/json" }),
        ...(known && { "if-none-match": String(known.headers.etag) }),
      };
      signal.throwIfAborted();
      // A host that closes hears a write out, or the next would have to wait for the turn to run out.
      const rest = body ? { body: JSON.stringify(body) } : { signal };
      const response = await host.http.send({ url, method, headers, timeoutMs, ...rest });
      this.#noteLimit(response);
      const answer = response.status === 304 && known ? known : response;
      if (answer.status >= 300) throw this.#refusal(answer, `${method} ${new URL(url).pathname}`);
      if (!body && answer.headers.etag) this.#answers.set(url, answer);
      return answer;
    });
  }

  #noteLimit(response: HttpResponse): void {
    const { status, headers, text } = response;
    const now = this.host.clock.now();
    const asked = status >= 400 ? this.host.http.statusError(response, "").retryAfterMs : undefined;
    // By the forge's own clock, which may differ from this one.
    const untilReset = Number(headers["x-ratelimit-reset"]) * 1000 - (Date.parse(String(headers.date)) || now) + 1000;
    const isSpent = headers["x-ratelimit-remaining"] === "0" && untilReset > 0;
    const isRefused = status === 429 || (status === 403 && /rate limit/i.test(text));
    this.#refusalsInARow = isRefused ? this.#refusalsInARow + 1 : 0;
    const unnamed = isRefused ? Math.min(leastPauseMs * 2 ** (this.#refusalsInARow - 1), longestPauseMs) : 0;
    this.#pausedUntil = now + (asked ?? (isSpent ? untilReset : unnamed));
  }

  #paused(): CodedError {
    const message = `The forge has asked for no requests until ${new Date(this.#pausedUntil).toISOString()}.`;
    const retryAfterMs = this.#pausedUntil - this.host.clock.now();
    return this.host.error("http_status", message, { transient: true, retryAfterMs });
  }

  #refusal(response: HttpResponse, request: string): CodedError {
    if (this.#pausedUntil > this.host.clock.now()) return this.#paused();
    const advice: Record<number, string> = {
      301: "If the repository has moved, change its url.",
      401: "Check the token.",
      403: "Check what the token may do.",
      404: "Check the url, and that the token can see the repository.",
    };
    const error = this.host.http.statusError(response, response.text);
    error.message = `${request} failed. ${error.message} ${advice[response.status] ?? ""}`.trim();
    return error;
  }
}
