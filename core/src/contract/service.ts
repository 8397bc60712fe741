import type { ZodObject, ZodType } from "zod";
import type { TaskEvent } from "./events.js";
import type { LedgerStore, Rewrite } from "./ledger.js";
import type { ModelReply, ModelRequest, Role, ToolCall, ToolSpec } from "./model.js";
import type { Hold, Operator } from "./operator.js";
import type { ProviderWatch } from "./outage.js";
import type { TaskInput } from "./submission.js";
import type { Approval, Authority } from "./task.js";
import type { TaskSummary } from "./task-views.js";

export interface TaskChange {
  readonly id: string;
  /** The task's revision once these events are counted. */
  readonly revision: number;
  /** Those of one commit. They are the host's own objects, so a listener must not change them. */
  readonly events: readonly TaskEvent[];
  /** Another node made the commit. */
  readonly elsewhere: boolean;
  summary(): TaskSummary;
}

/** One operation of the operator API, as HTTP carries it. */
export interface ApiRoute {
  readonly name: string;
  readonly method: "GET" | "POST";
  /** It may hold one `:id`. */
  readonly path: string;
  readonly input: ZodObject;
  /** Never rejects: a failure is a status and `{ error: { code, message } }`. It checks no credential. */
  answer(request: {
    readonly id?: string | undefined;
    readonly query: Readonly<Record<string, string>>;
    readonly body: string;
  }): Promise<{ status: number; value: unknown }>;
}

export interface ServeOptions {
  /** The host exits once no task can move. */
  readonly untilIdle?: boolean | undefined;
  /** Fires when the host begins to drain. */
  readonly draining?: AbortSignal | undefined;
  /** Tells the person who started the host something. It may end up in a log. */
  readonly say?: ((text: string) => void) | undefined;
}

/** Lets a service's model read a workspace, through the gates and the masking that a worker's calls get. */
export interface WorkspaceReader {
  readonly tools: readonly ToolSpec[];
  /** Refuses any call but a read inside the workspace. Images are left out. Throws only once the signal has fired. */
  read(call: ToolCall, maxShown: number, signal: AbortSignal): Promise<{ text: string; failed: boolean }>;
}

export interface ForgetRequest {
  readonly tasks: readonly string[];
  /** Erasing also removes what may only hold a copy, such as the files that a repair has set aside. */
  readonly how: "pruned" | "erased";
  /** Also those with work that their repository's checkout does not have. */
  readonly unmerged?: boolean | undefined;
  readonly dryRun?: boolean | undefined;
}

export interface Forgotten {
  readonly removed: readonly (Pick<TaskSummary, "id" | "title" | "createdAt"> & {
    readonly worktree?: string | undefined;
  })[];
  /** `why` is a sentence, with the way on. */
  readonly spared: readonly { readonly id: string; readonly why: string }[];
  /** Files of forgotten tasks that are still there, and why. The next call tries again. */
  readonly left: readonly string[];
}

export type ForgetListener = (
  tasks: readonly string[],
  how: ForgetRequest["how"],
) => Promise<readonly Rewrite[]> | Promise<void>;

/**
 * To show a hold in `operator.holds`, a service keeps this as the summary of the unfinished stream `hold/<task id>`. It
 * counts only while the task is at that `revision`.
 */
export interface HoldState extends Pick<Hold, "why" | "next" | "commit"> {
  readonly revision: number;
}

export interface ServiceContext {
  readonly operator: Operator;
  /** The routes that the home's private socket serves. */
  readonly api: readonly ApiRoute[];
  /** The value in `secrets/<name>` in the home, made at random if there is none. Every host masks it from then on. */
  secret(name: string): string;
  /** The ledger, for streams of the service's own. It refuses an append to a kind that core or a meter keeps. */
  readonly records: Pick<LedgerStore, "append" | "read" | "readValue" | "list">;
  /** One interactive request, never retried. It counts towards the day's budget, and fails once that is spent. */
  complete(
    role: Role,
    request: Pick<ModelRequest, "system" | "messages" | "tools" | "output">,
    signal: AbortSignal,
  ): Promise<ModelReply>;
  /** Sends every request to a provider through the watch. `wakeTasks` wakes those whose model is no longer down. */
  watchProviders(watch: ProviderWatch): { wakeTasks(): Promise<void> };
  /** Throws as `operator.submit` would for a task that this host could not take. It saves nothing, and gives what the task would get. */
  checkTask(task: TaskInput, options?: { readonly base?: string | undefined }): Promise<Authority>;
  /** Offers those of `tools` that this host has. Throws as `operator.submit` would for a folder that no task may have. */
  reader(workspace: string, tools: readonly string[]): WorkspaceReader;
  /** Masks the secrets that the host knows. It first learns the values of the `granted` variables. */
  mask(text: string, granted?: readonly string[]): string;
  /**
   * Calls the listener after each commit to a task, until the returned function is called. A throw is only logged.
   * On a shared ledger every node hears of every commit, and of other nodes' a little later than of its own.
   */
  onChange(listener: (change: TaskChange) => void): () => void;
  /**
   * Calls the listener before tasks are pruned or erased, until the returned function is called. It removes what the
   * service keeps of them, or returns rewrites of its own streams, which are committed with their removal. A stream named
   * `<kind>/<task id>` goes without that. It may hear of a task again, and a throw keeps the tasks. Every service is
   * opened first, even one that is switched off. Only the node that removes the tasks calls it.
   */
  onForget(listener: ForgetListener): () => void;
  /**
   * Removes finished tasks with their snapshots and worktrees, and completes any removal that was cut off. Even a dry run
   * is refused if the store cannot remove anything.
   */
  forget(request: ForgetRequest): Promise<Forgotten>;
}

export interface OpenService {
  /** Starts what runs for as long as `docket serve` does, and resolves once it is running. */
  serve?(options: ServeOptions): Promise<void>;
  /** Answers `operator.callService`. `input` is unchecked, and the result must be JSON. */
  call?(name: string, input: unknown): Promise<unknown>;
  close?(): Promise<void>;
}

/** Lives in the process that holds the ledger. It is opened by `docket serve`, or at its first call. */
export interface Service {
  readonly id: string;
  /** If its plugin has a config section, every host that can run tasks opens it first, as under `docket run`. */
  readonly eager?: boolean;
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
  /** Reads and checks a file as `docket submit --file` does. A relative path starts from `cwd`. */
  readTaskFile(file: string): readonly TaskInput[];
  /** Reads a list in YAML, JSON or JSON Lines the same way. A fault names its line. */
  readList<Item>(file: string, item: ZodType<Item>): Item[];
  /**
   * Gives `use` the running host's operator API, or else opens the ledger for as long as `use` takes. If the host goes
   * away during a call that is safe to repeat, all of `use` runs again, so an order comes last.
   */
  withOperator<T>(use: (operator: Operator) => Promise<T>): Promise<T>;
  /**
   * The same for a command that runs tasks. With no host running, or once it exits, this process is the host. A call
   * that is not safe to repeat may then fail with `host_gone`, and the next reaches the new host, where tasks must be
   * attended again. `interrupted` gives the exit code for a signal, and rejects if the host cannot go on.
   */
  withWorkers<T>(use: (operator: Operator, interrupted: Promise<number>) => Promise<T>): Promise<T>;
  /** Checks a task as `docket submit` does before it reaches a host. */
  checkTask(value: unknown): TaskInput;
  /** An approval's whole action, as every `docket` command shows it. */
  describeApproval(approval: Approval): string;
}

/** A top-level `docket` command. */
export interface Command {
  readonly id: string;
  /** `args` follow the command's name, less `--home` and `--json`. A number that it resolves to is the exit code. */
  run(args: readonly string[], context: CommandContext): Promise<unknown>;
}
