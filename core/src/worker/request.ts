import { hash } from "node:crypto";
import type { Message, ToolSpec } from "../contract/model.js";
import { jsonBytes } from "../task/evidence.js";
import type { Step, Task } from "../task/state.js";
import { openingHint } from "./guide.js";
import type { Model } from "./model.js";
import { openingBrief, systemText } from "./prompt.js";
import { type ExpectedTokens, leastTokens } from "./window.js";

/** A step's next request, with a digest of all that comes before its conversation, and bounds on its tokens. */
export function nextRequest(task: Task, step: Step, { name, guided }: Model, tools: readonly ToolSpec[]) {
  const system = systemText(step);
  const brief = openingBrief(task, step) + (guided ? `\n\n${openingHint(task, step)}` : "");
  const basis = hash("sha256", `${name}\0${system}\0${brief}\0${JSON.stringify(tools)}`, "base64url").slice(0, 8);
  // A waiver, a change in the tools or an upgrade of Docket voids the signatures that were made before it.
  const turns = step.messages.map((turn) =>
    turn.role === "assistant" && turn.echo !== undefined && turn.basis !== basis ? { ...turn, detached: true } : turn,
  );
  const messages: Message[] = [{ role: "user", text: brief }, ...turns];
  return { request: { system, messages, tools }, basis, expected: expectedTokens(step, basis) };
}

/** The server's count of the last request, plus what has been added since. */
function expectedTokens({ messages, room: { counted } }: Step, basis: string): ExpectedTokens | undefined {
  if (counted?.basis !== basis) return undefined;
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const added = messages.slice(lastReply);
  const least = () => {
    // Chat templates may leave out reasoning that the last request still held.
    const reasoning = messages.slice(0, lastReply).flatMap((turn) => (turn.role === "assistant" && turn.echo) || []);
    return counted.tokens + leastTokens(added) - Math.floor(jsonBytes(reasoning) / 2);
  };
  return { most: counted.tokens + jsonBytes(added) / 1.5, least };
}
