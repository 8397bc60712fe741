import type { ConfigFields } from "@docket-agent/core";
import { roomsConfig } from "@docket-agent/kit/channel/config";
import * as z from "zod";

export const config = (fields: ConfigFields) =>
  z
    .strictObject({
      appToken: fields.apiKey.default(""),
      botToken: fields.apiKey.default(""),
      apiUrl: fields.url.default("https://slack.com/api"),
      rooms: roomsConfig(fields, {
        room: [/^[CGD][A-Z0-9]{2,}$/, "a channel's id, such as C0123456789, and not its name"],
        person: [/^[UW][A-Z0-9]{2,}$/, "a member id, such as U0123456789, and not a name"],
      }),
    })
    .superRefine(({ appToken, botToken, rooms }, context) => {
      if (Object.keys(rooms).length === 0) return;
      const fault = (key: string, message: string) => context.addIssue({ code: "custom", path: [key], message });
      if (!appToken.startsWith("xapp-")) fault("appToken", "must be the app-level token, which starts with xapp-");
      if (!botToken.startsWith("xoxb-")) fault("botToken", "must be the bot's token, which starts with xoxb-");
    });

export type Config = z.infer<ReturnType<typeof config>>;
