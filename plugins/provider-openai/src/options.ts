import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";
import { dialectNames, dialects, traits, vendorAt } from "./dialects.js";
import { endpoint } from "./endpoint.js";

const ownFields = ["model", "messages", "tools", "stream", "response_format", "n"];

export const options = (fields: ConfigFields) =>
  z.strictObject({
    baseUrl: endpoint(fields),
    apiKey: fields.apiKey.nullish(),
    headers: fields.headers.nullish(),
    dialect: z.string().trim().toLowerCase().pipe(z.enum(dialectNames)).optional(),
    ...traits.partial().shape,
    stream: z.boolean().default(true),
    echoReasoning: z.boolean().default(true),
    body: z
      .record(z.string(), z.json())
      .refine((body) => !ownFields.some((field) => field in body), `must not set any of ${ownFields.join(", ")}`)
      .nullish(),
  });

export type Options = z.infer<ReturnType<typeof options>>;
export type Settings = ReturnType<typeof settingsOf>;

/** The options with every gap filled from the server's dialect. */
export function settingsOf(given: Options) {
  const { hostname } = new URL(given.baseUrl);
  const dialect = given.dialect ?? vendorAt(hostname)?.dialect ?? "generic";
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (given.apiKey) headers.authorization = `Bearer ${given.apiKey}`;
  for (const [name, value] of Object.entries(given.headers ?? {})) headers[name.toLowerCase()] = value;
  return { ...dialects[dialect], ...given, url: given.baseUrl, hostname, dialect, headers };
}
