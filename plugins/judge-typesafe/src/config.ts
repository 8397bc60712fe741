import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";

const direct = "https://api.typesafe.ai";

/** Takes the base with or without `/v1` or the route, and gives the route's address. */
function routeOf(baseUrl: string): string {
  const { origin, hostname, pathname, search } = new URL(baseUrl);
  const path = pathname.replace(/\/+$/, "");
  if (path.endsWith("/alpha/decisions")) return origin + path + search;
  const base = path.replace(/\/v1(\/systemone)?$/, "") || (isOpenRouter(hostname) ? "/api" : "");
  return `${origin}${base}/v1/systemone${search}`;
}

export const isOpenRouter = (hostname: string) => /(^|\.)openrouter\.ai$/.test(hostname);

const share = z.number().gt(0.5, "must be above 0.5 and at most 1").max(1, "must be above 0.5 and at most 1");

export const config = (fields: ConfigFields) =>
  z.strictObject({
    baseUrl: fields.url.transform(routeOf).prefault(direct),
    apiKey: fields.apiKey
      .prefault("")
      .refine(Boolean, 'is needed: a TypeSafe or OpenRouter key, such as "${TYPESAFE_API_KEY}"'),
    model: z.string().trim().min(1).default("jev-latest"),
    timeout: fields.duration.prefault("120s"),
    threshold: share.default(0.9),
    agreement: share.default(0.7),
    // The service takes about 32,000 tokens. This leaves room for the questions at 2.5 bytes a token.
    maxInputBytes: z.int().min(1000).default(64_000),
    inputPrice: z.number().nonnegative().default(0.042),
  });

export type Config = z.infer<ReturnType<typeof config>>;
