import type { Approval, Operator } from "@docket-agent/core";
import { describeApproval } from "@docket-agent/kit/approval";
import { findTask } from "@docket-agent/kit/service";
import type { CallName, Input, Outputs } from "../protocol.js";
import { originOf } from "../service/conversation-state.js";
import { codeOf } from "../thrown.js";
import { describeSession, describeSessions, describeTasks, type Typing } from "./render.js";

/** A conversation's commands. Only what a person typed ever reaches this file. */

/** One thing that the chat shows. `--json` prints these. */
export interface Entry {
  readonly type: string;
  readonly [detail: string]: unknown;
}

/** Where the chat is shown: a terminal, a pipe or a room. */
export interface Screen {
  show(entry: Entry, text: string): void;
  /** Absent where nobody can be asked. */
  confirm?(question: string): Promise<boolean>;
  /** Resolves once no question is waiting. Nothing may be printed between an action and the question about it. */
  questionAnswered?(): Promise<void>;
}

/** The person who gives a command. */
export interface Asker {
  readonly conversation: string;
  readonly operator: Operator;
  readonly context: Typing;
  readonly screen: Screen;
  /** Set for a person who may not approve, so that their words allow nothing. */
  readonly origin?: string | undefined;
  /** Gets each task that a command acts on. */
  readonly touched?: Set<string>;
  call<Name extends CallName>(name: Name, more: Omit<Input<Name>, "conversation">): Promise<Outputs[Name]>;
  /** Stands in for showing the action again, where it was shown before. Throws if it may not be approved. */
  assertWasShown?(approval: Approval): void;
}

/** The approval request, if it still waits for an answer. */
export const pendingApproval = async (operator: Operator, task: string, id: string): Promise<Approval | undefined> =>
  (await findTask(operator, task))?.approvals.find((approval) => approval.id === id);

export const usageError = (message: string) => Object.assign(new Error(message), { code: "usage" });

export function firstWord(text: string): [word: string, rest: string] {
  const [, word = "", rest = ""] = /^(\S*)\s*(.*)$/s.exec(text) ?? [];
  return [word.toLowerCase(), rest];
}

/** An approval is named by its task's id, or the start of that, and its number. */
function isMeant(given: string, id: string): boolean {
  const [, prefix, number] = /^([a-z0-9]+)(-\d+)$/.exec(given) ?? [];
  return prefix !== undefined && number !== undefined && id.startsWith(prefix) && id.endsWith(number);
}

/** An id may be left out only where a person is then asked, and only one request can be meant. */
async function approvalFor(chat: Asker, id: string): Promise<{ task: string; approval: Approval }> {
  const waiting = (await chat.call("tasks", {})).flatMap((task) =>
    task.approvals.map((approval) => ({ task: task.id, id: approval.id })),
  );
  const ids = waiting.map((each) => each.id).join(", ");
  if (waiting.length === 0) throw usageError("Nothing in this conversation waits for approval.");
  if (!id && (waiting.length > 1 || !chat.screen.confirm)) throw usageError(`Name the approval: ${ids}`);
  const fitting = waiting.filter((each) => !id || isMeant(id, each.id));
  if (fitting.length > 1) throw usageError(`Give more of the id: ${ids}`);
  const [meant] = fitting;
  const approval = meant && (await pendingApproval(chat.operator, meant.task, meant.id));
  if (!approval) throw usageError(`That approval does not wait in this conversation. These do: ${ids}`);
  return { task: meant.task, approval };
}

async function ownTask({ operator, conversation }: Asker, id: string): Promise<{ id: string }> {
  const task = id ? await operator.wait({ id, waitMs: 0 }) : undefined;
  if (task?.origin === originOf(conversation)) return { id: task.id };
  throw usageError("Name a task of this conversation. See /dispatch status.");
}

function reportOrder(chat: Asker, task: string, type: string, text: string): void {
  chat.touched?.add(task);
  chat.screen.show({ type, task }, text);
}

async function status(chat: Asker, rest: string): Promise<void> {
  if (!/^(status)?$/i.test(rest)) throw usageError("Type /dispatch status. To delegate work, ask the assistant.");
  const tasks = await chat.call("tasks", {});
  chat.screen.show({ type: "status", tasks }, describeTasks(tasks, chat.context));
}

const orders: Record<string, (chat: Asker, rest: string) => Promise<void>> = {
  /** An approval's id is bound to the hash of one call, so what is approved is what was just shown. */
  async approve(chat, rest) {
    const { task, approval } = await approvalFor(chat, rest.toLowerCase());
    const { screen, operator } = chat;
    if (chat.assertWasShown) chat.assertWasShown(approval);
    else screen.show({ type: "action", task, approval }, describeApproval(approval));
    if (screen.confirm && !(await screen.confirm(`Approve ${approval.id}, this once? [y/N] `))) {
      return screen.show({ type: "undecided", task }, "Not approved. It still waits.");
    }
    await operator.approve({ id: approval.id });
    reportOrder(chat, task, "approved", `Approved ${approval.id}.`);
  },
  async deny(chat, rest) {
    const [word, after] = firstWord(rest);
    // A note may start with a word such as "utf-8", so a short id counts as one only if an approval has it.
    const waiting = (await chat.call("tasks", {})).flatMap(({ approvals }) => approvals);
    const isId = /^[a-z0-9]{12}-\d+$/.test(word) || waiting.some(({ id }) => isMeant(word, id));
    const [id, note] = isId ? [word, after] : ["", rest];
    const { task, approval } = await approvalFor(chat, id);
    await chat.operator.deny({ id: approval.id, note: note || undefined });
    reportOrder(chat, task, "denied", `Denied ${approval.id}.`);
  },
  dispatch: status,
  status,
  async retry(chat, rest) {
    const { id } = await chat.operator.retry(await ownTask(chat, rest.toLowerCase()));
    reportOrder(chat, id, "retried", `Task ${id} goes on.`);
  },
  async clarify(chat, rest) {
    const [word, text] = firstWord(rest);
    if (!text) throw usageError("Type /clarify, the task's id, and what to add.");
    const { id } = await chat.operator.clarify({ ...(await ownTask(chat, word)), text, origin: chat.origin });
    reportOrder(chat, id, "clarified", `Added to task ${id}.`);
  },
  async continue(chat, rest) {
    const [word, text] = firstWord(rest);
    if (!text) throw usageError("Type /continue, the task's id, and what to say.");
    const task = await ownTask(chat, word);
    const { id, status, reason } = await chat.operator.continue({ ...task, text, origin: chat.origin });
    // A queued task with a reason waits out an outage by itself.
    const state =
      reason && status !== "queued" ? `It still needs you (${reason.code}). See /dispatch status.` : "It goes on.";
    reportOrder(chat, id, "continued", `Added to task ${id}. ${state}`);
  },
  async cancel(chat, rest) {
    await chat.operator.cancel(await ownTask(chat, rest.toLowerCase()));
  },
  async new(chat) {
    const session = await chat.call("newSession", {});
    chat.screen.show({ type: "session", session }, describeSession(session));
  },
  async sessions(chat) {
    const listed = await chat.call("sessions", {});
    chat.screen.show({ type: "sessions", ...listed }, describeSessions(listed));
  },
  async resume(chat, rest) {
    if (!rest) throw usageError("Name a session. See /sessions.");
    const session = await chat.call("resume", { session: rest });
    chat.screen.show({ type: "session", session }, describeSession(session));
  },
};

export const isOrder = (name: string): boolean => Object.hasOwn(orders, name);

export async function runOrder(chat: Asker, name: string, rest: string): Promise<void> {
  if (!isOrder(name))
    throw usageError(`There is no command ${chat.context.mark ?? "/"}${name}, and nothing was sent. See /help.`);
  await orders[name]?.(chat, rest);
}

/** The person is told of these, and the conversation goes on. */
export const isRefusal = (thrown: unknown): boolean =>
  ["usage", "input_invalid", "order_refused", "task_not_found"].includes(codeOf(thrown) ?? "");
