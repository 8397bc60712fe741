import type { CodedError, Host, HttpHead } from "@docket-agent/core";
import { jsonIn } from "../../json.js";
import type { Exchange } from "./exchange.js";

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
export function failureOf(host: Host, exchange: Exchange, thrown?: unknown): unknown {
  const { head, body, failure } = exchange;
  if (failure) return failure;
  const { excerpt } = host.http;
  const cause = excerpt(String(Object(thrown).message ?? thrown), 300);
  if (!head) return host.error("config_invalid", `No request went out through Docket's client: ${cause}`);

  const streamed = /^\s*(data|event)?:/.test(body);
  const frames = streamed ? Array.from(body.matchAll(/^data:(.*)/gm), (match) => match[1] ?? "") : [body];
  const payloads = frames.map(objectIn);
  const error = payloads.map(errorIn).find(Boolean);
  if (error || head.status >= 300) {
    const reason = Object(error).message ?? error ?? payloads[0]?.message ?? body.replace(/<[^<>]*>/g, " ");
    return reported(host, head, Object(error), typeof reason === "string" ? reason : JSON.stringify(reason));
  }
  const cutInFrame = streamed && !payloads.at(-1) && !/\n\r?\n$/.test(body);
  if (!body.trim() || (streamed && (!thrown || cutInFrame))) {
    return host.error("http_network", "The reply ended before the model had finished.", { transient: true });
  }
  const fault = thrown
    ? cause
    : `it is not a stream; check baseUrl, or set stream: false. It starts: ${excerpt(body, 200)}`;
  return host.error("reply_malformed", `The reply cannot be read: ${fault}`);
}

function reported(host: Host, head: HttpHead, { type, code }: Record<string, unknown>, message: string): CodedError {
  const status = typeof code === "number" ? code : statuses[String(type)];
  const error = host.http.modelError(head, { message, codes: [code, type].join(" "), status });
  return error.status === 401
    ? Object.assign(error, { message: `${error.message} (check the provider's apiKey)` })
    : error;
}

/** A Responses stream reports an error as an event of its own, or inside the response that failed. */
const errorIn = (payload: Record<string, unknown> | undefined): unknown =>
  payload?.error ?? (payload?.type === "error" ? payload : Object(payload?.response).error);

function objectIn(json: string): Record<string, unknown> | undefined {
  const value = jsonIn(json);
  return value === undefined ? undefined : Object([value].flat()[0]);
}
