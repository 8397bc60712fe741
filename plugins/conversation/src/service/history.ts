import type { Message } from "@docket-agent/core";
import { renderMessage } from "./prompt.js";
import { isReadResult } from "./reading.js";
import type { Turn } from "./sessions.js";

const maxHistoryBytes = 64_000;

export const messagesOf = ({ said, steps }: Turn): Message[] => [
  { role: "user", text: renderMessage(said) },
  ...steps.map(({ message }) => message),
];

/** What was read may be out of date by the next message, and would crowd out what was said. */
const withoutRead = (message: Message): Message =>
  isReadResult(message) ? { ...message, text: "(Left out. Read it again if you need it.)" } : message;

/**
 * The newest whole turns that fit, so a call always sits beside its result. Half the input is left for the new turn.
 */
export function history(earlier: readonly Turn[], maxInputBytes: number): Message[] {
  let room = Math.min(maxHistoryBytes, maxInputBytes / 2);
  const kept: Message[] = [];
  let hasEveryTurn = true;
  for (const turn of earlier.toReversed()) {
    const messages = messagesOf(turn).map(withoutRead);
    room -= Buffer.byteLength(JSON.stringify(messages));
    if (room < 0) break;
    kept.unshift(...messages);
    hasEveryTurn = turn.at === 1;
  }
  const isAsItWasSent = hasEveryTurn && !kept.some(isReadResult);
  return isAsItWasSent ? kept : kept.map((each) => (each.role === "assistant" ? { ...each, detached: true } : each));
}
