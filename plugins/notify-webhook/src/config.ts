import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";

const statuses = ["waiting", "blocked", "completed"] as const;
export type Status = (typeof statuses)[number];

const formats = ["json", "slack", "ntfy"] as const;
const formatByHost = new Map<string, (typeof formats)[number]>([
  ["hooks.slack.com", "slack"],
  ["ntfy.sh", "ntfy"],
]);

const howToMakeSecret = 'Make one with: echo "whsec_$(openssl rand -base64 32)"';

/** In the form that Standard Webhooks defines. The key is the decoded bytes. */
const secret = z
  .string()
  .trim()
  .overwrite((text) => text.replace(/^whsec_/, ""))
  .regex(/^[A-Za-z0-9+/]{32,}={0,2}$/, `must be at least 24 bytes in base64. ${howToMakeSecret}`);

const endpoint = (fields: ConfigFields) =>
  z
    .strictObject({
      url: fields.url,
      format: fields.word(formats).optional(),
      secret: secret.optional(),
      token: fields.apiKey.optional(),
      on: z
        .array(fields.word(statuses), "must be a list, such as [waiting, blocked]")
        .min(1)
        .default([...statuses]),
    })
    .transform((given, context) => {
      const { hostname, pathname } = new URL(given.url);
      const format = given.format ?? formatByHost.get(hostname) ?? "json";
      const fault = (key: string, message: string) => context.addIssue({ code: "custom", path: [key], message });
      if (format === "json" && !given.secret) {
        fault("secret", `is needed to sign notices, unless the format is slack or ntfy. ${howToMakeSecret}`);
      }
      if (format === "ntfy" && !/\/[\w-]{1,64}\/?$/.test(pathname)) {
        fault("url", "must end in a topic, as in https://ntfy.sh/TOPIC");
      }
      return { ...given, format };
    });

const name = /^[a-z0-9][a-z0-9_-]{0,63}$/;

export const config = (fields: ConfigFields) =>
  z.strictObject({
    endpoints: z
      .record(z.string().regex(name), endpoint(fields), {
        error: ({ code }) =>
          code === "invalid_key" ? "a name is lower-case letters, digits, dashes and underscores" : undefined,
      })
      .default({}),
    dashboardUrl: fields.url.optional(),
    timeout: fields.duration.prefault("10s"),
    retryDelay: fields.duration.prefault("5s"),
    retryFor: fields.duration.prefault("72h"),
  });

export type Config = z.infer<ReturnType<typeof config>>;
export type Endpoint = Config["endpoints"][string];
