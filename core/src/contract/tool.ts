import type { ZodType } from "zod";

/** What a call would touch. The gates decide on this and on the task's authority, and on nothing else. */
export type Access =
  | { readonly type: "read"; readonly path: string }
  | { readonly type: "write"; readonly path: string }
  | { readonly type: "command"; readonly command: string };

export interface CommandResult {
  /** How it ended, in words: "exit code 1", "killed by SIGSEGV", "timed out after 120 s". */
  readonly ending: string;
  /** Exit code 0, in time. */
  readonly succeeded: boolean;
  /** Both streams as they arrived. Long output keeps its head and tail, with the cut marked. */
  readonly output: string;
}

/** Runs a command with `sh` in the workspace, without the host's secrets, and ends its whole process group. */
export type RunCommand = (command: string, timeoutMs: number) => Promise<CommandResult>;

export interface ToolContext {
  /** The real path of the workspace. */
  readonly workspace: string;
  /**
   * The real path of what `access` named, every symlink resolved, known to lie in the workspace. It may not exist.
   * For a command it is the workspace.
   */
  readonly target: string;
  /** Refuses a command that the task's authority does not grant. */
  readonly run: RunCommand;
  readonly signal: AbortSignal;
}

export interface ToolResult {
  /** What the model sees. Past 64 kB the host keeps its head and tail. */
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
  /** Pure. After a crash a read is run again; a write or a command never is. */
  access(input: Input): Access;
  /** A throw becomes a failed result that the model sees. */
  run(input: Input, context: ToolContext): ToolResult | Promise<ToolResult>;
}
