import { join } from "node:path";
import type { CodedError, Host, Operator, Reason, TaskDetail, TaskInput } from "@docket-agent/core";
import { isLive } from "@docket-agent/kit/status";
import type { SeparateHosts } from "@docket-agent/kit/trials";
import type { Case, Place } from "./case.js";
import { remove } from "./files.js";

/** What every part of one evaluation works with. */
export interface Evaluation {
  readonly hosts: SeparateHosts;
  /** Where its results are kept. */
  readonly folder: string;
  readonly testTimeoutMs: number;
  /** Fires at Ctrl-C. */
  readonly signal: AbortSignal;
  readonly error: Host["error"];
  say(text: string): void;
}

/** What was thrown at one case, which need not stop the others. It throws again what would stop them all. */
export function reasonFor(thrown: unknown, signal: AbortSignal): Reason {
  const { code, message } = thrown as Partial<CodedError>;
  if (signal.aborted || /^(config|plugin|ledger)_(?!failed)/.test(`${code}`)) throw thrown;
  return { code: "setup_failed", message: message ?? `${thrown}` };
}

const pollMs = 250;

/** Runs a task until it is completed, blocked or waiting. It approves and retries nothing. */
export async function runTask(operator: Operator, input: TaskInput, signal: AbortSignal): Promise<TaskDetail> {
  const [{ id }] = (await operator.submit({ tasks: [input] })) as [TaskDetail];
  let task = await operator.attend({ id, waiting: true });
  while (isLive(task.status)) {
    signal.throwIfAborted();
    task = await operator.wait({ id, waitMs: pollMs });
  }
  return task;
}

export interface Ran {
  readonly passed: boolean;
  /** The end of the last command's output. */
  readonly output: string;
  /** Why they could not be run, if they could not. */
  readonly failure: Reason | undefined;
}

/** Runs commands in the sandbox, with the case's setup and grants, until one fails. */
export async function runCommands(
  { hosts, testTimeoutMs, signal }: Evaluation,
  { input: { setup, project }, hiddenPaths }: Case,
  { workspace, env }: Place,
  commands: readonly string[],
  scratch: string,
): Promise<Ran> {
  const home = join(scratch, "tests");
  const steps = commands.map((command) => ({ command, check: "true", timeout: `${testTimeoutMs}ms` }));
  const input = { task: "Run the tests.", workspace, setup, project, steps, budget: { workingTime: "500h" } };
  try {
    return await hosts.withHost({ home, env, hidden: hiddenPaths, withoutSnapshots: true }, async (operator) => {
      const { id, status, reason } = await runTask(operator, input, signal);
      const { events } = await operator.events({ id });
      const last = events.findLast((event) => event.type === "tool_returned");
      const hasRun = status === "completed" || (reason?.code === "command_failed" && last?.outcome !== "refused");
      const failure = hasRun || !reason ? undefined : { code: reason.code, message: reason.message };
      return { passed: status === "completed", output: last?.output.slice(-4000) ?? "", failure };
    });
  } finally {
    remove(home);
  }
}
