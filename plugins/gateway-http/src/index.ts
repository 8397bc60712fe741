import type { Command, OpenService, Plugin, Service } from "@docket-agent/core";
import { type Config, config, defaultPort, urlOf } from "./config.js";
import type { Gateway } from "./gateway.js";

const plugin: Plugin<Config> = {
  name: "gateway-http",
  config,
  setup(host, settings) {
    const service: Service = {
      id: "gateway",
      open(context): OpenService {
        let gateway: Gateway | undefined;
        return {
          async serve(options) {
            if (options.untilIdle || !settings.enabled) return;
            const { startGateway } = await import("./gateway.js");
            gateway = await startGateway(host, settings, context, options);
          },
          async call(name) {
            if (name === "address") return gateway?.url ?? urlOf(settings.host, settings.port || defaultPort);
            if (name !== "link") throw host.error("input_invalid", "The gateway service takes: address, link.");
            if (gateway) return gateway.link();
            const advice = settings.enabled ? "Start one: docket serve" : "plugins.gateway-http.enabled is false.";
            throw host.error("order_refused", `No host is serving the dashboard. ${advice}`);
          },
          close: async () => gateway?.close(),
        };
      },
    };

    const command: Command = {
      id: "dashboard",
      async run(args, { withOperator, print }) {
        const usage = "Usage: docket dashboard\nPrints a link that signs a browser in to the running host's dashboard.";
        if (args[0] === "--help" || args[0] === "-h") return print({ usage }, () => usage);
        if (args.length > 0) throw host.error("usage", usage);
        const { result } = await withOperator((operator) => operator.callService({ id: service.id, name: "link" }));
        print(result, () => (result as ReturnType<Gateway["link"]>).link);
      },
    };

    host.hooks.services.tap(plugin.name, (register) => register(service));
    host.hooks.commands.tap(plugin.name, (register) => register(command));
  },
};

export default plugin;
