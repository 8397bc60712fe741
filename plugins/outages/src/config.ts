import type { ConfigFields } from "@docket-agent/core";
import * as z from "zod";

export const config = (fields: ConfigFields) =>
  z.strictObject({
    maxWait: fields.duration.prefault("24h"),
    probeDelay: fields.duration.prefault("1s"),
    maxProbeDelay: fields.duration.prefault("2m"),
  });

export type Config = z.infer<ReturnType<typeof config>>;
