import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { eventually } from "@docket-agent/test-kit/home";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";

export const appToken = "xapp-1-made-up-app-token";
export const botToken = "xoxb-made-up-bot-token";
export const self = "U0DOCKET";

/** The arguments of `chat.postMessage` in Slack's OpenAPI description. */
const postArguments =
  "as_user attachments blocks channel icon_emoji icon_url link_names mrkdwn parse reply_broadcast text thread_ts unfurl_links unfurl_media username";

/**
 * Slack on loopback. The methods' arguments, replies and error names follow its OpenAPI description, and the envelopes
 * follow its Socket Mode client. As in Slack, each post comes back as an event. Slack gives an event to one connection
 * and may repeat it on another, so here every connection gets it.
 */
export async function startSlack(channels) {
  const posts = [];
  const calls = [];
  const acknowledged = new Set();
  /** Answers for the next posts, in place of success. */
  const failures = [];
  const tickets = new Set();
  let sent = 0;
  const stamp = () => `${Math.floor(Date.now() / 1000) + 1}.${String(++sent).padStart(6, "0")}`;

  const methods = {
    "auth.test": () => ({ ok: true, team_id: "T0TEAM", user: "docket", user_id: self }),
    "apps.connections.open"() {
      const ticket = `/link/?ticket=made-up-ticket-${++sent}`;
      tickets.add(ticket);
      return { ok: true, url: `ws://127.0.0.1:${server.address().port}${ticket}` };
    },
    "chat.postMessage"(body) {
      if (Object.keys(body).some((name) => !postArguments.split(" ").includes(name)))
        return { ok: false, error: "invalid_arg_name" };
      if (!channels.includes(body.channel)) return { ok: false, error: "not_in_channel" };
      const ts = stamp();
      const shown = body.blocks[0].elements[0].elements[0].text;
      posts.push({ ...body, ts, shown });
      deliver({ ...body, type: "message", text: shown, user: self, bot_id: "B0DOCKET", ts });
      return { ok: true, channel: body.channel, ts, message: { type: "message", text: body.text, ts } };
    },
  };
  const server = createServer(async (request, response) => {
    const method = request.url.replace("/api/", "");
    const body = await json(request);
    calls.push(method);
    const failure = method === "chat.postMessage" && failures.shift();
    if (failure) return response.writeHead(failure.status, failure.headers).end(failure.body);
    const token = method === "apps.connections.open" ? appToken : botToken;
    const isKnown = request.headers.authorization === `Bearer ${token}`;
    response.end(JSON.stringify(isKnown ? methods[method](body) : { ok: false, error: "invalid_auth" }));
  });
  const sockets = new WebSocketServer({ server, verifyClient: ({ req }) => tickets.delete(req.url) });
  let connections = 0;
  let latest: { send(text: string): void; terminate(): void; pause(): void } | undefined;
  sockets.on("connection", (socket) => {
    connections++;
    latest = socket;
    socket.on("message", (data) => acknowledged.add(JSON.parse(data).envelope_id));
    socket.send(JSON.stringify({ type: "hello", num_connections: sockets.clients.size }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets.clients) socket.terminate();
    server.close().closeAllConnections();
  });

  function deliver(event, retry_attempt = 0) {
    const envelope_id = `envelope-${++sent}`;
    const payload = { type: "event_callback", team_id: "T0TEAM", event_id: `Ev${event.ts}`, event };
    for (const socket of sockets.clients)
      socket.send(
        JSON.stringify({ type: "events_api", envelope_id, payload, accepts_response_payload: false, retry_attempt }),
      );
    return envelope_id;
  }
  async function send(event, retry = 0) {
    const envelope = deliver(event, retry);
    await eventually(() => acknowledged.has(envelope) || Promise.reject(new Error("It is not acknowledged.")));
    return event;
  }

  return {
    url: `http://127.0.0.1:${server.address().port}/api`,
    posts,
    calls,
    failures,
    send,
    socket: () => latest,
    connections: () => connections,
    /** Resolves to the event, once it is acknowledged. */
    say: (user, text, more = {}) =>
      send({ type: "message", channel: channels[0], channel_type: "channel", user, text, ts: stamp(), ...more }),
  };
}
