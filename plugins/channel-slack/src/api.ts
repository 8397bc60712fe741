import type { Host } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import * as z from "zod";
import type { Config } from "./config.js";

const refusal = z.object({ ok: z.literal(false), error: z.string() });
/** The errors that are about one channel or post. Any other may pass, or is the same for every post. */
const aboutThePost =
  /channel|archived|too_long|too_many|too_large|no_text|thread|^invalid_(blocks|arg)|^restricted_action|^ekm_|^cannot_reply/;
const aboutTheToken = /auth|token|account_inactive|missing_scope/;

export function slackApi({ http, error }: Host, settings: Config, signal: AbortSignal) {
  async function call<Reply>(method: string, token: "appToken" | "botToken", reply: z.ZodType<Reply>, body = {}) {
    const response = await http.send({
      url: `${settings.apiUrl.replace(/\/+$/, "")}/${method}`,
      headers: { authorization: `Bearer ${settings[token]}`, "content-type": "application/json; charset=utf-8" },
      body: JSON.stringify(body),
      timeoutMs: 30_000,
      signal,
    });
    const json = jsonIn(response.text);
    const parsed = z
      .object({ ok: z.literal(true) })
      .and(reply)
      .safeParse(json);
    if (parsed.success) return parsed.data;
    // Slack reports most failures under HTTP 200.
    const code = refusal.safeParse(json).data?.error ?? "the answer is not Slack's";
    const hint = aboutTheToken.test(code) ? `. Check plugins.channel-slack.${token} and its scopes.` : "";
    const { message, retryAfterMs } = http.statusError(response, `${method}: ${code}${hint}`);
    throw error("http_status", message, { transient: !aboutThePost.test(code), retryAfterMs });
  }

  return {
    ownId: async () => (await call("auth.test", "botToken", z.object({ user_id: z.string() }))).user_id,
    /** The address lets anybody in who has it, so it must never be logged. */
    socketUrl: async () => (await call("apps.connections.open", "appToken", z.object({ url: z.url() }))).url,
    post: async (message: object) => void (await call("chat.postMessage", "botToken", z.object({}), message)),
  };
}
