import type { Plugin } from "@docket-agent/core";
import * as z from "zod";
import { resourceSettings } from "./resources/sizes.js";
import { type Config, createSandbox } from "./sandbox.js";

const name = "sandbox-os";

const path = z
  .string()
  .trim()
  .regex(/^(\/|~\/)./, "must be a path that starts with / or ~/")
  .regex(/^[^*]*$/, "is taken as written, without wildcards; name the folder instead");

const plugin: Plugin<Config> = {
  name,
  config: z.strictObject({
    hidden: z.array(path).default([]),
    limits: resourceSettings.default({}),
    overlays: z.boolean().default(true),
    unixSockets: z.boolean().default(true),
    macosLoopback: z.boolean().default(false),
    macosTrustd: z.boolean().default(false),
  }),
  setup({ hooks, home }, config) {
    hooks.sandboxes.tap(name, (register) => register(createSandbox(config, home)));
  },
};

export default plugin;
