import { setTimeout as sleep } from "node:timers/promises";
import type { CommandContext, Operator, TaskSummary } from "@docket-agent/core";
import { findTask } from "@docket-agent/kit/service";
import { isLive } from "@docket-agent/kit/status";

const lookAgainMs = 2000;

/**
 * Keeps the client's tasks running between its calls. An editor leaves its servers up all day, so this holds the ledger
 * only while it has a call to answer or a task that can move. Otherwise `docket serve` could not start, and other
 * commands would run here, with the editor's environment and an old config.
 */
export class Runner {
  /** The exit code for a signal. It rejects if this process is the host, and cannot go on. */
  readonly interrupted: Promise<number>;
  #interrupt: (exitCode: Promise<number>) => void = () => {};
  readonly #context: CommandContext;
  readonly #followed = new Set<string>();
  readonly #closing = new AbortController();
  #calls = 0;
  #operator: Promise<Operator> | undefined;
  #released: Promise<void> = Promise.resolve();

  constructor(context: CommandContext) {
    this.#context = context;
    this.interrupted = new Promise((resolve) => {
      this.#interrupt = resolve;
    });
  }

  async use<T>(call: (operator: Operator) => Promise<T>): Promise<T> {
    this.#closing.signal.throwIfAborted();
    this.#calls++;
    try {
      this.#operator ??= this.#open();
      return await call(await this.#operator);
    } finally {
      this.#calls--;
    }
  }

  /** Has the task run, if it can, until it stops. Call it inside `use`. */
  async follow(operator: Operator, { id, status }: TaskSummary): Promise<void> {
    if (!isLive(status) || this.#followed.has(id)) return;
    this.#followed.add(id);
    await operator.attend({ id, waiting: true });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#released;
  }

  #open(): Promise<Operator> {
    const opening = new Promise<Operator>((resolve, reject) => {
      const hold = async (operator: Operator, interrupted: Promise<number>) => {
        const end = () => this.#interrupt(interrupted);
        interrupted.then(end, end);
        resolve(operator);
        await this.#keepRunning(operator).catch((thrown: Error) => {
          this.#operator = undefined;
          this.#context.say(thrown.message);
        });
      };
      this.#released = this.#released
        .then(() => this.#context.withWorkers(hold))
        .catch((thrown) => {
          if (this.#operator === opening) this.#operator = undefined;
          reject(thrown);
        });
    });
    return opening;
  }

  async #keepRunning(operator: Operator): Promise<void> {
    const { signal } = this.#closing;
    do {
      await sleep(lookAgainMs, undefined, { signal }).catch(() => {});
      if (this.#followed.size > 0) await this.#look(operator);
    } while (!signal.aborted && this.#calls + this.#followed.size > 0);
    this.#operator = undefined;
    if (this.#followed.size === 0) return;
    for (const id of this.#followed) await operator.attend({ id, waiting: false });
    const next = (await operator.status()).serving
      ? "The serving host goes on."
      : `Nothing is lost. They go on when the client is back, or with: ${this.#context.command("docket serve")}`;
    this.#context.say(`Unfinished: ${[...this.#followed].join(", ")}. ${next}`);
  }

  /** A host that does not serve forgets a task when another follower leaves, and a new host has never heard of it. */
  async #look(operator: Operator): Promise<void> {
    const { serving } = await operator.status();
    for (const id of [...this.#followed]) {
      // Taken out first, so that a call which finds it live again meanwhile puts it back.
      this.#followed.delete(id);
      const task = await findTask(operator, id);
      if (!task || !isLive(task.status)) continue;
      this.#followed.add(id);
      if (!serving && !this.#closing.signal.aborted) await operator.attend({ id, waiting: true });
    }
  }
}
