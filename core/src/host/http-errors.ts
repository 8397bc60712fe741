import { codedError } from "../contract/errors.js";
import type { HttpClient, HttpHead } from "../contract/http.js";

/** OpenRouter's `user_id`, also inside relayed JSON, and the starred copy of a wrong key that OpenAI quotes. */
const identifying = /\\{0,7}"user_id\\{0,7}"\s*:\s*\\{0,7}"[^"]*"?|\buser_[A-Za-z0-9]{16,}|\b[\w-]{1,20}\*{4,}[\w-]*/g;

const overflow = new RegExp(
  [
    "context_length_exceeded|exceed_context_size",
    "maximum (context|prompt|model) length",
    "(prompt|input) (is )?too long",
    "exceed(s|ed)? (the )?(available |model's |max(imum)? )?context",
    "context (length|size|window) (has been |is )?exceeded",
    "context length of only|greater than the context length",
    "exceeds? the maximum number of tokens",
  ].join("|"),
  "i",
);
const spentQuota = /insufficient_quota|billing/;
/** How Anthropic and OpenRouter word a spent balance or spending limit, which they send under a 400 or a 403. */
const spentCredit =
  /credit balance is too low|reached your specified (workspace )?API usage limits|key limit exceeded/i;
const badRequest = /invalid_request|invalid_api_key|authentication|permission|not_found/;

/** Turns what servers say into errors. `mask` hides the secrets that the host knows. */
export function httpErrors(mask: (text: string) => string): Omit<HttpClient, "send"> {
  // Masking comes first, since a cut could leave part of a key that it no longer knows.
  const excerpt = (said: string, maxLength: number) => {
    const line = mask(said).slice(0, 10_000).replace(identifying, "[hidden]").replace(/\s+/g, " ").trim();
    return line.length > maxLength ? `${line.slice(0, maxLength)}…` : line;
  };

  const statusError: HttpClient["statusError"] = ({ status, headers }, detail) => {
    const advice = headers["x-should-retry"];
    const transient = advice ? advice === "true" : status >= 500 || [408, 409, 429].includes(status);
    const said = excerpt(detail, 600);
    const message = said ? `HTTP ${status}: ${said}` : `HTTP ${status}`;
    return codedError("http_status", message, { status, transient, retryAfterMs: retryAfterMs(headers) });
  };

  const modelError: HttpClient["modelError"] = (head, { message: said, codes, status: named }) => {
    const inside = head.status < 300;
    const status = inside ? (named ?? head.status) : head.status;
    const error = statusError({ ...head, status }, inside ? `the reply carried an error: ${said}` : said);
    if (status !== 429 && overflow.test(`${codes} ${said}`)) {
      return codedError("context_exceeded", error.message, { status });
    }
    const outOfQuota = status === 402 || spentQuota.test(codes) || spentCredit.test(said);
    // An error with no status at all came after the request was accepted, so the fault is likely the server's.
    const transient = !outOfQuota && (status < 300 ? !badRequest.test(codes) : error.transient);
    return Object.assign(error, { transient }, outOfQuota && { outOfQuota });
  };

  return { excerpt, statusError, modelError };
}

function retryAfterMs(headers: HttpHead["headers"]): number | undefined {
  const after = String(headers["retry-after"]);
  return [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - Date.now()].find(
    (ms) => ms >= 0,
  );
}
