import type { Plugin } from "@docket-agent/core";
import { type Config, config } from "./config.js";
import { createSandbox } from "./sandbox.js";

const name = "sandbox-os";

const plugin: Plugin<Config> = {
  name,
  config,
  setup({ hooks, home }, settings) {
    hooks.sandboxes.tap(name, (register) => register(createSandbox(settings, home)));
  },
};

export default plugin;
