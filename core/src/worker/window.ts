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

/** Bounds on a request's tokens, which follow from the server's count of the request before it. */
export interface ExpectedTokens {
  readonly most: number;
  /** Worked out only when it is needed. */
  least(): number;
}

export interface Sent {
  readonly request: Pick<ModelRequest, "system" | "messages">;
  readonly bytes: number;
  readonly expected?: ExpectedTokens | undefined;
}

/**
 * True when the server's own count shows that it left part of the request out, as Ollama does without a word.
 * It drops whole messages, oldest first, or cuts the last one to the length of the window.
 */
export function wasDropped({ request, bytes, expected }: Sent, { usage, window }: ModelReply): boolean {
  if (!usage?.inputTokens) return false;
  const { inputTokens, cachedTokens = 0 } = usage;
  // Some gateways leave what was read from a cache out of the total.
  const counted = cachedTokens > inputTokens ? inputTokens + cachedTokens : inputTokens;
  if (window === undefined && (counted < smallestWindow || bytes <= counted * 3)) return false;
  if (window !== undefined && counted >= window - 1) return true;
  // A window is nearly always a power of two. A count that dips far below any has some other cause.
  const likelyWindow = window ?? 2 ** Math.ceil(Math.log2(counted));
  if (expected && expected.most > likelyWindow && counted < expected.least()) return true;
  if (bytes <= counted * mostBytesPerToken || bytes <= likelyWindow) return false;
  const texts = [{ text: request.system }, ...request.messages];
  const textLength = texts.reduce((length, { text }) => length + text.length, 0);
  return counted < leastTokens(texts) || (counted === likelyWindow && textLength > counted * 5);
}
