import type { Approval } from "@docket-agent/core";
import { oneLine } from "@docket-agent/kit/layout";
import { type Asker, firstWord, isOrder, isRefusal, runOrder, usageError } from "../orders/orders.js";
import { describeAnswer, describeRefusal, describeTold } from "../orders/render.js";
import type { Calls } from "../protocol.js";
import { answer, type Dependencies } from "../service/assistant.js";
import { type ConversationEvent, originOf, type Received } from "../service/conversation-state.js";
import { messageOf } from "../thrown.js";
import { inRoom, isTooLongToPost } from "./posts.js";

const help = `\
!approve ID          approve an action that was shown here, once
!deny ID [NOTE]      refuse it; the worker is told the note
!status              list this conversation's unfinished tasks
!retry TASK          go on from where a task blocked
!continue TASK TEXT  steer, answer or follow up, whatever the task's state
!cancel TASK         stop a task for good
!new                 start with an empty history
Anything else that is said to Docket goes to the assistant.`;

/** How long a message that fails is tried again. All that come after it wait meanwhile, `!cancel` included. */
const retryForMs = 300_000;

export const cutOff = "was cut off, and may or may not have taken effect. See !status, and send it again if need be.";

/** Chat clients keep the slash for themselves, so a command starts with either mark. */
export function commandIn(text: string): { name: string; rest: string } | undefined {
  const [word, rest] = firstWord(text);
  return /^[!/][a-z]+$/.test(word) ? { name: word.slice(1), rest } : undefined;
}

export const isCommand = (name: string): boolean => name === "help" || isOrder(name);

/** For Docket's own messages, which name commands as the terminal has them. */
const withRoomCommands = (text: string) =>
  text
    .replaceAll("/dispatch status", "/status")
    .replace(/(?<= )\/([a-z]+)(?![\w/])/g, (all, name) => (isCommand(name) ? `!${name}` : all));

export interface Turn {
  readonly conversation: string;
  readonly key: string;
  readonly message: Received & Pick<ConversationEvent, "at">;
  /** A host began on it before. */
  readonly isRepeat: boolean;
  /** The approval was posted whole before this message came. */
  wasOffered(approval: string): boolean;
}

async function obey({ context }: Dependencies, calls: Calls, turn: Turn, name: string, rest: string): Promise<string> {
  const { conversation, message, isRepeat, wasOffered } = turn;
  if (name === "help") return help;
  if (["approve", "deny"].includes(name) && !message.mayApprove) {
    return `${message.sender} is not an approver here, so nothing was decided.`;
  }
  // An order carries no key, so one that is given again could act twice.
  if (isRepeat) return `The command !${name} from ${message.sender} ${cutOff}`;
  const lines: string[] = [];
  const asker: Asker = {
    conversation,
    operator: context.operator,
    context: inRoom,
    origin: message.mayApprove ? undefined : originOf(conversation),
    screen: { show: ({ type }, text) => void lines.push(type === "continued" ? withRoomCommands(text) : text) },
    call: (call, more) => calls[call]({ ...more, conversation } as never),
    assertWasShown(approval: Approval) {
      if (isTooLongToPost(approval))
        throw usageError(`It is too long to show here. Use: docket approve ${approval.id}`);
      if (!wasOffered(approval.id))
        throw usageError(`${approval.id} had not been shown here yet. Read it, and answer again.`);
    },
  };
  await runOrder(asker, name, rest);
  return lines.join("\n");
}

/** Acts on a listed person's message, and gives the text to post, which may be empty. */
export async function replyTo(deps: Dependencies, calls: Calls, turn: Turn, signal: AbortSignal): Promise<string> {
  const { conversation, key, message, isRepeat } = turn;
  const { text, grants, sender, refusal, at = 0 } = message;
  if (refusal) return refusal;
  const command = text === "" ? { name: "help", rest: "" } : commandIn(text);
  try {
    if (command) return await obey(deps, calls, turn, command.name, command.rest);
    const said = await answer(deps, { conversation, id: key, text, grants, sender }, signal);
    const refusals = said.refusals.map((each) => withRoomCommands(describeRefusal(each)));
    return [...refusals, ...said.told.map(describeTold), describeAnswer(said.answer)].join("\n");
  } catch (thrown) {
    if (signal.aborted) throw thrown;
    const why = withRoomCommands(oneLine(messageOf(thrown), 1000));
    if (isRefusal(thrown) && !(thrown as { transient?: boolean }).transient) return why;
    if (!isRepeat || deps.host.clock.now() - at < retryForMs) throw thrown;
    return `A message from ${sender} could not be answered. It may yet lead to a task, so see !status. ${why}`;
  }
}
