import * as z from "zod";
import { grants } from "../protocol.js";

/** The checks on the calls that the kit's `ChannelCalls` describes. */

const channel = z.string().regex(/^[a-z0-9-]{1,30}$/, "has up to 30 lower-case letters, digits and dashes");
const id = z.string().regex(/^[^\s\p{C}]{1,255}$/u, "has 1 to 255 characters, and no space");

export const inputs = {
  receive: z.object({
    channel,
    message: z.object({
      room: id,
      thread: id.optional(),
      id,
      sender: id,
      text: z.string().overwrite((text) => text.replaceAll("\r\n", "\n").trim()),
      sentAt: z.number(),
      addressed: z.boolean(),
    }),
    settings: z.object({
      people: z.array(z.string()),
      approvers: z.array(z.string()),
      hear: z.enum(["mentions", "all"]),
      task: grants.and(z.object({ workspace: z.string() })),
    }),
  }),
  take: z.object({ channel, maxLength: z.int().min(500), waitMs: z.int().min(0).max(60_000) }),
  settle: z.object({
    id: z.string().max(200),
    outcome: z.enum(["posted", "failed", "refused"]),
    retryInMs: z.number().min(0).max(3_600_000).default(0),
  }),
};

export type ChannelInput<Name extends keyof typeof inputs> = z.output<(typeof inputs)[Name]>;
