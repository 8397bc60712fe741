import * as z from "zod";
import { listOf, type Parsed } from "./fields.js";
import type { HttpRequest, HttpResponse } from "./http.js";

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };
export const json = z.custom<Json>();
export type JsonSchema = Readonly<Record<string, unknown>>;

export const tiers = ["simple", "medium", "high"] as const;
export const roles = ["dispatcher", ...tiers, "reviewer"] as const;
export const thinkingLevels = ["off", "low", "medium", "high"] as const;

/** How hard the thinking is. A tier grants nothing. */
export type Tier = (typeof tiers)[number];
export type Role = (typeof roles)[number];
export type Thinking = (typeof thinkingLevels)[number];

export const toolCall = z.object({
  /** Never empty, and unique within its reply. */
  id: z.string(),
  name: z.string(),
  /** As the model wrote them, so not always valid JSON. */
  arguments: z.string(),
});
export type ToolCall = Parsed<typeof toolCall>;

export const image = z.object({
  mediaType: z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]),
  /** In base64. */
  data: z.string(),
});
export type Image = Parsed<typeof image>;

/** A provider gets `images` only for a model that takes them. For any other the host puts a note in the text. */
export type Message =
  | { readonly role: "user"; readonly text: string; readonly images?: readonly Image[] | undefined }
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
      readonly images?: readonly Image[] | undefined;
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

const count = z.number().nonnegative();

export const usage = z.object({
  /** All input, cached or not. */
  inputTokens: count,
  outputTokens: count,
  /** The part of the input that was read from a cache. */
  cachedTokens: count.optional(),
  /** The part of the input that was written to a cache. */
  cacheWriteTokens: count.optional(),
  /** Absent when unknown. */
  costUsd: count.optional(),
  /** The server gave no counts, so the host worked these out from the sizes. */
  estimated: z.boolean().optional(),
});
export type Usage = Parsed<typeof usage>;

export const modelReply = z.object({
  /** The answer, without reasoning. */
  text: z.string(),
  /** Empty unless `finish` is "stop": a call that was cut off never runs. */
  calls: listOf<ToolCall>(toolCall),
  finish: z.enum(["stop", "length", "refused"]),
  /** What the server needs back with this turn, such as reasoning and signatures. Saved, and opaque to the host. */
  echo: json.optional(),
  /** The model that answered, as the server names it. */
  servedBy: z.string().optional(),
  /** Absent when the server reports none. */
  usage: usage.optional(),
  /** The tokens that the server gives this model, where it says. The host fits later requests to that. */
  window: z.number().optional(),
});
export type ModelReply = Parsed<typeof modelReply>;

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
  /** The server gives the cost of every reply, so its models need no prices. */
  readonly reportsCost?: boolean | undefined;
  /** The published price of that usage in US dollars, if it is known. The server's and the config's figures win. */
  listPrice?(model: string, usage: Usage): Promise<number | undefined>;
  /** Whether the model is known to take images. A role's `images` in the config wins. */
  takesImages?(model: string): boolean | Promise<boolean>;
  /** The server's models, for `init` and `doctor`. */
  listModels?(): Promise<readonly ListedModel[]>;
  /** For `init`. With `mayLoad`, a local server may be made to load the model, which is slow. */
  limitsOf?(model: string, mayLoad: boolean): Promise<ModelLimits>;
}

/** What `providers.<name>.type` selects. */
export interface ProviderType<Options = unknown> {
  readonly id: string;
  /** Validates the provider's entry, less the host's own keys, such as `type` and `timeout`. */
  readonly options: z.ZodType<Options>;
  create(options: Options): Provider | Promise<Provider>;
}
