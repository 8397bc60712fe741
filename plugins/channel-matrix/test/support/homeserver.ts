import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const [self, room] = ["@docket:x", "!r"];
/** Far fewer than a real server gives, so that a few messages leave a gap. */
const pageLength = 2;

/** One room, to which Docket is invited. A token is the server's epoch and a position in the timeline. */
export async function startHomeserver() {
  const [timeline, posts, syncs] = [[], [], []];
  const changes = new EventEmitter();
  const server = { posts, syncs, epoch: "a", url: "" };
  let isJoined = false;
  const token = (position) => `${server.epoch}${position}`;
  const positionOf = (given) => Number(given?.slice(1) ?? 0);

  function add(event) {
    const event_id = `$${timeline.length}`;
    timeline.push({ type: "m.room.message", event_id, origin_server_ts: Date.now(), ...event });
    changes.emit("added");
    return event_id;
  }

  async function sync(since) {
    syncs.push(since);
    if (since && !since.startsWith(server.epoch)) return { errcode: "M_INVALID_PARAM" };
    if (since && positionOf(since) === timeline.length) await once(changes, "added");
    const start = Math.max(positionOf(since), timeline.length - pageLength);
    const shown = { events: timeline.slice(start), limited: start > positionOf(since), prev_batch: token(start) };
    return { next_batch: token(timeline.length), rooms: { join: { [room]: { timeline: shown } } } };
  }

  function messages({ from, to }) {
    const start = Math.max(positionOf(to), positionOf(from) - pageLength);
    return { chunk: timeline.slice(start, positionOf(from)).reverse(), end: token(start) };
  }

  async function answer(request) {
    const url = new URL(request.url, server.url);
    const query = Object.fromEntries(url.searchParams);
    const path = decodeURIComponent(url.pathname).replace("/_matrix/client/v3/", "").replace(`rooms/${room}/`, "");
    const [name, id] = path.split("/");
    if (name === "account") return { user_id: self };
    if (name === "joined_rooms") return { joined_rooms: isJoined ? [room] : [] };
    if (name === "sync") return sync(query.since);
    if (name === "messages") return messages(query);
    if (name === "event") return timeline.find(({ event_id }) => event_id === id);
    if (name === "join") {
      isJoined = true;
      add({ type: "m.room.member", sender: self, state_key: self, content: { membership: "join" } });
      return { room_id: room };
    }
    if (name !== "send") return { errcode: "M_NOT_FOUND" };
    const content = await json(request);
    const event_id = add({ sender: self, content });
    posts.push({ event_id, body: content.body, thread: content["m.relates_to"]?.event_id });
    return { event_id };
  }

  const http = createServer(async (request, response) => {
    const body = await answer(request);
    response.writeHead({ M_NOT_FOUND: 404, M_INVALID_PARAM: 400 }[body.errcode] ?? 200).end(JSON.stringify(body));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());

  const say = (sender, body, thread = undefined) => {
    const relation = thread && { rel_type: "m.thread", event_id: thread };
    return add({ sender, content: { msgtype: "m.text", body, "m.relates_to": relation } });
  };
  return Object.assign(server, {
    url: `http://127.0.0.1:${http.address().port}`,
    say,
    now: () => token(timeline.length),
  });
}
