import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";

/** Takes a collector's base address, or the whole address for traces. */
function tracesUrl(given: string): string {
  const url = new URL(given);
  url.pathname = url.pathname.replace(/(\/v1\/traces)?\/*$/, "/v1/traces");
  return url.href;
}

export const config = (fields: ConfigFields) =>
  z
    .strictObject({
      endpoint: fields.url.transform(tracesUrl).optional(),
      headers: fields.headers.optional(),
      protocol: fields.word(["http/protobuf", "http/json"]).optional(),
      content: z.boolean().optional(),
      exitWait: fields.duration.optional(),
    })
    // A host that serves loads every service, so an empty section must mean off.
    .refine((given) => given.endpoint !== undefined || Object.keys(given).length === 0, {
      path: ["endpoint"],
      error: "is needed: the collector's address for OTLP over HTTP, such as http://localhost:4318",
    })
    .transform(({ endpoint, headers = {}, protocol = "http/protobuf", content = false, exitWait = 1000 }) => ({
      endpoint,
      headers,
      protocol,
      content,
      exitWaitMs: exitWait,
    }));

export type Config = z.infer<ReturnType<typeof config>>;
export type Settings = Config & { readonly endpoint: string };
