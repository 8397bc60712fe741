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

export const isOpenAiItself = ({ hostname }: Server): boolean => /(^|\.)api\.openai\.com$/.test(hostname);

/** OpenAI's current models take tools only through the Responses API. */
function apiOf(server: Server, model: string): "chat" | "responses" {
  const { hostname, named, dialect } = server;
  if (named === "responses") return "responses";
  if (dialect !== "openai") return "chat";
  if (isOpenAiItself(server)) return "responses";
  // On Azure, other makers' models and the address of one deployment have no such API.
  const hasIt =
    !hostname.endsWith(".azure.com") || (/^(gpt-\d|o\d)/.test(model) && !server.at("").includes("/deployments/"));
  return hasIt && !named ? "responses" : "chat";
}

/** The options for one model, with every gap filled from the server's dialect. */
export function settingsOf(given: Options, model: string) {
  const server = serverOf(given);
  const api = given.api ?? apiOf(server, model);
  const url = server.at(api === "chat" ? "chat/completions" : "responses");
  return { ...traitsOf(server.dialect, model), ...given, ...server, api, url };
}
