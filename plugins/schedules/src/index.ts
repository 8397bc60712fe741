import type { Plugin } from "@docket-agent/core";

const plugin: Plugin = {
  name: "schedules",
  setup(host) {
    host.hooks.services.tap(plugin.name, (register) =>
      register({ id: "schedules", open: async (context) => (await import("./service.js")).open(host, context) }),
    );
    host.hooks.commands.tap(plugin.name, (register) =>
      register({
        id: "schedules",
        run: async (args, context) => (await import("./command.js")).run(host, args, context),
      }),
    );
  },
};

export default plugin;
