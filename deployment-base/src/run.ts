import { setTimeout as sleep } from "node:timers/promises";
import { isLive } from "@docket-agent/cli/embedding";
import type { Operator, TaskDetail, TaskEvent } from "@docket-agent/core";

/** A task that has been started. It stops when it is completed, cancelled, blocked or waiting. */
export interface Run {
  readonly id: string;
  /** Its events, after the first `from`, until it stops. Leaving the loop does not stop the task. */
  events(from?: number): AsyncIterable<TaskEvent>;
  /** The task, once it has stopped. Only the status `completed` means that its judges passed it. */
  result(): Promise<TaskDetail>;
}

const lookAgainMs = 2000;

/** `attended` holds the tasks that this process has asked a host to run, and has not seen stop. */
export async function followTask(operator: Operator, idOrPrefix: string, attended: Set<string>): Promise<Run> {
  const { id } = await operator.attend({ id: idOrPrefix, waiting: true });
  attended.add(id);

  /** A host that does not serve forgets a task when another follower leaves, and a new host has never heard of it. */
  async function keepRunning(): Promise<void> {
    attended.add(id);
    if (!(await operator.status()).serving) await operator.attend({ id, waiting: true });
    // A host that is closing answers at once.
    await sleep(20);
  }

  return {
    id,
    async *events(from = 0) {
      for (let seen = from; ; ) {
        const { events, revision, status, more } = await operator.events({ id, from: seen, waitMs: lookAgainMs });
        yield* events;
        seen = revision;
        if (!more && !isLive(status)) break;
        if (events.length === 0) await keepRunning();
      }
      attended.delete(id);
    },
    async result() {
      while (isLive((await operator.wait({ id, waitMs: lookAgainMs })).status)) await keepRunning();
      attended.delete(id);
      return operator.show({ id });
    },
  };
}
