import type { CodedError, Host, HttpHead } from "@docket-agent/core";
import type { CommonOptions } from "./binding.js";
import type { Exchange } from "./exchange.js";

const overflow =
  /context_length_exceeded|(prompt|input) (is )?too long|maximum context length|exceeds? (the )?(context|maximum number of tokens)/i;

/** The statuses that Anthropic gives these errors when they come before the stream has begun. */
const statuses: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  api_error: 500,
  overloaded_error: 529,
};

/** Gives a failed call its code, from what the server sent. `thrown` is absent when a stream merely ended early. */
export function failureOf(host: Host, options: CommonOptions, exchange: Exchange, thrown?: unknown): unknown {
  const { head, body, failure } = exchange;
  if (failure) return failure;
  const secrets = Object.entries({ ...options.headers, apiKey: options.apiKey ?? "" })
    .filter(([name, value]) => /auth|key|token|secret|cookie/i.test(name) && value.length > 3)
    .map(([, value]) => value.replace(/^(bearer|basic) +/i, ""));
  const masked = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
  const cause = masked(String(Object(thrown).message ?? thrown));
  if (!head) return host.error("config_invalid", `No request went out through Docket's client: ${cause}`);

  const streamed = /^\s*(data|event)?:/.test(body);
  const frames = streamed ? Array.from(body.matchAll(/^data:(.*)/gm), (match) => match[1] ?? "") : [body];
  const payloads = frames.map(objectIn);
  const error = payloads.find((payload) => payload?.error)?.error;
  if (error || head.status >= 300) {
    const said = Object(error).message ?? error ?? payloads[0]?.message ?? body.replace(/<[^<>]*>/g, " ");
    return reported(host, head, Object(error), masked(typeof said === "string" ? said : JSON.stringify(said)));
  }
  const cutInFrame = streamed && !payloads.at(-1) && !/\n\r?\n$/.test(body);
  if (!body.trim() || (streamed && (!thrown || cutInFrame))) {
    return host.error("http_network", "The reply ended before the model had finished.", { transient: true });
  }
  const fault = thrown ? cause : `it is not a stream; check baseUrl, or set stream: false. It starts: ${masked(body)}`;
  return host.error("reply_malformed", `The reply cannot be read: ${fault.slice(0, 300).replace(/\s+/g, " ")}`);
}

function reported(host: Host, head: HttpHead, { type, code }: Record<string, unknown>, said: string): CodedError {
  const named = typeof code === "number" ? code : statuses[String(type)];
  const status = head.status >= 300 ? head.status : (named ?? head.status);
  const detail = head.status >= 300 ? said : `the reply carried an error: ${said}`;
  const { message, transient, retryAfterMs } = host.http.statusError({ ...head, status }, detail) as CodedError;
  if (status !== 429 && overflow.test(`${code} ${said}`)) return host.error("context_exceeded", message, { status });
  return host.error("http_status", status === 401 ? `${message} (check the provider's apiKey)` : message, {
    status,
    transient: code !== "insufficient_quota" && (transient || status < 300),
    retryAfterMs,
  });
}

function objectIn(json: string): Record<string, unknown> | undefined {
  try {
    return Object([JSON.parse(json)].flat()[0]);
  } catch {
    return undefined;
  }
}
