import { createHmac } from "node:crypto";
import type { CodedError, Host, HttpHead } from "@docket-agent/core";
import type { Config, Endpoint } from "./config.js";
import { messageFor } from "./formats.js";
import type { Notice } from "./notice.js";

/** Only the start of an answer is ever quoted. */
const maxBytes = 65_536;

/** A server may quote the path that it was asked for, and the path is the secret. */
function withoutPath(said: string, url: string): string {
  const { pathname, searchParams } = new URL(url);
  const parts = [...pathname.split("/"), ...searchParams.values()].filter((part) => part.length >= 4);
  return parts.reduce((text, part) => text.replaceAll(part, "…"), said);
}

/** One attempt, signed as Standard Webhooks lays down. The status decides, whatever becomes of the body. */
export async function post(
  { http, clock }: Host,
  settings: Config,
  endpoint: Endpoint,
  notice: Notice,
  dashboardUrl: string,
  signal: AbortSignal,
): Promise<void> {
  const message = messageFor(notice, endpoint, dashboardUrl);
  const body = JSON.stringify(message.body);
  const timestamp = String(Math.floor(clock.now() / 1000));
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "docket",
    "webhook-id": notice.id,
    "webhook-timestamp": timestamp,
  };
  if (endpoint.token) headers.authorization = `Bearer ${endpoint.token}`;
  if (endpoint.secret) {
    const mac = createHmac("sha256", Buffer.from(endpoint.secret, "base64"));
    headers["webhook-signature"] = `v1,${mac.update(`${notice.id}.${timestamp}.${body}`).digest("base64")}`;
  }
  let head: HttpHead | undefined;
  let said = "";
  const stream = (arrived: HttpHead) => {
    head = arrived;
    return (piece: string) => {
      said += piece;
    };
  };
  await http
    .send({ url: message.url, headers, body, timeoutMs: settings.timeout, signal, maxBytes, stream })
    .catch((thrown: CodedError) => {
      if (!head) throw thrown;
    });
  if (head && head.status >= 300) throw http.statusError(head, withoutPath(said, endpoint.url));
}
