import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { sharedLooks } from "@docket-agent/kit/shared-looks";
import pLimit from "p-limit";
import type { Survey } from "./survey.js";
import type { Jobs } from "./thread.js";

const maxThreads = 4;
const idleMs = 60_000;

export class ScanTimeout extends Error {}

/**
 * Runs scans of the workspace on a few threads, started on first use. A thread can be ended in the middle of a
 * regular expression, so no pattern, glob or ignore rule can hang the host.
 */
export class Scanner {
  readonly #idle: { thread: Worker; retire: NodeJS.Timeout }[] = [];
  readonly #limit = pLimit(maxThreads);
  readonly #surveys = sharedLooks<ReturnType<Jobs["survey"]>>();

  constructor(readonly timeoutMs: number) {}

  async run<Job extends keyof Jobs>(
    job: Job,
    input: Parameters<Jobs[Job]>[0],
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Jobs[Job]>>> {
    return this.#limit(async () => {
      signal?.throwIfAborted();
      return this.#ask(await this.#take(), { job, input }, signal);
    });
  }

  /** Tasks that are planned together share one walk of their workspace. */
  survey(input: Survey): ReturnType<Jobs["survey"]> {
    return this.#surveys(input.workspace, () => this.run("survey", input));
  }

  async #ask(thread: Worker, message: unknown, signal: AbortSignal | undefined) {
    const stop = new AbortController();
    const cancel = () => stop.abort(signal?.reason);
    const timer = setTimeout(
      () => stop.abort(new ScanTimeout(`it took over ${this.timeoutMs / 1000} s`)),
      this.timeoutMs,
    );
    signal?.addEventListener("abort", cancel);
    try {
      signal?.throwIfAborted();
      thread.postMessage(message);
      const [answer] = await once(thread, "message", { signal: stop.signal });
      this.#markIdle(thread);
      return answer;
    } catch (error) {
      void thread.terminate();
      throw stop.signal.reason ?? error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
    }
  }

  async #take(): Promise<Worker> {
    const idle = this.#idle.pop();
    clearTimeout(idle?.retire);
    if (idle) return idle.thread;
    const { Worker } = await import("node:worker_threads");
    const thread = new Worker(new URL("./thread.js", import.meta.url), { execArgv: [] });
    // An error during a job reaches its caller. One that comes after the caller gave up must not end the host.
    thread.on("error", () => {});
    await once(thread, "online");
    return thread;
  }

  /** An idle thread does not keep the process alive; during a job, the job's timer does. */
  #markIdle(thread: Worker): void {
    thread.unref();
    const retire = setTimeout(() => void this.#idle.shift()?.thread.terminate(), idleMs).unref();
    this.#idle.push({ thread, retire });
  }
}
