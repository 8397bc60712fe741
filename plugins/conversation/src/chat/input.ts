import { firstWord, isRefusal, runOrder } from "../orders/orders.js";
import { codeOf, messageOf } from "../thrown.js";
import type { Chat } from "./chat.js";

const help = `\
/approve [ID]        show an action that waits, and approve it once
/deny [ID] [NOTE]    refuse it; the worker is told the note
/dispatch status     list this conversation's unfinished tasks
/retry TASK          go on from where a task blocked
/continue TASK TEXT  steer, answer or follow up, whatever the task's state
/clarify TASK TEXT   add to a task's request
/cancel TASK         stop a task for good
/new                 start a session with an empty history
/sessions            list this conversation's sessions
/resume SESSION      go back to one of them
/quit                leave, as Ctrl-D does; nothing is lost
Anything else goes to the assistant. Ctrl-C stops its answer.`;

/**
 * Acts on one input. Several pasted lines are a message whatever they hold, and so is a line that starts with a path.
 */
export async function handle(chat: Chat, input: string): Promise<"done" | "failed" | "quit"> {
  const line = input.trim();
  if (line === "") return "done";
  const [word, rest] = firstWord(line);
  const name = /^\/[a-z]*$/.test(word) && !line.includes("\n") ? word.slice(1) : undefined;
  if (name === "quit" || name === "exit") return "quit";
  try {
    if (name === undefined) await chat.say(line);
    else if (name === "help") chat.screen.show({ type: "help", text: help }, help);
    else await runOrder(chat, name, rest);
    return "done";
  } catch (thrown) {
    const code = codeOf(thrown);
    if (!isRefusal(thrown) && code !== "host_gone") throw thrown;
    chat.screen.show({ type: "error", code, message: messageOf(thrown) }, messageOf(thrown));
    return "failed";
  }
}
