import type { Image, Message, ModelRequest, ToolSpec } from "@docket-agent/core";
import { isObject, jsonIn } from "@docket-agent/kit/json";
import { CallIds, withImagesAfterResults } from "@docket-agent/kit/provider";
import { withDefaults } from "../json.js";
import type { Settings } from "../options.js";
import { outputFormat } from "../output-format.js";
import { thinkingFields } from "../thinking.js";
import { echoFor, echoSource } from "./echo.js";

const cacheControl = { type: "ephemeral" };

/** Claude caches only what a request marks. */
const needsCacheMarks = ({ dialect }: Settings, model: string) => dialect === "openrouter" && model.includes("claude");

/** Makes request bodies. Messages come last, so each request of a step extends the one before it byte for byte. */
export function requestWriter(settings: Settings): (request: ModelRequest) => string {
  /**
   * The latest prefix for each set of tools or output format. Most requests start as an earlier one did, and writing
   * the tools' schemas is most of the cost of a short request.
   */
  const prefixes = new WeakMap<object, { readonly inputs: readonly unknown[]; readonly text: string }>();
  return (request) => {
    const { model, system, tools, output, thinking, maxOutputTokens } = request;
    const inputs = [model, system, tools, output, thinking, maxOutputTokens];
    let prefix = prefixes.get(output ?? tools);
    if (!prefix?.inputs.every((part, index) => part === inputs[index])) {
      prefix = { inputs, text: prefixOf(request, settings) };
      prefixes.set(output ?? tools, prefix);
    }
    const source = echoSource(settings.hostname, model);
    const ids = new CallIds();
    const turns = withImagesAfterResults(request.messages);
    const messages = JSON.stringify(turns.map((message) => wireMessage(message, source, ids, settings)));
    const comma = request.messages.length === 0 || prefix.text.endsWith("[") ? "" : ",";
    return `${prefix.text}${comma}${messages.slice(1)}}`;
  };
}

/** A body up to the end of its system message, with the list of messages left open. */
function prefixOf(request: ModelRequest, settings: Settings): string {
  const format = request.output && outputFormat(request.output, settings);
  const text = (request.system + (format?.instruction ?? "")).toWellFormed();
  const content = needsCacheMarks(settings, request.model)
    ? [{ type: "text", text, cache_control: cacheControl }]
    : text;
  const body = {
    ...parameters(request, settings, Boolean(format?.responseFormat)),
    response_format: format?.responseFormat,
    tools: request.tools.length > 0 ? request.tools.map(wireTool) : undefined,
    messages: text ? [{ role: "system", content }] : [],
  };
  return JSON.stringify(body).slice(0, -"]}".length);
}

function parameters(request: ModelRequest, settings: Settings, structured: boolean): object {
  const fields: Record<string, unknown> = { model: request.model, stream: settings.stream };
  if (settings.stream && settings.streamUsage) fields.stream_options = { include_usage: true };
  if (request.maxOutputTokens) fields[settings.maxTokensField] = request.maxOutputTokens;
  if (request.thinking) Object.assign(fields, thinkingFields(request.thinking, request.model, settings));
  // Otherwise OpenRouter may route to a provider that ignores the schema.
  if (structured && settings.dialect === "openrouter") fields.provider = { require_parameters: true };
  // A top-level mark follows a worker's history as it grows. A request without tools has no follow-up, so it is not
  // cached.
  if (request.tools.length > 0 && needsCacheMarks(settings, request.model)) fields.cache_control = cacheControl;
  return withDefaults(fields, settings.body ?? {});
}

const wireTool = ({ name, description, parameters: { $schema: _, ...parameters } }: ToolSpec) => ({
  type: "function",
  function: { name, description, parameters },
});

const wireImage = ({ mediaType, data }: Image) => ({
  type: "image_url",
  image_url: { url: `data:${mediaType};base64,${data}` },
});

/** Text is made well formed because servers refuse half of a surrogate pair, which a cut can leave. */
function wireMessage(message: Message, source: string, ids: CallIds, settings: Settings): object {
  const text = message.text.toWellFormed();
  switch (message.role) {
    case "user":
      return {
        role: "user",
        content: message.images?.length ? [{ type: "text", text }, ...message.images.map(wireImage)] : text,
      };
    case "tool":
      return { role: "tool", tool_call_id: ids.forResult(message.callId), content: text };
    case "assistant": {
      const echo = settings.echoReasoning ? echoFor(message, source) : undefined;
      const content = (echo?.inline ?? "") + text;
      if (message.calls.length === 0) return { role: "assistant", content, ...echo?.fields };
      const tool_calls = message.calls.map(({ id, name, arguments: written }) => ({
        id: ids.forCall(id),
        type: "function",
        // Ollama and llama.cpp refuse a history whose arguments do not parse.
        function: { name, arguments: isObject(jsonIn(written)) ? written : "{}" },
        extra_content: echo?.calls?.[id],
      }));
      // DeepSeek refuses calls without this field, even those that another model made.
      const reasoning_content = settings.dialect === "deepseek" ? "" : undefined;
      return { role: "assistant", content: content || null, tool_calls, reasoning_content, ...echo?.fields };
    }
  }
}
