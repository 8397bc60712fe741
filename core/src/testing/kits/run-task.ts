import type { TaskEvent } from "../../contract/events.js";
import type { Append, LedgerDriver } from "../../contract/ledger.js";
import type { Operator } from "../../contract/operator.js";
import type { TaskInput } from "../../contract/submission.js";
import type { TaskDetail } from "../../contract/task-views.js";
import type { OpenHost } from "../../host/open-host.js";
import { memoryDriver } from "../host/memory-store.js";
import { openTestHost, type TestHostOptions } from "../host/test-host.js";

export interface TaskRun extends Omit<TestHostOptions, "ledger"> {
  readonly task: TaskInput;
  /** What the ledger holds at the start, as a crash would have left it. */
  readonly earlier?: readonly Append[] | undefined;
  /** Sees the host before the task is submitted. */
  onOpen?(host: OpenHost): void;
  onCommit?(commit: Append): void;
  /** Gives the operator's order on a task that has stopped, or nothing to leave it there. */
  order?(task: TaskDetail, operator: Operator): Promise<unknown> | undefined;
}

export interface Ended {
  readonly task: TaskDetail;
  readonly events: readonly TaskEvent[];
  /** The earlier ones too. */
  readonly commits: readonly Append[];
}

const maxOrders = 200;

/** A ledger in memory that starts with the given commits, and reports each new one. */
async function ledgerWith(earlier: readonly Append[], onCommit: (commit: Append) => void): Promise<LedgerDriver> {
  const driver = memoryDriver();
  const options = driver.options.parse({});
  await driver.create(options);
  const store = await driver.open(options, "write");
  for (const commit of earlier) await store.append({ ...commit, claim: undefined });
  const append = async (commit: Append) => {
    const result = await store.append(commit);
    if (result === "committed") onCommit(commit);
    return result;
  };
  return { ...driver, open: async () => ({ ...store, append }) };
}

/** Runs one task on the real host, until it has stopped and the operator has nothing more to say. */
export async function runTask({
  task: input,
  earlier = [],
  onOpen,
  onCommit,
  order,
  ...options
}: TaskRun): Promise<Ended> {
  const commits = [...earlier];
  const ledger = await ledgerWith(earlier, (commit) => {
    commits.push(commit);
    onCommit?.(commit);
  });
  const host = await openTestHost({ ...options, ledger });
  const { operator } = host;
  try {
    onOpen?.(host);
    // With the key, a task that the ledger already holds is given back.
    const [{ id }] = (await operator.submit({ tasks: [{ ...input, key: "conformance" }] })) as [TaskDetail];
    await host.serve();
    for (let orders = 0; orders <= maxOrders; orders++) {
      await Promise.race([host.failed, host.idle()]);
      const task = await operator.show({ id });
      const given = order?.(task, operator);
      if (!given) return { task, events: await eventsOf(id, operator), commits };
      await given;
    }
    throw new Error(`The task had not ended after ${maxOrders} orders from the operator.`);
  } finally {
    await host.stop("abort");
    await host.close();
  }
}

async function eventsOf(id: string, operator: Operator, from = 0): Promise<TaskEvent[]> {
  const { events, revision, more } = await operator.events({ id, from });
  return more ? [...events, ...(await eventsOf(id, operator, revision))] : events;
}

export const eventTypesIn = ({ events }: Append): string[] => events.map(({ json }) => JSON.parse(json).type);

/** The task's status and why, as the end of a sentence. */
export const endingOf = ({ status, reason }: TaskDetail): string =>
  reason ? `${status} (${reason.code}): ${reason.message}` : status;
