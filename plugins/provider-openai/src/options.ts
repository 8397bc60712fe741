import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";
import { dialectNames, traits, traitsOf, vendorAt } from "./dialects.js";
import { endpoint } from "./endpoint.js";

const ownFields = ["model", "messages", "tools", "stream", "response_format", "n"];

export const options = (fields: ConfigFields) =>
  z.strictObject({
    baseUrl: endpoint(fields),
    apiKey: fields.apiKey.nullish(),
    headers: fields.headers.nullish(),
    dialect: z.string().trim().toLowerCase().pipe(z.enum(dialectNames)).optional(),
    api: z
      .string()
      .trim()
      .toLowerCase()
      .pipe(z.enum(["chat", "responses"]))
      .optional(),
    ...traits.partial().shape,
    stream: z.boolean().default(true),
    echoReasoning: z.boolean().default(true),
    body: z
      .record(z.string(), z.json())
      .refine((body) => !ownFields.some((field) => field in body), `must not set any of ${ownFields.join(", ")}`)
      .nullish(),
  });

export type Options = z.infer<ReturnType<typeof options>>;
export type Server = ReturnType<typeof serverOf>;
export type Settings = ReturnType<typeof settingsOf>;

/** Where the server is, and how to address it. */
export function serverOf(given: Options) {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (given.apiKey) headers.authorization = `Bearer ${given.apiKey}`;
  for (const [name, value] of Object.entries(given.headers ?? {})) headers[name.toLowerCase()] = value;
  const dialect = given.dialect ?? vendorAt(given.baseUrl.hostname)?.dialect ?? "generic";
  return { ...given.baseUrl, dialect, headers };
}

/** OpenAI's current models take tools only through the Responses API. */
function apiOf({ hostname, named, dialect }: Server, model: string): "chat" | "responses" {
  if (named === "responses") return "responses";
  if (dialect !== "openai") return "chat";
  if (hostname.endsWith("api.openai.com")) return "responses";
  // Azure also hosts other makers' models, which have no such API.
  const isOpenAis = !hostname.endsWith(".azure.com") || /^(gpt-\d|o\d)/.test(model);
  return isOpenAis && !named ? "responses" : "chat";
}

/** The options for one model, with every gap filled from the server's dialect. */
export function settingsOf(given: Options, model: string) {
  const server = serverOf(given);
  const api = given.api ?? apiOf(server, model);
  const url = server.at(api === "chat" ? "chat/completions" : "responses");
  return { ...traitsOf(server.dialect, model), ...given, ...server, api, url };
}
