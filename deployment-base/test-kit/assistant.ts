import { call, done, lastMessage } from "./script.js";

/** A chat assistant that delegates what follows "do: ", repeats what follows "say: ", and otherwise answers in a word. */
export function assistant(request) {
  if (request.messages.at(-1).role === "tool") return "On it.";
  const [, verb, text] = /(?:^|\n)(do|say): (.*)$/s.exec(lastMessage(request)) ?? [];
  return verb === "do" ? call("delegate", { task: text }) : (text ?? "Noted.");
}

/** Asks to run one command outside the sandbox, and then reports. */
export const needsConsent = ({ turn }) =>
  turn === 0 ? call("shell", { command: "echo ran >> effects", outsideSandbox: true }) : done("It is over.");
