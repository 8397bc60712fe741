import type { Host, OpenService, Plugin, ServiceContext } from "@docket-agent/core";
import { type Config, config } from "./config.js";
import { health } from "./health.js";
import { Tracker } from "./tracker.js";
import { Watch } from "./watch.js";

const name = "outages";

function open(host: Host, context: ServiceContext, settings: Config): OpenService {
  const tracker = new Tracker(host, context, settings);
  const watch = new Watch(host.clock, tracker, settings.maxWait);
  return {
    serve: () => tracker.start(context.watchProviders(watch).wakeTasks),
    async call(call) {
      if (call !== "health") throw host.error("input_invalid", 'The outages service has one call, "health".');
      return { providers: await health(host, context.records, watch) };
    },
    close: () => tracker.stop(),
  };
}

export default {
  name,
  config,
  setup(host, settings) {
    host.hooks.services.tap(name, (register) =>
      register({ id: name, open: (context) => open(host, context, settings) }),
    );
  },
} satisfies Plugin<Config>;
