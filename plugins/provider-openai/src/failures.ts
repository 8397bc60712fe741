import type { CodedError, Host, HttpHead } from "@docket-agent/core";
import type { Settings } from "./options.js";
import { readServerError } from "./server-error.js";

/** OpenRouter's `user_id`, also inside relayed JSON, and the starred copy of a wrong key that OpenAI quotes. */
const identifying = /\\{0,7}"user_id\\{0,7}"\s*:\s*\\{0,7}"[^"]*"?|\buser_[A-Za-z0-9]{16,}|\b[\w-]{1,20}\*{4,}[\w-]*/g;

const hints: readonly [RegExp, string][] = [
  [/^400 .*'max_completion_tokens' instead/, "Set maxTokensField: max_completion_tokens on the provider."],
  [/^4\d\d .*stream_options/, "Set streamUsage: false on the provider."],
  [/^4\d\d .*(response_format|handle the requested parameters)/, "See the provider's structuredOutput option."],
  [/^4\d\d .*reasoning.effort/, "Change the role's thinking level, or the provider's thinkingField."],
  [/^3\d\d /, "Redirects are not followed: set baseUrl to the final address."],
  [/^401 /, "Check the provider's apiKey."],
  [/^40[45] /, "Check the provider's baseUrl and the role's model."],
];

export type Failures = ReturnType<typeof failuresOf>;

/** Makes every error that the provider throws. Whatever a server said passes through `masked`. */
export function failuresOf(host: Host, { url, headers }: Settings) {
  const { origin, searchParams } = new URL(url);
  const secrets = [...Object.entries(headers), ...searchParams]
    .filter(([name]) => /auth|key|token|secret|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(bearer|basic) +/i, ""))
    // Anything shorter is a placeholder, and masking it would garble the words around it.
    .filter((secret) => secret.length > 3);
  const masked = (said: string) =>
    secrets.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), said).replace(identifying, "[hidden]");

  return {
    /** An error that the server reported, by status or inside a 200. */
    reported(head: HttpHead, body: string): CodedError {
      const error = readServerError(body);
      const inside = head.status < 300;
      const status = inside ? (error.status ?? head.status) : head.status;
      const detail = masked(inside ? `the reply carried an error: ${error.message}` : error.message);
      const plain = host.http.statusError({ status, headers: head.headers }, detail) as CodedError;
      if (error.kind === "context" && status !== 429) return host.error("context_exceeded", plain.message, { status });
      // An error with no status at all came after the request was accepted, so the fault is likely the server's.
      const transient = error.kind !== "quota" && (status < 300 ? error.kind !== "request" : plain.transient);
      const hint = hints.find(([symptom]) => symptom.test(`${status} ${plain.message}`))?.[1];
      const message = hint ? `${plain.message.replace(/\.?$/, ".")} ${hint}` : plain.message;
      return host.error("http_status", message, { status, transient, retryAfterMs: plain.retryAfterMs });
    },
    gaveUp: (reason: string) =>
      host.error("http_status", `${origin} gave up on the reply, with the finish reason "${masked(reason)}".`, {
        status: 200,
        transient: true,
      }),
    cutShort: () =>
      host.error("http_network", `The reply from ${origin} ended before the model had finished.`, { transient: true }),
    malformed(fault: string, sample = ""): CodedError {
      const start = masked(sample).slice(0, 200).replace(/\s+/g, " ");
      return host.error("reply_malformed", `The reply from ${origin} ${fault}.${start && ` It starts: ${start}`}`);
    },
  };
}
