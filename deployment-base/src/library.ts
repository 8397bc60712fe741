// What `import … from "docket"` gives. Its types may name only core's contract, which is all that a user's compiler reads.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { checkTask, createContext, openStandingSession, withHome, withWholePaths } from "@docket-agent/cli/embedding";
import type { Operator, TaskInput, Tier } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { distribution } from "./distribution.js";
import { followTask, type Run } from "./run.js";

export type {
  Approval,
  CodedError,
  Diff,
  Operator,
  Receipt,
  TaskDetail,
  TaskEvent,
  TaskInput,
  TaskStatus,
  TaskSummary,
} from "@docket-agent/core";
export type { Run };

export interface OpenOptions {
  /** A home that `docket init` made. By default `DOCKET_HOME`, or else `~/.docket`. */
  readonly home?: string | undefined;
  /** In place of `process.env`, for the config's variables and for commands. A host that is already running has its own. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
}

/** A task file's keys. A file may have these words in any letter case, so `TaskInput` leaves their types open. */
export interface Task extends TaskInput {
  readonly tier?: Tier | undefined;
  readonly approve?: "plan" | "steps" | undefined;
}

export interface RunOptions {
  /** Set it when a model or a stranger wrote the request, whose words then cannot excuse a change to the tests. */
  readonly origin?: string | undefined;
}

export interface Docket {
  /** Saves a task and starts it. Paths start at the current folder, the default workspace. */
  run(task: Task, options?: RunOptions): Promise<Run>;
  /** Goes on with a saved task, as after an approval or a restart. */
  resume(id: string): Promise<Run>;
  /** Every question and order that the command has. */
  readonly operator: Operator;
  /** Lets running commands finish, and gives up the ledger. Unfinished tasks stay in it. */
  close(): Promise<void>;
}

/** Runs tasks in this process, or on the home's host for as long as one is running. It handles no signal. */
export async function openDocket({ home, env = process.env }: OpenOptions = {}): Promise<Docket> {
  const given = home ?? env.DOCKET_HOME;
  const session = await openStandingSession(
    createContext(distribution, { home: given && resolve(withHome(given)) }, env),
  );
  const attended = new Set<string>();
  const closed = new AbortController();
  session.failed.catch((thrown) => closed.abort(thrown));
  const operator = whileOpen(session.operator, closed.signal);
  let closing: Promise<void> | undefined;
  return {
    operator,
    async run(task, { origin } = {}) {
      const tasks = [withWholePaths(checkTask(task), process.cwd())];
      const [saved] = await operator.submit({ tasks, origin, attempt: randomUUID() });
      return followTask(operator, `${saved?.id}`, attended);
    },
    resume: (id) => followTask(operator, id, attended),
    close() {
      closed.abort(codedError("host_gone", "Docket was closed. An unfinished task can be resumed."));
      closing ??= session.end(async ({ operator, own, close }) => {
        if (own) await own.stop("drain");
        else await Promise.allSettled([...attended].map((id) => operator.attend({ id, waiting: false })));
        await close();
      });
      return closing;
    },
  };
}

/** Once the signal has fired, calls fail with its reason. */
function whileOpen(operator: Operator, signal: AbortSignal): Operator {
  const guarded = Object.entries(operator).map(([name, call]) => [
    name,
    async (input: unknown) => {
      signal.throwIfAborted();
      return call(input).catch((thrown: unknown) => Promise.reject(signal.aborted ? signal.reason : thrown));
    },
  ]);
  return Object.fromEntries(guarded);
}
