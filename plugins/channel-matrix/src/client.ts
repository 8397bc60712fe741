import { hash } from "node:crypto";
import type { CodedError, Host } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import * as z from "zod";
import type { Config } from "./config.js";
import { noticeOf, roomEvent, roomEvents, type Self } from "./events.js";

const pollMs = 30_000;
const timeoutMs = 20_000;
const messageTypes = ["m.room.message", "m.room.member", "m.room.encrypted", "m.room.encryption"];

const timeline = z.object({
  events: roomEvents.default([]),
  limited: z.boolean().optional(),
  prev_batch: z.string().optional(),
});
export type Timeline = z.infer<typeof timeline>;

const synced = z.object({
  next_batch: z.string(),
  rooms: z
    .object({
      join: z.record(z.string(), z.object({ timeline: timeline.prefault({}) })).default({}),
      invite: z.record(z.string(), z.unknown()).default({}),
    })
    .prefault({}),
});
const refusal = z.object({ errcode: z.string(), error: z.string().optional(), retry_after_ms: z.number().optional() });

const path = (words: TemplateStringsArray, ...values: string[]) => String.raw(words, ...values.map(encodeURIComponent));

/** For `catch`: the server's answer has one of those statuses, which here means "none". */
export const noneFor =
  (...statuses: number[]) =>
  (thrown: CodedError): undefined => {
    if (!statuses.includes(thrown.status ?? 0)) throw thrown;
  };

/** The few calls of the client-server API that the channel needs. */
export function matrixClient({ http, error }: Host, { homeserver, token, rooms }: Config, signal: AbortSignal) {
  async function send<Reply>(reply: z.ZodType<Reply>, method: string, to: string, body?: object, waitMs = 0) {
    const response = await http.send({
      url: `${homeserver}/_matrix/client/v3/${to}`,
      method,
      headers: { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) },
      body: body && JSON.stringify(body),
      timeoutMs: timeoutMs + waitMs,
      signal,
    });
    const { status, text } = response;
    const parsed = status < 300 ? reply.safeParse(jsonIn(text)) : undefined;
    if (parsed?.success) return parsed.data;
    const said = refusal.safeParse(jsonIn(text)).data;
    if (!said) {
      const message = `${homeserver} answered HTTP ${status}, and not as a Matrix server does. Is it down, or the wrong homeserver?`;
      throw error("reply_malformed", message, {
        transient: true,
        retryAfterMs: http.statusError(response, "").retryAfterMs,
      });
    }
    const hint = status === 401 ? " Check plugins.channel-matrix.token." : "";
    const failure = http.statusError(response, `${said.errcode} ${said.error ?? ""}${hint}`);
    const transient = failure.transient || status === 401;
    throw Object.assign(failure, { transient, retryAfterMs: said.retry_after_ms ?? failure.retryAfterMs });
  }
  const get = <Reply>(reply: z.ZodType<Reply>, to: string) => send(reply, "GET", to);

  const nothing = { types: [] };
  const filter = JSON.stringify({
    presence: nothing,
    account_data: nothing,
    room: {
      rooms: Object.keys(rooms),
      timeline: { types: messageTypes, limit: 50 },
      state: nothing,
      ephemeral: nothing,
      account_data: nothing,
    },
  });

  return {
    async self(): Promise<Self> {
      const { user_id: id } = await get(z.object({ user_id: z.string() }), "account/whoami");
      const profile = z.object({ displayname: z.string().nullish() });
      const shown = (await get(profile, path`profile/${id}/displayname`).catch(noneFor(403, 404)))?.displayname;
      const [local = id] = id.split(":");
      const names = [id, local, local.slice(1), ...(shown ? [shown, `@${shown}`] : [])];
      return { id, names: names.sort((a, b) => b.length - a.length) };
    },
    sync(since: string | undefined) {
      const query = new URLSearchParams({ filter, timeout: String(since ? pollMs : 0), ...(since && { since }) });
      return send(synced, "GET", `sync?${query}`, undefined, pollMs);
    },
    /** Newest first. */
    eventsBefore(room: string, from: string, to: string | undefined) {
      const filter = JSON.stringify({ types: messageTypes });
      const query = new URLSearchParams({ dir: "b", limit: "100", filter, from, ...(to && { to }) });
      return get(
        z.object({ chunk: roomEvents, end: z.string().optional() }),
        `${path`rooms/${room}/messages`}?${query}`,
      );
    },
    joinedRooms: async () => (await get(z.object({ joined_rooms: z.array(z.string()) }), "joined_rooms")).joined_rooms,
    join: (room: string) => send(z.object({}), "POST", path`rooms/${room}/join`, {}),
    senderOf: async (room: string, event: string) =>
      (await get(roomEvent, path`rooms/${room}/event/${event}`).catch(noneFor(400, 403, 404)))?.sender,
    isEncrypted: async (room: string) =>
      (await get(z.object({}), path`rooms/${room}/state/m.room.encryption/`).catch(noneFor(404))) !== undefined,
    /** The server takes each `id` once. */
    async post(room: string, thread: string | undefined, id: string, text: string): Promise<void> {
      const to = path`rooms/${room}/send/m.room.message/${hash("sha256", id, "base64url")}`;
      await send(z.object({}), "PUT", to, noticeOf(text, thread));
    },
  };
}

export type Client = ReturnType<typeof matrixClient>;
