import type { Plugin, Role } from "@docket-agent/core";
import * as z from "zod";

const role = z.enum(["dispatcher", "simple", "medium", "high", "reviewer"]);

const plugin: Plugin<{ role: Role }> = {
  name: "conversation",
  config: z.strictObject({ role: z.string().trim().toLowerCase().pipe(role).default("medium") }),
  setup(host, config) {
    host.hooks.services.tap("conversation", (register) =>
      register({
        id: "conversation",
        open: async (context) => (await import("./service/service.js")).openService(host, config.role, context),
      }),
    );
    host.hooks.commands.tap("conversation", (register) =>
      register({
        id: "chat",
        run: async (args, context) => (await import("./chat/command.js")).runChat(host, args, context),
      }),
    );
  },
};

export default plugin;
