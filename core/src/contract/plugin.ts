import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Logger } from "pino";
import type { ZodType } from "zod";
import type { AgentSource } from "./agent.js";
import type { CodedError, ErrorCode, ErrorDetails } from "./errors.js";
import type { HttpClient } from "./http.js";
import type { Judge } from "./judge.js";
import type { LedgerDriver } from "./ledger.js";
import type { Meter } from "./meter.js";
import type { ProviderType, Role } from "./model.js";
import type { Sandbox } from "./sandbox.js";
import type { Command, Service } from "./service.js";
import type { Strategy } from "./strategy.js";
import type { TaskView } from "./task.js";
import type { TaskIndex } from "./task-index.js";
import type { Access, Tool, ToolSource } from "./tool.js";
import type { Worker } from "./worker.js";
import type { Workspaces } from "./workspace.js";
import type { Worktrees } from "./worktree.js";

/** What a plugin can register. Its `package.json` lists the ids under `docket.provides`, by these names. */
export interface Provided {
  strategies: Strategy;
  workers: Worker;
  agentSources: AgentSource;
  judges: Judge;
  ledgerStores: LedgerDriver;
  providers: ProviderType;
  tools: Tool;
  toolSources: ToolSource;
  sandboxes: Sandbox;
  workspaces: Workspaces;
  worktrees: Worktrees;
  meters: Meter;
  indexes: TaskIndex;
  services: Service;
  commands: Command;
}

export interface CallView {
  readonly taskId: string;
  readonly workspace: string;
  readonly tool: string;
  readonly input: unknown;
  readonly access: Access;
}

/** The hooks that run while tasks do. A plugin lists those it taps under `docket.provides.hooks`. */
export interface RuntimeHooks {
  /**
   * Adds a section of up to 8 kB to a step's system text, once, when the step starts. A throw blocks the step, and so
   * does taking over a minute. `tools` is set where the task may use only those. `isHidden` tells of a
   * real path that no tool may touch, and so no section may show.
   */
  workerContext: (
    task: TaskView,
    workspace: string,
    tools?: readonly string[],
    isHidden?: (path: string) => boolean,
  ) => string | undefined | Promise<string | undefined>;
  /**
   * Adds a section to a strategy's question that `seesProject`. It is cut to `maxBytes`, which is what earlier taps have
   * left of the model's room. A throw blocks the task, and so does taking over a minute.
   */
  plannerContext: (
    task: TaskView,
    workspace: string,
    maxBytes: number,
    isHidden: (path: string) => boolean,
  ) => string | undefined | Promise<string | undefined>;
  /**
   * Runs after the gates, and can only veto: return the reason, or throw. It sees checks too, as the tool `check`. A call
   * that needs approval comes here before the operator is asked, and again before it runs.
   */
  beforeToolCall: (call: CallView) => string | undefined | Promise<string | undefined>;
  /** Runs after each commit. It cannot affect the task, and a throw is only logged. */
  taskChanged: (task: TaskView) => void;
}

/** A hook as plugins see it: they can tap it, and never call or intercept it. */
export interface Hook<Listener> {
  tap(name: string, listener: Listener): void;
}

export type Hooks = {
  readonly [Kind in keyof Provided]: Hook<(register: (item: Provided[Kind]) => void) => void>;
} & { readonly [Name in keyof RuntimeHooks]: Hook<RuntimeHooks[Name]> };

export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Rejects when the signal fires. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export interface Host {
  readonly coreVersion: string;
  /** The absolute path of Docket's home. */
  readonly home: string;
  /** The roles that have a model. `model` is `provider/model` or `agent/NAME`. `maxInputBytes` falls once a server shows a smaller window. */
  readonly roles: {
    readonly [Name in Role]?: { readonly model: string; readonly maxInputBytes: number; readonly guided?: boolean };
  };
  /** Tap during `setup`; later taps are refused. */
  readonly hooks: Hooks;
  readonly log: Logger;
  readonly http: HttpClient;
  readonly clock: Clock;
  /** For schemas that are made in `setup`, such as a provider type's `options`. */
  readonly fields: ConfigFields;
  /**
   * Starts a program, unconfined, with exactly that environment. Its whole process group ends when it does, and when
   * the host does, even by `kill -9`. A program that is not there exits with code 127.
   */
  spawn(argv: readonly string[], cwd: string, env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams;
  /** Adds to the secrets that the host masks and keeps from commands. Call it during `setup`, or as soon as the value is known. */
  keepSecret(name: string, value: string): void;
  /** Whether its name is that of an env file, such as `.env.local` or `.dev.vars`. */
  isEnvFile(path: string): boolean;
  error(code: ErrorCode, message: string, details?: ErrorDetails): CodedError;
}

/** Schemas for values that every config section writes the same way. */
export interface ConfigFields {
  /** `500ms`, `120s`, `5m` or `8h`, read as milliseconds. */
  readonly duration: ZodType<number, string>;
  /** An http or https address with no user or password in it. */
  readonly url: ZodType<string, string>;
  /** Text that is not empty, trimmed, with line ends as `\n`. */
  text(maxLength: number): ZodType<string, string>;
  /** One of a few words, in any letter case. */
  word<const Words extends readonly string[]>(words: Words): ZodType<Words[number]>;
  /** A key as people paste it, without the space around it or a leading `Bearer`. It may be empty. */
  readonly apiKey: ZodType<string, string>;
  /** HTTP headers by name. */
  readonly headers: ZodType<Record<string, string>, Record<string, string>>;
}

/** The default export of a plugin package. It imports only types from core. */
export interface Plugin<Config = unknown> {
  readonly name: string;
  /** Validates `plugins.NAME` in the config, where NAME is its package's, without the scope. An absent section is read as `{}`. */
  readonly config?: ZodType<Config> | ((fields: ConfigFields) => ZodType<Config>);
  setup(host: Host, config: Config): void | Promise<void>;
}
