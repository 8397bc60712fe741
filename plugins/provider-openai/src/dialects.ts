import * as z from "zod";

/** The ways in which servers differ over a request. Each is also an option of the provider. */
export const traits = z.object({
  maxTokensField: z.enum(["max_tokens", "max_completion_tokens"]),
  structuredOutput: z.enum(["json_schema", "json_object", "none"]),
  thinkingField: z.enum(["reasoning_effort", "reasoning", "thinking", "chat_template_kwargs", "none"]),
  streamUsage: z.boolean(),
});

export type Traits = z.infer<typeof traits>;

/** What Ollama, llama.cpp, vLLM and LM Studio all accept. */
const generic: Traits = {
  maxTokensField: "max_tokens",
  structuredOutput: "json_schema",
  thinkingField: "reasoning_effort",
  streamUsage: true,
};

export const dialectNames = ["generic", "openai", "openrouter", "deepseek", "gemini", "groq"] as const;
export type Dialect = (typeof dialectNames)[number];

const dialects: Record<Dialect, Traits> = {
  generic,
  openai: { ...generic, maxTokensField: "max_completion_tokens" },
  openrouter: { ...generic, thinkingField: "reasoning" },
  deepseek: { ...generic, structuredOutput: "json_object", thinkingField: "thinking" },
  gemini: { ...generic, streamUsage: false },
  groq: { ...generic, structuredOutput: "json_object" },
};

/** On Groq every model takes `json_object`, and only a few a schema. */
export const traitsOf = (dialect: Dialect, model: string): Traits =>
  dialect === "groq" && model.startsWith("openai/gpt-oss") ? generic : dialects[dialect];

const vendors: readonly { host: RegExp; dialect: Dialect; basePath: string }[] = [
  { host: /(^|\.)api\.openai\.com$/, dialect: "openai", basePath: "/v1" },
  { host: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/, dialect: "openai", basePath: "/openai/v1" },
  { host: /(^|\.)openrouter\.ai$/, dialect: "openrouter", basePath: "/api/v1" },
  { host: /^api\.deepseek\.com$/, dialect: "deepseek", basePath: "/v1" },
  { host: /^generativelanguage\.googleapis\.com$/, dialect: "gemini", basePath: "/v1beta/openai" },
  { host: /^api\.groq\.com$/, dialect: "groq", basePath: "/openai/v1" },
];

export const vendorAt = (hostname: string) => vendors.find(({ host }) => host.test(hostname));
