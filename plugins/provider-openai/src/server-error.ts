import type { ServerError } from "@docket-agent/core";
import { isObject, jsonIn } from "@docket-agent/kit/json";

/** The error in any of the envelopes that servers use. */
function errorIn(json: unknown): unknown {
  const body: unknown = Array.isArray(json) ? json[0] : json;
  if (!isObject(body)) return undefined;
  if (body.object === "error") return body;
  return body.error || (Array.isArray(body.choices) && body.choices[0]?.error);
}

export const carriesError = (json: unknown): boolean => Boolean(errorIn(json));

export function readServerError(text: string): ServerError {
  const json = jsonIn(text.trim().replace(/^(event:.*\s+)?data:(.*)[\s\S]*/, "$2"));
  const error = errorIn(json) || json;
  const fields = isObject(error) ? error : { message: error };
  const metadata = isObject(fields.metadata) ? fields.metadata : {};
  const messages = [fields.message ?? fields.detail, metadata.raw].filter((part) => part && typeof part === "string");
  const message = messages.join(": ") || text.replace(/<(style|script)[\s\S]*?(<\/\1>|$)|<[^<>]*>/gi, " ");
  const codes = [fields.code, fields.type, metadata.error_type].filter((code) => typeof code === "string").join(" ");
  const status = Number(typeof fields.code === "object" ? undefined : fields.code);
  return { message, codes, status: status >= 400 && status < 600 ? status : undefined };
}
