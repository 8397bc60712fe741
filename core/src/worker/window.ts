import type { Message, ModelReply, ModelRequest } from "../contract/model.js";

/** Code and JSON take about three bytes a token. An eighth of the window is left for the reply. */
export const bytesForWindow = (tokens: number): number => Math.floor((tokens - tokens / 8) * 3);

/** No server has a window under 2,048 tokens, so a count well below that is not one. */
const smallestWindow = 1800;
const mostBytesPerToken = 6;

/** A floor that holds for any tokenizer, since none joins two words into one token. */
export function leastTokens(messages: readonly Pick<Message, "text">[]): number {
  const text = messages.map((message) => message.text).join(" ");
  const words = text.match(/[\p{L}\p{N}]{1,32}/gu)?.length ?? 0;
  return Math.min(words, Math.floor(Buffer.byteLength(text) / mostBytesPerToken));
}

export interface Sent {
  readonly request: Pick<ModelRequest, "system" | "messages">;
  readonly bytes: number;
  /** A floor for its tokens that follows from the server's count of the request before it. */
  readonly leastTokens?: (() => number) | undefined;
}

/**
 * True when the server's own count shows that it left part of the request out, as Ollama does without a word.
 * It drops whole messages, oldest first, or cuts the last one to the length of the window.
 */
export function wasDropped({ request, bytes, leastTokens: fromEarlier }: Sent, { usage, window }: ModelReply): boolean {
  if (!usage?.inputTokens) return false;
  const { inputTokens, cachedTokens = 0 } = usage;
  // Some gateways leave what was read from a cache out of the total.
  const counted = cachedTokens > inputTokens ? inputTokens + cachedTokens : inputTokens;
  if (window !== undefined && counted >= window - 1) return true;
  const mayOverflow = window === undefined ? counted >= smallestWindow && bytes > counted * 3 : bytes > window * 2;
  if (!mayOverflow) return false;
  if (counted < (fromEarlier?.() ?? 0)) return true;
  if (bytes <= counted * mostBytesPerToken) return false;
  const texts = [{ text: request.system }, ...request.messages];
  const isUsualWindow = Number.isInteger(Math.log2(counted));
  const textLength = texts.reduce((length, { text }) => length + text.length, 0);
  return counted < leastTokens(texts) || (isUsualWindow && textLength > counted * 5);
}
