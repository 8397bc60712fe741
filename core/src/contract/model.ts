import type { ZodType } from "zod";
import type { HttpRequest, HttpResponse } from "./http.js";

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };
export type JsonSchema = Readonly<Record<string, unknown>>;

export const tiers = ["simple", "medium", "high"] as const;
export const roles = ["dispatcher", ...tiers, "reviewer"] as const;
export const thinkingLevels = ["off", "low", "medium", "high"] as const;

/** How hard the thinking is. A tier grants nothing. */
export type Tier = (typeof tiers)[number];
export type Role = (typeof roles)[number];
export type Thinking = (typeof thinkingLevels)[number];

export interface ToolCall {
  /** Never empty, and unique within its reply. */
  readonly id: string;
  readonly name: string;
  /** As the model wrote them, so not always valid JSON. */
  readonly arguments: string;
}

export type Message =
  | { readonly role: "user"; readonly text: string }
  | {
      readonly role: "assistant";
      readonly text: string;
      readonly calls: readonly ToolCall[];
      /** The `echo` of the reply. It may come from another provider type if the operator changed the role. */
      readonly echo?: Json | undefined;
      /** The system text, the tools or the history before this turn have changed, so a signature over them is void. */
      readonly detached?: boolean | undefined;
    }
  | {
      readonly role: "tool";
      readonly callId: string;
      readonly name: string;
      readonly text: string;
      readonly failed: boolean;
    };

export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly parameters: JsonSchema;
}

/** One tool-free question to a role. */
export interface Question {
  readonly system: string;
  readonly prompt: string;
  /** Asks for structured output where the provider has it. The asker still validates the answer. */
  readonly output?: { readonly name: string; readonly schema: JsonSchema } | undefined;
}

export interface ModelRequest {
  /** The provider's own name for the model. */
  readonly model: string;
  readonly system: string;
  readonly messages: readonly Message[];
  /** `tools` and `output` keep their identity between requests, so a provider may cache their wire form. */
  readonly tools: readonly ToolSpec[];
  readonly output?: Question["output"];
  readonly thinking?: Thinking | undefined;
  readonly maxOutputTokens?: number | undefined;
}

export interface Usage {
  /** All input, cached or not. */
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The part of the input that was read from a cache. */
  readonly cachedTokens?: number | undefined;
  /** The part of the input that was written to a cache. */
  readonly cacheWriteTokens?: number | undefined;
  /** Absent when unknown. */
  readonly costUsd?: number | undefined;
  /** The server gave no counts, so the host worked these out from the sizes. */
  readonly estimated?: boolean | undefined;
}

export interface ModelReply {
  /** The answer, without reasoning. */
  readonly text: string;
  /** Empty unless `finish` is "stop": a call that was cut off never runs. */
  readonly calls: readonly ToolCall[];
  readonly finish: "stop" | "length" | "refused";
  /** What the server needs back with this turn, such as reasoning and signatures. Saved, and opaque to the host. */
  readonly echo?: Json | undefined;
  /** The model that answered, as the server names it. */
  readonly servedBy?: string | undefined;
  /** Absent when the server reports none. */
  readonly usage?: Usage | undefined;
  /** The tokens that the server gives this model, where it says. The host fits later requests to that. */
  readonly window?: number | undefined;
}

/** A model as its server lists it. */
export interface ListedModel {
  readonly id: string;
  /** In tokens. */
  readonly window?: number | undefined;
  /** When it was or will be shut down, as `YYYY-MM-DD`. */
  readonly retires?: string | undefined;
  readonly isRetired?: boolean | undefined;
}

/** How a server runs one model. Each is absent when unknown. */
export interface ModelLimits {
  /** In tokens. */
  readonly window?: number | undefined;
  /** How many requests it works on at once. */
  readonly slots?: number | undefined;
  /** The model's size. */
  readonly parameters?: number | undefined;
}

/** Sends one request. The host has bound its timeout, signal, input limit and scheduling metadata. */
export type Transport = (
  request: Omit<HttpRequest, "timeoutMs" | "stallMs" | "signal"> & { readonly body?: string | undefined },
) => Promise<HttpResponse>;

export interface Provider {
  /** Asks the model exactly once: retries are the host's. Fails with a `CallCode`. */
  complete(request: ModelRequest, send: Transport): Promise<ModelReply>;
  /** The server is known to refuse a request that is too long, so the host need not look for a dropped part. */
  readonly refusesOverflow?: boolean | undefined;
  /** The published price of that usage in US dollars, if it is known. The server's and the config's figures win. */
  listPrice?(model: string, usage: Usage): Promise<number | undefined>;
  /** The server's models, for `init` and `doctor`. */
  listModels?(): Promise<readonly ListedModel[]>;
  /** For `init`. With `mayLoad`, a local server may be made to load the model, which is slow. */
  limitsOf?(model: string, mayLoad: boolean): Promise<ModelLimits>;
}

/** What `providers.<name>.type` selects. */
export interface ProviderType<Options = unknown> {
  readonly id: string;
  /** Validates the provider's entry, less the host's own keys, such as `type` and `timeout`. */
  readonly options: ZodType<Options>;
  create(options: Options): Provider | Promise<Provider>;
}
