import type { Host } from "@docket-agent/core";
import { isListed, type Listener } from "@docket-agent/kit/channel";
import { type Client, matrixClient, noneFor, type Timeline } from "./client.js";
import type { Config } from "./config.js";
import { type RoomEvent, readMessage, type Self } from "./events.js";

/** How far back a gap in a room's timeline is filled. */
const [maxPages, maxAgeMs] = [20, 24 * 3_600_000];

export const encrypted =
  "This room is encrypted, which Docket does not support. It reads and posts nothing here. Use a room without encryption.";

/** One connection to the homeserver. */
class Reader {
  constructor(
    private readonly host: Host,
    private readonly settings: Config,
    private readonly listener: Listener,
    private readonly client: Client,
    private readonly self: Self,
    /** The encrypted rooms that this host has told so. */
    private readonly refused: Set<string>,
  ) {}

  async run(): Promise<void> {
    const { client, listener, self, settings } = this;
    const joined = await client.joinedRooms();
    for (const room of Object.keys(settings.rooms))
      await (joined.includes(room) ? this.#isRefused(room) : this.#join(room));
    const account = `${self.id} ${settings.homeserver} `;
    const saved = listener.cursor();
    let since = saved?.startsWith(account) ? saved.slice(account.length) : undefined;
    while (!listener.signal.aborted) {
      // A server that was restored or replaced may refuse the cursor. Without it, messages come again and are dropped.
      const batch = await client.sync(since).catch(since ? noneFor(400) : undefined);
      const { join = {}, invite = {} } = batch?.rooms ?? {};
      const arrivedAt = this.host.clock.now();
      for (const room of Object.keys(invite)) if (settings.rooms[room]) await this.#join(room);
      let hasRead = false;
      for (const [room, { timeline }] of Object.entries(join)) {
        if (await this.#read(room, timeline, since, arrivedAt)) hasRead = true;
      }
      since = batch?.next_batch;
      if (hasRead) await listener.saveCursor(account + since);
      if (batch) listener.connected();
    }
  }

  async #join(room: string): Promise<void> {
    if (await this.client.join(room).catch(noneFor(400, 403, 404))) await this.#isRefused(room);
    else this.host.log.warn({ room }, `the room cannot be joined. Check its id, and invite ${this.self.id}`);
  }

  async #isRefused(room: string): Promise<boolean> {
    const isEncrypted = await this.client.isEncrypted(room).catch(noneFor(403));
    if (isEncrypted && !this.refused.has(room)) {
      this.host.log.error({ room }, encrypted);
      await this.client.post(room, undefined, `encrypted ${room}`, encrypted).catch(noneFor(403));
      this.refused.add(room);
    }
    return isEncrypted !== false;
  }

  /** True if a listed person wrote something. */
  async #read(room: string, timeline: Timeline, since: string | undefined, arrivedAt: number): Promise<boolean> {
    const { client, listener, self } = this;
    const settings = this.settings.rooms[room];
    if (!settings) return false;
    // An event's age does not depend on the two clocks agreeing.
    const timeOf = ({ unsigned, origin_server_ts }: RoomEvent) =>
      unsigned.age === undefined ? origin_server_ts : arrivedAt - unsigned.age;
    const oldest = Math.max(listener.since(room), arrivedAt - maxAgeMs);
    const events = [...timeline.events];
    let from = timeline.limited ? timeline.prev_batch : undefined;
    for (let pages = 0; from && !(events[0] && timeOf(events[0]) < oldest); pages++) {
      if (pages === maxPages) {
        this.host.log.warn({ room }, "too much was said while Docket was away, so the oldest messages are not read");
        break;
      }
      const page = await client.eventsBefore(room, from, since).catch(noneFor(403));
      events.unshift(...(page?.chunk.toReversed() ?? []));
      from = page?.chunk.length ? page.end : undefined;
    }
    const isOwnJoin = ({ type, state_key, content, unsigned }: RoomEvent) =>
      type === "m.room.member" &&
      state_key === self.id &&
      content.membership === "join" &&
      unsigned.prev_content?.membership !== "join";
    const fresh = events
      .slice(events.findLastIndex(isOwnJoin) + 1)
      .filter((event) => timeOf(event) >= oldest && event.sender !== self.id);
    if (fresh.length === 0 || (await this.#isRefused(room))) return false;

    for (const event of fresh) {
      const { sender, event_id: id } = event;
      const message = readMessage(event, self);
      if (!message) continue;
      const isUnderOwnPost =
        message.thread && isListed(settings, sender) && (await client.senderOf(room, message.thread)) === self.id;
      const place = isUnderOwnPost && { thread: undefined, addressed: true };
      await listener.receive({ ...message, ...place, room, id, sender, sentAt: timeOf(event) });
    }
    return fresh.some(({ sender }) => isListed(settings, sender));
  }
}

export async function listen(host: Host, settings: Config, listener: Listener, refused: Set<string>): Promise<void> {
  const client = matrixClient(host, settings, listener.signal);
  await new Reader(host, settings, listener, client, await client.self(), refused).run();
}
