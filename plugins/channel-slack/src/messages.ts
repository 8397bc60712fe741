import type { ChannelMessage, Post } from "@docket-agent/kit/channel";
import * as z from "zod";

const timestamp = z.string().regex(/^\d{1,12}\.\d{1,12}$/);

/** Edits, deletions and bots' messages have other subtypes, or a `bot_id`. */
const personsMessage = z.object({
  type: z.literal("message"),
  subtype: z.enum(["thread_broadcast", "file_share"]).optional(),
  bot_id: z.null().optional(),
  edited: z.undefined().optional(),
  channel: z.string(),
  channel_type: z.string().optional(),
  user: z.string(),
  text: z.string(),
  ts: timestamp,
  thread_ts: timestamp.optional(),
  parent_user_id: z.string().optional(),
});

/** Slack wraps links and mentions in angle brackets. A link's label stands alone only if Slack made the link from it. */
function asTyped(_: string, target: string, label?: string): string {
  if (/^[@#!]/.test(target)) return label ? `${target.startsWith("#") ? "#" : ""}${label}` : target.replace("!", "@");
  if (!label) return target;
  return target.replace(/^(https?:\/\/|mailto:|tel:)/, "") === label || target === label
    ? label
    : `${label} (${target})`;
}

const plain = (text: string) =>
  text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, asTyped)
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

/** Nothing for an event that is not a person's new text. */
export function readMessage(event: unknown, self: string): ChannelMessage | undefined {
  const message = personsMessage.safeParse(event).data;
  if (!message || message.user === self) return undefined;
  const { channel, channel_type, user, ts, thread_ts, parent_user_id } = message;
  const mention = `<@${self}>`;
  const text = message.text.trim();
  const isUnderOwnPost = parent_user_id === self;
  const said = text.startsWith(mention) ? text.slice(mention.length).replace(/^[:,]/, "").trim() : text;
  return {
    room: channel,
    thread: isUnderOwnPost || thread_ts === ts ? undefined : thread_ts,
    id: ts,
    sender: user,
    // A command that was copied from one of Docket's posts arrives as code.
    text: plain(said.replace(/^(`|```)(![^`]+)\1$/, "$2")),
    sentAt: Number(ts) * 1000,
    addressed: text.includes(mention) || isUnderOwnPost || channel_type === "im",
  };
}

/** A rich text's `text` element is shown literally. The `text` beside it is for notifications, and is parsed. */
export const messageFor = ({ room, thread, text }: Post) => ({
  channel: room,
  thread_ts: thread,
  blocks: [{ type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] }],
  text: /^Task \w+ [a-z ]*[a-z]/.exec(text)?.[0] ?? "Docket answered.",
  mrkdwn: false,
  unfurl_links: false,
  unfurl_media: false,
});
