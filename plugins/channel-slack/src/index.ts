import type { Plugin, Service } from "@docket-agent/core";
import { type Config, config } from "./config.js";

const plugin: Plugin<Config> = {
  name: "channel-slack",
  config,
  setup(host, settings) {
    const open: Service["open"] = async (context) =>
      Object.keys(settings.rooms).length > 0 ? (await import("./service.js")).open(host, context, settings) : {};
    host.hooks.services.tap(plugin.name, (register) => register({ id: plugin.name, open }));
  },
};

export default plugin;
