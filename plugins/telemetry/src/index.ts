import type { Plugin, Service } from "@docket-agent/core";
import { type Config, config } from "./config.js";

const name = "telemetry";
/** Vendors name their key's header freely, as in `x-honeycomb-team`. A short or wordy value may be ordinary text too. */
const looksLikeKey = /^(?=.*\d)(\w+ )?\S{16,}$/;

const plugin: Plugin<Config> = {
  name,
  config,
  setup(host, settings) {
    const { endpoint, headers } = settings;
    for (const [header, value] of Object.entries(headers))
      if (looksLikeKey.test(value)) host.keepSecret(`plugins.${name}.headers.${header}`, value);
    const service: Service = {
      id: name,
      eager: true,
      open: async (context) =>
        endpoint ? (await import("./service.js")).open(host, context, { ...settings, endpoint }) : {},
    };
    host.hooks.services.tap(name, (register) => register(service));
  },
};

export default plugin;
