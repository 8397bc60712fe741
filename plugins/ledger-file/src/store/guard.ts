import type { CodedError } from "@docket-agent/core";
import { failure, Refusal, stopped } from "../faults.js";

/** Knows whether a store may still be used, and which reads are under way. */
export class Guard {
  /** Why the store writes nothing more. */
  failure: CodedError | undefined;
  closed = false;
  readonly #reads = new Set<Promise<unknown>>();

  constructor(readonly root: string) {}

  stop(thrown: unknown): CodedError {
    this.failure ??= stopped(this.root, thrown);
    return this.failure;
  }

  checkOpen(): void {
    if (this.closed) throw failure("internal", `The ledger in ${this.root} was used after it was closed.`);
  }

  checkWritable(): void {
    if (this.failure) throw this.failure;
  }

  /** Runs a read. If it meets damage, the store stops. */
  async read<T>(start: () => Promise<T>): Promise<T> {
    this.checkOpen();
    const reading = start();
    this.#reads.add(reading);
    try {
      return await reading;
    } catch (thrown) {
      if (thrown instanceof Refusal) this.stop(thrown);
      throw thrown;
    } finally {
      this.#reads.delete(reading);
    }
  }

  /** Files may be closed once the reads that could be using them have ended. */
  async readsSoFar(): Promise<void> {
    await Promise.allSettled(this.#reads);
  }
}
