import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Host } from "@docket-agent/core";
import { jsonIn } from "@docket-agent/kit/json";
import { EnvHttpProxyAgent, ping, WebSocket } from "undici";
import * as z from "zod";

const pingEveryMs = 15_000;
const pongs = "undici:websocket:pong";

const envelope = z.object({
  type: z.string(),
  reason: z.string().optional(),
  envelope_id: z.string().optional(),
  payload: z.object({ event: z.unknown().optional() }).optional(),
});

export interface SocketHandlers {
  readonly signal: AbortSignal;
  connected(): void;
  /** The event is acknowledged once this resolves. Otherwise Slack sends it again. */
  onEvent(event: unknown): Promise<void>;
}

/** One Socket Mode connection. It resolves when Slack asks for a new one, or the signal fires. */
export async function readSocket({ clock, log, error }: Host, url: string, handlers: SocketHandlers): Promise<void> {
  const dispatcher = new EnvHttpProxyAgent();
  const socket = new WebSocket(url, { dispatcher });
  const ended = new AbortController();
  const signal = AbortSignal.any([ended.signal, handlers.signal]);
  let failure: string | undefined;
  const end = (why?: string) => {
    if (!signal.aborted) failure = why;
    ended.abort();
  };
  let isAlive = false;
  const onPong = (pong: unknown) => {
    if ((pong as { websocket?: unknown }).websocket === socket) isAlive = true;
  };
  let handled = Promise.resolve();

  socket.addEventListener("error", () => end("The connection to Slack failed."));
  socket.addEventListener("close", () => end("Slack closed the connection."));
  socket.addEventListener("message", ({ data }) => {
    isAlive = true;
    const { type, reason, envelope_id, payload } = envelope.safeParse(jsonIn(String(data))).data ?? {};
    if (type === "hello") handlers.connected();
    if (type === "disconnect")
      end(reason === "link_disabled" ? "Socket Mode is off in the Slack app's settings." : undefined);
    if (!envelope_id || signal.aborted) return;
    handled = handled
      .then(async () => {
        if (type === "events_api") await handlers.onEvent(payload?.event);
        socket.send(JSON.stringify({ envelope_id }));
      })
      .catch((err) => log.warn({ err }, "a message was not saved, and is left for Slack to send again"));
  });

  subscribe(pongs, onPong);
  // A connection that a router has dropped stays open, and silent.
  for (;;) {
    await clock.sleep(pingEveryMs, signal).catch(() => {});
    if (!isAlive) end("The connection to Slack has gone silent.");
    if (signal.aborted) break;
    isAlive = false;
    ping(socket);
  }
  unsubscribe(pongs, onPong);
  await handled;
  socket.close();
  await dispatcher.destroy();
  if (failure) throw error("http_network", failure);
}
