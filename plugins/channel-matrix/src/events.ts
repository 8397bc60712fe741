import * as z from "zod";

/** Anybody in a room can send an event of any shape, so its content is checked only where it is read. */
export const roomEvent = z.object({
  type: z.string(),
  event_id: z.string(),
  sender: z.string(),
  origin_server_ts: z.number(),
  state_key: z.string().optional(),
  content: z.record(z.string(), z.unknown()).catch({}),
  unsigned: z
    .object({ age: z.number().optional(), prev_content: z.object({ membership: z.string().optional() }).optional() })
    .catch({}),
});
export type RoomEvent = z.infer<typeof roomEvent>;

export const roomEvents = z
  .array(z.unknown())
  .transform((events) => events.flatMap((event) => roomEvent.safeParse(event).data ?? []));

const eventId = z.string().regex(/^\$[!-~]{1,254}$/);
/** `m.notice` is what bots send, Docket included. */
const textMessage = z.object({
  msgtype: z.literal("m.text"),
  body: z.string(),
  "m.mentions": z.object({ user_ids: z.array(z.string()).optional() }).optional(),
  "m.relates_to": z
    .object({
      // An edit has `m.replace` here.
      rel_type: z.literal("m.thread").optional(),
      event_id: eventId.optional(),
      "m.in_reply_to": z.object({}).optional(),
    })
    .optional(),
});

export interface Self {
  readonly id: string;
  /** What a client may write for a mention of it. */
  readonly names: readonly string[];
}

/** Older clients start a reply with the text that it answers, which may be a model's. */
const withoutQuote = (body: string) => body.replace(/^> (\* )?<@.*\n(>.*\n)*/, "").trim();

/** Nothing for an event that is not a person's new text. */
export function readMessage({ type, sender, content }: RoomEvent, self: Self) {
  const message = type === "m.room.message" && sender !== self.id ? textMessage.safeParse(content).data : undefined;
  if (!message) return undefined;
  const relation = message["m.relates_to"];
  const body = relation?.["m.in_reply_to"] ? withoutQuote(message.body) : message.body.trim();
  const isMentioned = message["m.mentions"]?.user_ids?.includes(self.id) ?? false;
  const name = self.names.find((each) => body.toLowerCase().startsWith(each.toLowerCase()));
  const rest = body.slice(name?.length);
  // "Docket is slow" is about it, and "docket: help" is to it.
  const isNamed =
    name !== undefined && (isMentioned || name.startsWith("@") ? /^([:,]?\s|[:,]?$)/ : /^:(\s|$)/).test(rest);
  return {
    text: isNamed ? rest.replace(/^[:,]/, "").trim() : body,
    addressed: isMentioned || isNamed,
    thread: relation?.rel_type && relation.event_id,
  };
}

const forHtml = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** An empty `m.mentions` turns off the rules that look for names and `@room` in a text. */
export const noticeOf = (text: string, thread: string | undefined) => ({
  msgtype: "m.notice",
  body: text,
  format: "org.matrix.custom.html",
  formatted_body: `<pre><code class="language-text">${forHtml(text)}</code></pre>`,
  "m.mentions": {},
  "m.relates_to": thread && {
    rel_type: "m.thread",
    event_id: thread,
    is_falling_back: true,
    "m.in_reply_to": { event_id: thread },
  },
});
