import type { Cost, Reason, ToolCall } from "@docket-agent/core";
import { sliceWhole, truncate } from "@docket-agent/kit/text";
import type { Attributes } from "@opentelemetry/api";
import type { Ending, OpenSpan } from "./span.js";

/* Names and attributes, by OpenTelemetry's conventions for generative AI. Docket's own begin with `docket.`. */

export type Naming = Pick<OpenSpan, "name" | "isClient" | "attributes">;

const operation = (name: string, subject: string, attributes: Attributes): Naming => ({
  name: `${name} ${subject}`,
  attributes: { "gen_ai.operation.name": name, ...attributes },
});

export const workflow = (name: string, more: Attributes): Naming =>
  operation("invoke_workflow", name, { "gen_ai.workflow.name": name, ...more });

export const agent = (name: string, more: Attributes): Naming =>
  operation("invoke_agent", name, { "gen_ai.agent.name": name, ...more });

export const tool = (name: string, more: Attributes): Naming =>
  operation("execute_tool", name, { "gen_ai.tool.name": name, "gen_ai.tool.type": "function", ...more });

export const judge = (name: string, more: Attributes): Naming => ({
  name: `judge ${name}`,
  attributes: { "gen_ai.evaluation.name": name, ...more },
});

/** `model` is `provider/model`, or `agent/NAME`. A judge with a service of its own may name only the model. */
export function modelCall(model: string, more: Attributes, otherwiseProvider = "unknown"): Naming {
  const [, provider = otherwiseProvider, name = model] = /^([^/]+)\/(.+)$/.exec(model) ?? [];
  const naming =
    provider === "agent"
      ? agent(name, { "gen_ai.provider.name": name, ...more })
      : operation("chat", name, { "gen_ai.provider.name": provider, "gen_ai.request.model": name, ...more });
  return { ...naming, isClient: true };
}

export const costOf = ({ usage, servedBy }: Partial<Cost>): Attributes => ({
  "gen_ai.response.model": servedBy,
  "gen_ai.usage.input_tokens": usage?.inputTokens,
  "gen_ai.usage.output_tokens": usage?.outputTokens,
  "gen_ai.usage.cache_read.input_tokens": usage?.cachedTokens,
  "gen_ai.usage.cache_creation.input_tokens": usage?.cacheWriteTokens,
  "docket.usage.cost_usd": usage?.costUsd,
  "docket.usage.estimated": usage?.estimated,
});

interface Reply extends Partial<Cost> {
  readonly text: string;
  readonly finish: "stop" | "length" | "refused";
  readonly calls?: readonly ToolCall[];
}

const maxContentLength = 8000;
const maxNameLength = 100;
const plainName = /^[\w.:|-]+$/;

/** All that a user, a model or a tool wrote reaches a span through here. */
export class Content {
  constructor(
    private readonly isOn: boolean,
    private readonly mask: (text: string) => string,
  ) {}

  /** Masks before it cuts, since half of a secret would not be recognised. */
  text(given: string | undefined): string | undefined {
    if (!this.isOn || !given) return undefined;
    // A copy, since a slice would keep the whole of a long text in memory.
    return structuredClone(truncate(this.mask(given), maxContentLength));
  }

  /** A name or an id that a model gave. A small model may put a whole call there, and that is content. */
  name(given: string): string {
    const masked = this.mask(given);
    return this.isOn || plainName.test(masked) ? sliceWhole(masked, 0, maxNameLength) : "unknown";
  }

  input(given: string | undefined): Attributes {
    const content = this.text(given);
    return {
      "gen_ai.input.messages": content && JSON.stringify([{ role: "user", parts: [{ type: "text", content }] }]),
    };
  }

  reply({ text, finish, calls = [], ...cost }: Reply): Ending {
    const reason = calls.length > 0 ? "tool_call" : finish === "refused" ? "content_filter" : finish;
    const attributes = { ...costOf(cost), "gen_ai.response.finish_reasons": [reason] };
    if (!this.isOn) return { attributes };
    const parts = [
      ...(text ? [{ type: "text", content: this.text(text) }] : []),
      ...calls.map((call) => ({
        type: "tool_call",
        id: this.name(call.id),
        name: this.name(call.name),
        arguments: this.text(call.arguments),
      })),
    ];
    const messages = JSON.stringify([{ role: "assistant", parts, finish_reason: reason }]);
    return { attributes: { ...attributes, "gen_ai.output.messages": messages } };
  }

  /** A message may quote a command, a file or a server, so it counts as content. */
  error({ code, message }: Reason): Ending["error"] {
    return { type: code, message: this.text(message) };
  }
}
