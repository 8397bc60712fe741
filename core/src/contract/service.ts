import type { TaskEvent } from "./events.js";
import type { LedgerStore } from "./ledger.js";
import type { ModelReply, ModelRequest, Role } from "./model.js";
import type { Operator, TaskSummary } from "./operator.js";

export interface TaskChange {
  readonly id: string;
  /** The task's revision once these events are counted. */
  readonly revision: number;
  /** Those of one commit. They are the host's own objects, so a listener must not change them. */
  readonly events: readonly TaskEvent[];
  summary(): TaskSummary;
}

export interface ServiceContext {
  readonly operator: Operator;
  /** The ledger, for streams of the service's own. It refuses an append to a kind that core keeps. */
  readonly records: Pick<LedgerStore, "append" | "read" | "readValue" | "list">;
  /** One interactive request, never retried. It counts towards the day's budget, and fails once that is spent. */
  complete(
    role: Role,
    request: Pick<ModelRequest, "system" | "messages" | "tools" | "output">,
    signal: AbortSignal,
  ): Promise<ModelReply>;
  /** Masks the secrets that the host knows. */
  mask(text: string): string;
  /** Calls the listener after each commit to a task, until the returned function is called. A throw is only logged. */
  onChange(listener: (change: TaskChange) => void): () => void;
}

export interface OpenService {
  /** Starts what runs for as long as `docket serve` does, and resolves once it is running. */
  serve?(): Promise<void>;
  /** Answers `operator.callService`. `input` is unchecked, and the result must be JSON. */
  call?(name: string, input: unknown): Promise<unknown>;
  close?(): Promise<void>;
}

/** Lives in the process that holds the ledger. It is opened by `docket serve`, or at its first call. */
export interface Service {
  readonly id: string;
  open(context: ServiceContext): OpenService | Promise<OpenService>;
}

export interface CommandContext {
  /** The caller's folder. */
  readonly cwd: string;
  readonly json: boolean;
  /** Prints the command's one result: `value` for `--json`, else the text, made harmless for a terminal. */
  print(value: unknown, text: () => string): void;
  /** Tells the person something on standard error, made harmless for a terminal. */
  say(text: string): void;
  /** A `docket …` command as this caller would have to type it. */
  command(line: string): string;
  /** Gives `use` the running host's operator API, or else opens the ledger for as long as `use` takes. */
  withOperator<T>(use: (operator: Operator) => Promise<T>): Promise<T>;
}

/** A top-level `docket` command. */
export interface Command {
  readonly id: string;
  /** `args` follow the command's name, less `--home` and `--json`. A number that it resolves to is the exit code. */
  run(args: readonly string[], context: CommandContext): Promise<unknown>;
}
