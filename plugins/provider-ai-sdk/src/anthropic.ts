import type { ConfigFields, ModelRequest } from "@docket-agent/core";
import * as z from "zod";
import { type Binding, commonOptions, factorySettings } from "./binding.js";

export const anthropicOptions = (fields: ConfigFields) =>
  commonOptions(fields).extend({ cache: z.enum(["5m", "1h", "off"]).default("5m") });

const budgetTokens = { low: 2048, medium: 8192, high: 24_576 };
/** Claude up to 4.5 takes a token budget, as do other models behind this API. Later ones take an effort. */
const takesBudget = /claude-3|claude-[a-z]+-4(-[015])?($|[-@]\d{8}|-latest)|^(?!.*claude-)/;
const newEvent = /^event:(?! ?(message_(start|delta|stop)|content_block_(start|delta|stop)|error)\b)/m;

export async function anthropicBinding(options: z.infer<ReturnType<typeof anthropicOptions>>): Promise<Binding> {
  const { createAnthropic } = await import("@ai-sdk/anthropic");
  const base = (options.baseUrl ?? "https://api.anthropic.com").replace(/(\/v1(\/messages)?)?\/*$/, "");
  const settings = { ...factorySettings(options), baseURL: `${base}/v1` };
  const cacheControl = options.cache === "off" ? undefined : { type: "ephemeral", ttl: options.cache };
  return {
    name: "@ai-sdk/anthropic",
    model: (id, fetch) => createAnthropic({ ...settings, fetch }).languageModel(id),
    // This marker lets tasks share the tools and the system text.
    systemOptions: cacheControl && { anthropic: { cacheControl } },
    tune(request) {
      // A top-level marker follows the history without changing it. A lone question is never read again.
      const history = request.tools.length > 0 && { cacheControl };
      const anthropic = { ...options.providerOptions?.anthropic, ...history, ...thinkingOf(request) };
      return { providerOptions: { anthropic } };
    },
    sift: (body) =>
      body
        .split(/\r?\n\r?\n/)
        .filter((frame) => !newEvent.test(frame))
        .join("\n\n"),
  };
}

function thinkingOf({ model, thinking }: ModelRequest) {
  if (!thinking) return undefined;
  if (thinking === "off") return { thinking: { type: "disabled" } };
  if (takesBudget.test(model)) return { thinking: { type: "enabled", budgetTokens: budgetTokens[thinking] } };
  return { thinking: { type: "adaptive" }, effort: thinking };
}
