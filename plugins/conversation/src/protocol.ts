import type { TaskInput, TaskSummary } from "@docket-agent/core";
import * as z from "zod";

/** What `docket chat` and the service say to each other. Every call is safe to make twice. */

export const limits = {
  messageLength: 20_000,
  modelCallsPerMessage: 10,
  tasksPerMessage: 5,
  openTasks: 50,
  listedSessions: 50,
} as const;

export const conversationName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_-]{0,39}$/, "A conversation's name has up to 40 letters, digits, - and _.");

/**
 * Everything about a delegated task except its text. It comes from the operator's flags, and core checks it at
 * submission.
 */
export type Grants = Omit<TaskInput, "task" | "outcomes" | "key" | "steps">;
export const grants = z.looseObject({
  workspace: z.string(),
  secrets: z.array(z.string()).optional(),
}) as z.ZodType<Grants>;

const about = z.object({ conversation: conversationName });
const position = z.int().nonnegative();
export const tooLong = `A message holds up to ${limits.messageLength} characters. Put long text in a file, and name the file.`;

export const inputs = {
  join: about,
  check: about.extend({ grants }),
  say: about.extend({ id: z.uuid(), text: z.string().trim().min(1).max(limits.messageLength, tooLong), grants }),
  interrupt: about.extend({ id: z.uuid() }),
  /** `attend` names the tasks that this host must run meanwhile. */
  news: about.extend({
    after: position,
    attend: z.union([z.literal("all"), z.array(z.string())]),
    waitMs: position.max(60_000),
  }),
  shown: about.extend({ upTo: position }),
  tasks: about,
  sessions: about,
  newSession: about,
  resume: about.extend({ session: z.string().trim().toLowerCase().max(100) }),
};

/** What became of a task, as the host recorded it. `text` is untrusted. */
export type Notice = { readonly task: string; readonly title: string } & (
  | { readonly type: "delegated" | "cancelled" | "lost" }
  | { readonly type: "approval"; readonly approval: string }
  | { readonly type: "delayed"; readonly text: string }
  | { readonly type: "blocked"; readonly code: string; readonly text: string; readonly next: string }
  | {
      readonly type: "completed";
      readonly text: string;
      readonly filesChanged: readonly string[];
      readonly receipt?: string | undefined;
    }
);

export interface SessionInfo {
  readonly id: string;
  /** The start of its first message. */
  readonly title: string;
  readonly updatedAt: number;
}

export interface SessionView extends SessionInfo {
  /** Its last message, and the answer if it got one. */
  readonly last: { readonly said: string; readonly answer: string | null } | null;
}

export interface Outputs {
  /** `fault` says why the conversation's current session cannot be used. */
  join: { shown: number } & ({ session: SessionView } | { fault: string });
  /** Why the host could take no task with those grants, if it could not. */
  check: string | null;
  /** `refusals` are the host's reasons for the delegations that it did not take. `told` are the tasks that got the message. */
  say: { answer: string; refusals: string[]; told: string[] };
  interrupt: null;
  news: { notices: Notice[]; upTo: number; tasks: TaskSummary[] };
  shown: null;
  tasks: TaskSummary[];
  sessions: { current: string; sessions: SessionInfo[] };
  newSession: SessionView;
  resume: SessionView;
}

export type CallName = keyof typeof inputs;
export type Input<Name extends CallName> = z.output<(typeof inputs)[Name]>;
export type Calls = { [Name in CallName]: (input: Input<Name>) => Promise<Outputs[Name]> };
