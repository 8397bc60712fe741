import type { Host, ModelReply, Role, ServiceContext } from "@docket-agent/core";
import { type Input, limits, type Outputs } from "../protocol.js";
import { messageOf } from "../thrown.js";
import { noticesIn } from "./conversation-state.js";
import type { Conversations } from "./conversations.js";
import { history, messagesOf } from "./history.js";
import { system } from "./prompt.js";
import { isRead, read, readerFor } from "./reading.js";
import { answerOf, endOf, type Session, type Sessions, type Turn } from "./sessions.js";
import { runCall, tools } from "./tools.js";
import type { Watch } from "./watch.js";

export interface Dependencies {
  readonly host: Host;
  readonly role: Role;
  readonly context: ServiceContext;
  readonly conversations: Conversations;
  readonly sessions: Sessions;
  readonly watch: Watch;
}

export type Message = Input<"say"> & { readonly sender?: string };

const maxNewsItems = 10;
const newsLookBackEvents = 100;
const maxCallsPerReply = 10;
/** For reads that a stopped host left open, which nobody is there to interrupt. */
const leftOpenMs = 30_000;

/** Answers one message. The assistant speaks only when the operator has, so no task's result can start a turn. */
export async function answer(deps: Dependencies, input: Message, signal: AbortSignal): Promise<Outputs["say"]> {
  const { host, role, sessions } = deps;
  const session = await sessions.current(input.conversation);
  const before = await finishOpenCalls(deps, session);
  const last = before.at(-1);
  const end = last ? endOf(last) : session.turnAt;
  if (!before.some(({ said }) => said.id === input.id)) await saveMessage(deps, session, input, end);

  const turns = await sessions.turns(session);
  const index = turns.findIndex(({ said }) => said.id === input.id);
  const turn = turns[index];
  if (!turn) throw host.error("order_refused", `Session ${session.id} was emptied meanwhile. Say it again.`);
  const earlier = history(turns.slice(0, index), host.roles[role]?.maxInputBytes ?? Infinity);
  const replies = () => turn.steps.filter(({ type }) => type === "replied").length;
  const offered = [...tools, ...(readerFor(deps.context, turn.said.grants)?.tools ?? [])];
  while (index === turns.length - 1 && answerOf(turn) === undefined && replies() < limits.modelCallsPerMessage) {
    const request = { system: system(turn.said), messages: [...earlier, ...messagesOf(turn)], tools: offered };
    const reply = await deps.context.complete(role, request, signal).catch((thrown) => {
      const why = signal.aborted ? "It was interrupted." : messageOf(thrown);
      throw host.error("order_refused", `The assistant (the ${role} role) gave no answer. ${why}`);
    });
    await record(deps, session, turn, { type: "replied", message: messageFor(reply, deps.context.mask) });
    await runCalls(deps, session, turn, signal);
  }
  return {
    answer: answerOf(turn) ?? "(Stopped without an answer.)",
    refusals: [...new Set(turn.steps.flatMap((step) => (step.type === "returned" && step.refusal) || []))],
    told: [...new Set(turn.steps.flatMap((step) => (step.type === "returned" && step.told) || []))],
  };
}

/**
 * Makes the calls that a stopped host saved and left open, and gives the session's latest turns. It comes before
 * anything else is done in a session.
 */
export async function finishOpenCalls(deps: Dependencies, session: Session): Promise<Turn[]> {
  const turns = await deps.sessions.turns(session);
  const last = turns.at(-1);
  if (last) await runCalls(deps, session, last, AbortSignal.timeout(leftOpenMs));
  return turns;
}

async function saveMessage(deps: Dependencies, session: Session, input: Message, position: number): Promise<void> {
  const { host, context, conversations, sessions, watch } = deps;
  const { conversation, id, grants, sender } = input;
  await watch.scan(conversation, []);
  const revision = (await conversations.read(conversation))?.revision ?? 0;
  const since = await conversations.read(conversation, Math.max(session.heard, revision - newsLookBackEvents));
  const notices = noticesIn(since?.events ?? [])
    .filter(({ type }) => type !== "delegated")
    .slice(-maxNewsItems);
  const text = context.mask(input.text, grants.secrets ?? []);
  if (context.mask(JSON.stringify(grants)) !== JSON.stringify(grants)) {
    throw host.error("input_invalid", "A flag of docket chat holds a secret's value. Name the variable with --secret.");
  }
  await sessions.add(
    session,
    {
      type: "said",
      id,
      text,
      sender,
      at: host.clock.now(),
      grants,
      notices,
      heard: since?.revision ?? 0,
    },
    position,
  );
}

const endings = { stop: "", length: "(Cut off by the output limit.)", refused: "(The model refused to answer.)" };

function messageFor({ text, calls, finish, echo }: ModelReply, mask: ServiceContext["mask"]) {
  const said = `${mask(text).trim()}\n${endings[finish]}`.trim();
  return {
    role: "assistant",
    text: said || (calls.length > 0 ? "" : "(No answer.)"),
    calls: calls.slice(0, maxCallsPerReply).map((call) => ({ ...call, arguments: mask(call.arguments) })),
    echo,
  } as const;
}

/**
 * A reply is saved before its calls are made, and a call's key comes from its position, so a crash neither loses nor
 * repeats a task.
 */
async function runCalls(deps: Dependencies, session: Session, turn: Turn, signal: AbortSignal): Promise<void> {
  const { host, role, context } = deps;
  const { steps, said } = turn;
  const replyAt = steps.findLastIndex(({ type }) => type === "replied");
  const reply = steps[replyAt];
  if (reply?.type !== "replied") return;
  for (const call of reply.message.calls.slice(steps.length - replyAt - 1)) {
    const tasks = steps.filter(
      ({ message }) => message.role === "tool" && message.name === "delegate" && !message.failed,
    );
    const scope = {
      conversation: session.conversation,
      said,
      key: `session/${session.id}/${said.id}/${steps.length}`,
      delegated: tasks.length,
      operator: context.operator,
      watch: deps.watch,
    };
    const { text, failed, told } = isRead(call.name)
      ? await read(call, readerFor(context, said.grants), turn, host.roles[role]?.maxInputBytes ?? Infinity, signal)
      : await runCall(call, scope);
    const message = { role: "tool", callId: call.id, name: call.name, text, failed } as const;
    const refusal = failed && call.name === "delegate" && { refusal: text };
    await record(deps, session, turn, { type: "returned", message, ...refusal, ...(told && { told }) });
  }
}

async function record(
  { sessions }: Dependencies,
  session: Session,
  turn: Turn,
  step: Turn["steps"][number],
): Promise<void> {
  await sessions.add(session, step, endOf(turn));
  turn.steps.push(step);
}
