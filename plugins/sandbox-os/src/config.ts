import * as z from "zod";
import { resourceSettings } from "./resources/sizes.js";

const path = z
  .string()
  .trim()
  .regex(/^(\/|~\/)./, "must be a path that starts with / or ~/")
  .regex(/^[^*]*$/, "is taken as written, without wildcards; name the folder instead");

export const config = z.strictObject({
  hidden: z.array(path).default([]),
  limits: resourceSettings.default({}),
  overlays: z.boolean().default(true),
  unixSockets: z.boolean().default(true),
  macosLoopback: z.boolean().default(false),
  macosTrustd: z.boolean().default(false),
});

export type Config = z.output<typeof config>;
