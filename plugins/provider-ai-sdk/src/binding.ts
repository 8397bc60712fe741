import type { LanguageModelV3, LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { ModelRequest } from "@docket-agent/core";
import * as z from "zod";

const headerText = z
  .string("must be text; put it in quotes")
  .trim()
  .regex(/^[ -~]*$/, "holds a line break or a character outside ASCII; copy it again");

/** The options that both provider types take. */
export const commonOptions = z.strictObject({
  baseUrl: z
    .url({ protocol: /^https?$/, error: "must be a URL that starts with http:// or https://" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must not hold a user or password; use apiKey or headers")
    .optional(),
  apiKey: headerText.nullish(),
  headers: z.record(z.string(), headerText).optional(),
  stream: z.boolean().default(true),
  providerOptions: z.record(z.string(), z.record(z.string(), z.json())).optional(),
});

export type CommonOptions = z.infer<typeof commonOptions>;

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
