import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3ToolResultOutput,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Image, Message, ToolCall } from "@docket-agent/core";
import { isObject, jsonIn } from "../../json.js";
import { CallIds } from "../call-ids.js";
import { withImagesAfterResults } from "../images.js";
import type { Binding } from "./binding.js";

/**
 * A part of a reply, without what the host saves anyway. It is saved in the ledger, so fields may be added but never
 * changed.
 */
export type EchoPart = { metadata?: SharedV3ProviderOptions | undefined } & (
  | { type: "reasoning"; text: string }
  | { type: "text"; length: number }
  | { type: "call"; id: string }
);

/** The order of a turn's parts, with their signatures. `source` names the package and model that can verify them. */
export type Echo = { source: string; parts: EchoPart[] };

type AssistantContent = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

export function promptMessages(
  messages: readonly Message[],
  source: string,
  binding: Binding,
): LanguageModelV3Message[] {
  const prompt: LanguageModelV3Message[] = [];
  const ids = new CallIds();
  for (const message of binding.resultsHoldImages ? messages : withImagesAfterResults(messages)) {
    // Half of a surrogate pair, which a cut can leave, is a 400.
    const text = message.text.toWellFormed();
    if (message.role === "user") {
      const images = (message.images ?? []).map((image) => filePart(image, binding));
      prompt.push({ role: "user", content: [{ type: "text", text }, ...images] });
    } else if (message.role === "tool") {
      const result = {
        type: "tool-result",
        toolCallId: ids.forResult(safeId(message.callId)),
        toolName: message.name,
        output: outputOf(text, message),
      } as const;
      const last = prompt.at(-1);
      if (last?.role === "tool") last.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    } else {
      const echo = message.echo as Echo | null | undefined;
      const content = assistantContent(
        text,
        message.calls,
        ids,
        echo?.source === source && !message.detached ? echo.parts : undefined,
      );
      if (content.length > 0) prompt.push({ role: "assistant", content });
    }
  }
  return prompt;
}

function filePart({ mediaType, data }: Image, { version }: Binding): LanguageModelV3FilePart {
  // Of all that is sent here, only this has another form in v4.
  return { type: "file", mediaType, data: version === "v4" ? ({ type: "data", data } as never) : data };
}

function outputOf(
  text: string,
  { failed, images }: Extract<Message, { role: "tool" }>,
): LanguageModelV3ToolResultOutput {
  if (!images?.length) return { type: failed ? "error-text" : "text", value: text };
  const parts = images.map((image) => ({ type: "image-data", ...image }) as const);
  // Anthropic refuses an image in a result that is marked as an error, so the text says so instead.
  return { type: "content", value: [{ type: "text", text: failed ? `[The call failed.]\n${text}` : text }, ...parts] };
}

function assistantContent(
  text: string,
  calls: readonly ToolCall[],
  ids: CallIds,
  echoed?: readonly EchoPart[],
): AssistantContent {
  const parts = echoed ?? [{ type: "text", length: 0 }, ...calls.map(({ id }): EchoPart => ({ type: "call", id }))];
  const lastText = parts.findLast((part) => part.type === "text");
  let offset = 0;
  return parts.flatMap((part): AssistantContent => {
    const providerOptions = part.metadata;
    if (part.type === "reasoning") return [{ type: "reasoning", text: part.text, providerOptions }];
    if (part.type === "text") {
      // The last part takes the rest, so no text is lost if the host has masked some of it.
      const piece = text.slice(offset, part === lastText ? undefined : offset + part.length);
      offset += part.length;
      return piece.trim() ? [{ type: "text", text: piece, providerOptions }] : [];
    }
    const call = calls.find(({ id }) => id === part.id);
    if (!call) return [];
    return [
      {
        type: "tool-call",
        toolCallId: ids.forCall(safeId(call.id)),
        toolName: call.name,
        input: inputOf(call),
        providerOptions,
      },
    ];
  });
}

/** The turn may come from another provider, whose ids Anthropic would refuse. */
const safeId = (id: string) => id.replace(/[^\w-]/g, "_");

function inputOf(call: ToolCall): object {
  const input = jsonIn(call.arguments);
  return isObject(input) ? input : {};
}
