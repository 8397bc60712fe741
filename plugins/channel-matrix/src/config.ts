import type { ConfigFields } from "@docket-agent/core";
import { roomsConfig } from "@docket-agent/kit/channel/config";
import * as z from "zod";

export const config = (fields: ConfigFields) =>
  z
    .strictObject({
      homeserver: fields.url.optional(),
      token: fields.apiKey.optional(),
      rooms: roomsConfig(fields, {
        // Whoever runs a server can point an alias at another room.
        room: [/^!\S+$/, 'a room\'s id in quotes, such as "!abc:example.org", and not its alias'],
        person: [/^@[^\s:]+:\S+$/, 'a whole user id in quotes, such as "@name:example.org"'],
      }),
    })
    .transform(({ homeserver = "", token = "", rooms }, context) => {
      for (const [key, value] of Object.entries(Object.keys(rooms).length > 0 ? { homeserver, token } : {})) {
        if (!value) context.addIssue({ code: "custom", path: [key], message: "is required" });
      }
      return { homeserver: homeserver.replace(/\/+$/, ""), token, rooms };
    });

export type Config = z.infer<ReturnType<typeof config>>;
