import type { ConfigFields } from "@docket-agent/core";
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

/** An empty key, never an absent one: a package would take its vendor's key from the environment, for any address. */
export const factorySettings = ({ baseUrl, apiKey, headers }: CommonOptions) => ({
  baseURL: baseUrl,
  apiKey: apiKey ?? "",
  headers,
});
