import type { LanguageModelV3, LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ConfigFields, ModelRequest } from "@docket-agent/core";
import * as z from "zod";

/** The options that both provider types take. */
export const commonOptions = (fields: ConfigFields) =>
  z.strictObject({
    baseUrl: fields.url.optional(),
    apiKey: fields.apiKey.nullish(),
    headers: fields.headers.optional(),
    stream: z.boolean().default(true),
    providerOptions: z.record(z.string(), z.record(z.string(), z.json())).optional(),
  });

export type CommonOptions = z.infer<ReturnType<typeof commonOptions>>;

/** What the adapter needs to know of one SDK package. */
export interface Binding {
  /** The package's name. */
  readonly name: string;
  model(id: string, fetch: typeof globalThis.fetch): LanguageModelV3;
  /** The call's options for thinking and caching. */
  tune(request: ModelRequest): Partial<LanguageModelV3CallOptions>;
  readonly systemOptions?: SharedV3ProviderOptions | undefined;
  /** Takes out of a body what the package would reject and the API says to skip. */
  readonly sift?: (body: string) => string;
}

/** An empty key, never an absent one: a package would take its vendor's key from the environment, for any address. */
export const factorySettings = ({ baseUrl, apiKey, headers }: CommonOptions) => ({
  baseURL: baseUrl,
  apiKey: apiKey ?? "",
  headers,
});
