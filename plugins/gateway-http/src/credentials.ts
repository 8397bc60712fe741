import { createHmac, hash, randomBytes, scryptSync, timingSafeEqual } from "node:crypto";
import type { Clock } from "@docket-agent/core";

const ticketMs = 3_600_000;
const sessionMs = 30 * 24 * 3_600_000;

/**
 * What stands in for the token, so that it is never in a link or a browser's storage. A `ticket` only buys the other
 * two. A `session` opens the API. A `page` is a cookie, and opens only the dashboard's own files, since a browser
 * sends its cookies to every port of a machine.
 */
type Purpose = "ticket" | "session" | "page";

const expiryOf = (pass: string) => Number.parseInt(pass.split(".", 1)[0] ?? "", 36);
const same = (a: string, b: string) => timingSafeEqual(hash("sha256", a, "buffer"), hash("sha256", b, "buffer"));

export class Credentials {
  readonly #token: string;
  readonly #clock: Clock;
  /** A ticket may be in a log, so it says nothing of the token, and dies with the process. */
  readonly #ticketKey = randomBytes(32);
  #key: Buffer | undefined;

  constructor(token: string, clock: Clock) {
    this.#token = token;
    this.#clock = clock;
  }

  /** Homes on one machine share a browser's cookies, so each token has a name of its own. */
  get cookieName(): string {
    return `docket-${this.#pass("page", 0).slice(-8)}`;
  }

  isToken(given: string): boolean {
    return same(given, this.#token);
  }

  ticket(): { pass: string; expiresAt: number } {
    const expiresAt = this.#clock.now() + ticketMs;
    return { pass: this.#pass("ticket", expiresAt), expiresAt };
  }

  /** `given` has been admitted. Only the token or a ticket starts a session: a session gets its own end again. */
  signIn(given: string): { session: string; cookie: string; expiresAt: number } {
    const starts = this.isToken(given) || this.accepts("ticket", given);
    const expiresAt = starts ? this.#clock.now() + sessionMs : expiryOf(given);
    const cookie = `${this.cookieName}=${this.#pass("page", expiresAt)}`;
    return { session: this.#pass("session", expiresAt), cookie, expiresAt };
  }

  accepts(purpose: Purpose, given: string): boolean {
    const expiresAt = expiryOf(given);
    return expiresAt > this.#clock.now() && same(given, this.#pass(purpose, expiresAt));
  }

  #pass(purpose: Purpose, expiresAt: number): string {
    const key = purpose === "ticket" ? this.#ticketKey : this.#tokenKey();
    const signature = createHmac("sha256", key).update(`${purpose} ${expiresAt}`).digest("hex").slice(0, 32);
    return `${expiresAt.toString(36)}.${signature}`;
  }

  /** Stretched, so that a stray cookie is no quick way to guess a short token. */
  #tokenKey(): Buffer {
    this.#key ??= scryptSync(this.#token, "docket gateway", 32);
    return this.#key;
  }
}
