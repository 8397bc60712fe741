import type { Json } from "@docket-agent/core";

export type JsonObject = { [key: string]: Json | undefined };

/** What a server wants back with an assistant turn. It is saved in the ledger, so its shape only ever grows. */
export type Echo = {
  /** See `echoSource`. Any other server or model would refuse these fields and signatures. */
  source: string;
  /** Fields of the message, under the names that the server gave them. */
  fields?: JsonObject | undefined;
  /** Reasoning that came ahead of the answer inside the content, with its tags. */
  inline?: string | undefined;
  /** Each call's `extra_content`, by the call's id. */
  calls?: JsonObject | undefined;
};

export const echoSource = (hostname: string, model: string) => `openai ${hostname} ${model}`;

export function ownEcho(echo: Json | undefined, source: string): Echo | undefined {
  return (echo as Echo | null | undefined)?.source === source ? (echo as Echo) : undefined;
}
