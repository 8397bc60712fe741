import { codedError } from "../contract/errors.js";

/** How long plugin code gets to wind up after its signal has fired. */
const graceMs = 1000;
/** A timer that is this late shows that the host was not running. */
const pauseMs = 100;

/** A plugin may drop a promise that the host later rejects, and that must not end the process. */
export function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** The time that one piece of work has left. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #timeoutMs: number;
  readonly #outer: AbortSignal | undefined;
  readonly #reject: (reason: unknown) => void;
  #excused: Set<string> | undefined;
  #leftMs: number;
  #since = 0;
  #waits = 0;
  #isOver = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeoutMs: number, outer: AbortSignal | undefined, reject: (reason: unknown) => void) {
    this.#timeoutMs = timeoutMs;
    this.#leftMs = timeoutMs;
    this.#outer = outer;
    this.#reject = reject;
    outer?.throwIfAborted();
    outer?.addEventListener("abort", this.#onAbort);
    this.#runClock();
  }

  /** Fires when the time is up, or with the caller's signal. Node makes it at its first use. */
  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Stops the clock during a wait that has a bound of its own. Only the first wait under each key is left out. */
  excuse<T>(key: string, wait: Promise<T>): Promise<T> {
    this.#excused ??= new Set();
    if (this.#isOver || this.#excused.has(key)) return handled(wait);
    this.#excused.add(key);
    if (this.#waits++ === 0) this.#leftMs = Math.max(0, this.#leftMs - (performance.now() - this.#since));
    clearTimeout(this.#timer);
    return handled(wait.finally(() => --this.#waits === 0 && !this.#isOver && this.#runClock()));
  }

  /** Ends the work now. */
  expire(reason: unknown): void {
    this.end();
    this.#reject(reason);
    this.#controller.abort(reason);
  }

  end(): void {
    if (!this.#isOver) this.#outer?.removeEventListener("abort", this.#onAbort);
    this.#isOver = true;
    clearTimeout(this.#timer);
  }

  readonly #onAbort = () => {
    this.end();
    this.#timer = setTimeout(() => this.#reject(this.#outer?.reason), graceMs);
    this.#controller.abort(this.#outer?.reason);
  };

  #runClock(mayExtend = true): void {
    const late = () => {
      // After the host was paused, timers fire before an answer that came in time has been read.
      if (mayExtend && performance.now() - this.#since > this.#leftMs + pauseMs) {
        this.#leftMs = graceMs;
        this.#runClock(false);
      } else this.expire(codedError("call_timeout", `It did not finish in ${this.#timeoutMs / 1000} s.`));
    };
    this.#since = performance.now();
    this.#timer = setTimeout(late, this.#leftMs);
  }
}

/** Bounds plugin code that may never return: it is given up on after `timeoutMs`, or soon after the signal. */
export function withDeadline<T>(
  timeoutMs: number,
  outer: AbortSignal | undefined,
  work: (deadline: Deadline) => T | Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const deadline = new Deadline(timeoutMs, outer, reject);
    const run = async () => {
      try {
        resolve(await work(deadline));
      } catch (thrown) {
        reject(thrown);
      }
      deadline.end();
    };
    void run();
  });
}
