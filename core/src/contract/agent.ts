import type { Readable, Writable } from "node:stream";
import type { ModelReply, ModelRequest, ToolCall } from "./model.js";
import type { Access, Outcome } from "./tool.js";
import type { Worker } from "./worker.js";

/** An agent's program, and what it gets beside what the task's commands have. */
export interface AgentProgram {
  /** A line for the shell. */
  readonly command: string;
  /** The program that the line ends up starting. It may be read wherever it is installed. */
  readonly program: string;
  readonly network: readonly string[];
  /** The one folder outside the workspace that it may change. It must exist. */
  readonly home: string;
  /** Whether it gets this variable of the host's. Secrets that the task was granted always pass, and no others do. */
  inherits(name: string): boolean;
  readonly env: Readonly<Record<string, string>>;
  /** Whether it is shown a masked copy of this env file, which holds secrets. */
  masks(path: string): boolean;
  /** The operator lets it run where there is no sandbox. */
  readonly mayRunUnconfined: boolean;
}

/** It ends, with all its children, when the turn does, and when the host does. */
export interface AgentProcess {
  readonly input: Writable;
  readonly output: Readable;
  /** Where it sees the project. */
  readonly workspace: string;
  /** How it ended, in words, with the end of its error stream. */
  readonly ended: Promise<string>;
  /** Closes its input, and kills it if it is still there after 10 s. */
  stop(): Promise<void>;
}

/** What an agent says of its work. The host has seen none of it. */
export type AgentNews =
  | { readonly type: "said"; readonly text: string }
  | {
      readonly type: "called";
      readonly tool: string;
      readonly title: string;
      readonly outcome: Outcome;
      readonly output: string;
    }
  /** What this turn has cost so far. */
  | { readonly type: "spent"; readonly costUsd: number };

/** Something that an agent asks leave to do. `tool` is the name that deny rules and vetoes know it by. */
export interface AgentRequest {
  readonly tool: string;
  readonly title: string;
  readonly access: Access;
}

/** With `ask`, end the turn with that call in the reply. Its result says whether the operator approved. */
export type Permit =
  | { readonly answer: "yes" }
  | { readonly answer: "no"; readonly why: string }
  | { readonly answer: "ask"; readonly call: ToolCall };

/** The host's side of one request to an agent. */
export interface AgentTurn {
  readonly signal: AbortSignal;
  /** Turns with one key continue one conversation. It suits a file name, and begins `<task id>-`. A lone question has none. */
  readonly key: string | undefined;
  /** The workspace is a throwaway copy that a question is about. */
  readonly hasCopy: boolean;
  start(program: AgentProgram): Promise<AgentProcess>;
  /** Saves the news. After false, end the turn soon: the budget is spent, or the operator has more to say. */
  tell(news: AgentNews): Promise<boolean>;
  permit(request: AgentRequest): Promise<Permit>;
  /** Takes back what the step has changed so far. False where those changes may be someone else's, or have had effects outside. */
  startAgain(): Promise<boolean>;
}

/** A program that makes its own model calls and tool calls. A role may name one in place of a model. */
export interface Agent {
  /** Works a tier's steps. Each of its requests to the model comes to `complete`. */
  readonly worker: Worker;
  complete(request: Pick<ModelRequest, "system" | "messages" | "output">, turn: AgentTurn): Promise<ModelReply>;
  /** Starts it and asks it nothing. Gives its name and version. */
  greet(turn: AgentTurn): Promise<string>;
}

/** A source is used only when its plugin has a section in the config. */
export interface AgentSource {
  readonly id: string;
  readonly agents: ReadonlyMap<string, Agent>;
  /** Removes what its agents keep of tasks that are about to be pruned or erased, even if it is switched off by now. */
  forget?(tasks: readonly string[]): Promise<void>;
}
