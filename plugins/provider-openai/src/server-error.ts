import { isObject, parseJson } from "./json.js";

export interface ServerError {
  readonly message: string;
  /** The HTTP status that the error itself names. */
  readonly status: number | undefined;
  /** `request` is any other fault of the request or the key. */
  readonly kind: "context" | "quota" | "request" | "other";
}

const contextCodes = /context_length_exceeded|exceed_context_size/;
const contextWords = new RegExp(
  [
    "maximum (context|prompt|model) length",
    "(prompt|input) (is )?too long",
    "exceed(s|ed)? (the )?(available |model's |max(imum)? )?context (window|size|length)",
    "context (length|size|window) (has been |is )?exceeded",
    "(context length of only|greater than the context length)",
    "exceeds the maximum number of tokens",
  ].join("|"),
  "i",
);
const quotaCodes = /insufficient_quota|billing/;
const requestCodes = /invalid_request|invalid_api_key|authentication|permission|not_found/;

/** The error in any of the envelopes that servers use. */
function errorIn(json: unknown): unknown {
  const body: unknown = Array.isArray(json) ? json[0] : json;
  if (!isObject(body)) return undefined;
  if (body.object === "error") return body;
  return body.error || (Array.isArray(body.choices) && body.choices[0]?.error);
}

export const carriesError = (json: unknown): boolean => Boolean(errorIn(json));

export function readServerError(text: string): ServerError {
  const json = parseJson(text.trim().replace(/^(event:.*\s+)?data:(.*)[\s\S]*/, "$2"));
  const error = errorIn(json) || json;
  const fields = isObject(error) ? error : { message: error };
  const metadata = isObject(fields.metadata) ? fields.metadata : {};
  const said = [fields.message ?? fields.detail, metadata.raw].filter((part) => part && typeof part === "string");
  const message = said.join(": ") || text.replace(/<(style|script)[\s\S]*?(<\/\1>|$)|<[^<>]*>/gi, " ");
  const codes = [fields.code, fields.type, metadata.error_type].filter((code) => typeof code === "string").join(" ");
  const status = Number(typeof fields.code === "object" ? undefined : fields.code);
  return { message, status: status >= 400 && status < 600 ? status : undefined, kind: kindOf(codes, message) };
}

function kindOf(codes: string, message: string): ServerError["kind"] {
  if (contextCodes.test(codes) || contextWords.test(message)) return "context";
  if (quotaCodes.test(codes)) return "quota";
  return requestCodes.test(codes) ? "request" : "other";
}
