import type { Message, ModelRequest } from "@docket-agent/core";
import { commonNotices } from "@docket-agent/kit/worker/notices";

export const system = `You do one step of a task in this folder, with your own tools. Do only that step. Nobody is there to answer or to follow advice.
An independent judge checks what really changed, and runs the checks itself. Saying so proves nothing, and nor does weakening a test.
You run in a sandbox. It lets you change only this folder, temporary folders and caches, and reach only granted hosts. Secrets in env files are masked. Do not try to get around a refused call.
When the step is done, end with a short report.
If something outside your control stops you, or only the operator can answer a question that you must settle, say what or ask it, and end with the line STEP-STATUS: blocked.`;

export const notices = {
  ...commonNotices,
  returned: (missing: string) => `${commonNotices.incomplete(missing)}\n\nPut that right, then report again.`,
  approved: "The operator has approved the call that you asked about. It has not run yet: make just that call again.",
  refused: (why: string) => `Your call was not allowed, and did not run. Go on without it.\n${why}`,
  goOn: "You were stopped before you had finished. Go on.",
  interrupted: "You were interrupted, and your last call may or may not have run. Look before you go on.",
  startedAgain: "You were interrupted, and the step's changes have been taken back. Start it again.",
  copy: (path: string) => `A throwaway copy of the project, with the work in it, is at ${path}.`,
};

function textOf(message: Message): string {
  if (message.role === "assistant") return `# What you said then\n${message.text}`;
  if (message.role === "user") return message.text;
  return message.failed ? notices.refused(message.text) : notices.approved;
}

export type Request = Pick<ModelRequest, "system" | "messages" | "output">;

/** Those after its last reply. */
export const unheard = (messages: readonly Message[]): readonly Message[] =>
  messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);

/** An agent that remembers the conversation is told only what is new. */
export function promptFor({ system, messages, output }: Request, remembers: boolean, more: readonly string[]): string {
  const hasReplied = messages.some(({ role }) => role === "assistant");
  const told = remembers && hasReplied ? unheard(messages).map(textOf) : [system, ...messages.map(textOf)];
  const form = output ? [`End with a message of nothing but JSON that fits:\n${JSON.stringify(output.schema)}`] : [];
  return [...told, ...more, ...form].join("\n\n");
}
