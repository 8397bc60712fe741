import type { ZodType } from "zod";
import type { JsonSchema } from "./model.js";

/** What a call would touch. The gates decide on this and on the task's authority, and on nothing else. */
export type Access =
  | { readonly type: "read"; readonly path: string }
  | { readonly type: "write"; readonly path: string }
  | { readonly type: "command"; readonly command: string; readonly outsideSandbox?: boolean | undefined }
  /** Acts on something beyond the host's sight, such as a server. It needs an approval, or a grant in the config. */
  | { readonly type: "external" }
  /** Changes nothing, and reads only what every task may see. */
  | { readonly type: "none" };

/** How far a call's effects can go. This decides what follows when the call is interrupted. */
export type Reach = "nothing" | "workspace" | "outside";

export interface CommandResult {
  /** How it ended, in words: "exit code 1", "killed by SIGSEGV", "timed out after 120 s". */
  readonly ending: string;
  /** Exit code 0, in time. */
  readonly succeeded: boolean;
  /** Both streams as they arrived. Past a million characters it keeps its head and tail. */
  readonly output: string;
}

/** Runs a command with `sh` in the workspace, as the gates ruled, and ends its whole process group. */
export type RunCommand = (command: string, timeoutMs: number) => Promise<CommandResult>;

export interface ToolContext {
  readonly taskId: string;
  /** The real path of the workspace. */
  readonly workspace: string;
  /**
   * The real path of what `access` named, every symlink resolved, known to lie in the workspace. It may not exist.
   * Where it named no path, the workspace.
   */
  readonly target: string;
  /** Refuses any command but the one that `access` named. */
  readonly run: RunCommand;
  readonly signal: AbortSignal;
  /** How many characters of the result the worker has room for. A tool that gives pages can keep them within it. */
  readonly maxShown?: number | undefined;
  /** The worker is a small model, which seldom mends a call that is nearly right. Take one that has a single reading. */
  readonly guided?: boolean | undefined;
}

export interface ToolResult {
  /** Up to a million characters are saved. The model sees the ends of a long one, and can page through it. */
  readonly text: string;
  readonly failed?: boolean | undefined;
  /** Files that the call made, changed or removed, relative to the workspace. */
  readonly changed?: readonly string[] | undefined;
}

export interface Tool<Input = unknown> {
  readonly name: string;
  readonly description: string;
  /** Validates the arguments, and gives the model their JSON Schema. */
  readonly input: ZodType<Input>;
  /** The JSON Schema to give the model, where it does not come from `input`. */
  readonly parameters?: JsonSchema | undefined;
  /** Pure. After a crash only a call that changes nothing is run again. */
  access(input: Input): Access;
  /** A throw becomes a failed result that the model sees. Throw `effect_in_doubt` when the outcome is not known. */
  run(input: Input, context: ToolContext): ToolResult | Promise<ToolResult>;
}

/**
 * Tools whose names are known only at run time, such as a server's. A source is used only when its plugin has a
 * section in the config.
 */
export interface ToolSource {
  readonly id: string;
  /** Asked each time that a worker takes a task up, so it must remember. A name that is taken is left out. */
  list(): Promise<readonly Tool[]>;
  /** Called when the host closes. */
  close(): Promise<void>;
}
