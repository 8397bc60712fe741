import type { Plugin, Service } from "@docket-agent/core";
import { type Config, config } from "./config.js";

const name = "forge";

export default {
  name,
  config,
  setup(host, settings) {
    const projects = Object.entries(settings.projects);
    for (const [project, { token }] of projects) host.keepSecret(`plugins.forge.projects.${project}.token`, token);
    const call = async () => {
      throw host.error("config_invalid", "No forge is configured. Add plugins.forge.projects to docket.yaml.");
    };
    const open: Service["open"] = async (context) =>
      projects.length > 0 ? (await import("./service.js")).open(host, context, settings) : { call };
    host.hooks.services.tap(name, (register) => register({ id: name, open }));
    host.hooks.commands.tap(name, (register) =>
      register({ id: name, run: async (args, context) => (await import("./command.js")).run(host, args, context) }),
    );
  },
} satisfies Plugin<Config>;
