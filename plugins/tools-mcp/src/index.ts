import type { Plugin } from "@docket-agent/core";
import { type Config, configSchema } from "./config.js";
import type { Server } from "./server.js";

const name = "tools-mcp";

const plugin: Plugin<Config> = {
  name,
  config: configSchema,
  setup(host, config) {
    // The client is slow to import, and most commands run no task.
    let servers: Promise<Server[]> | undefined;
    const load = async () => {
      const { Server } = await import("./server.js");
      return Object.entries(config.servers).map(([id, settings]) => new Server(id, settings, host));
    };
    host.hooks.toolSources.tap(name, (register) =>
      register({
        id: "mcp",
        async list() {
          servers ??= load();
          return (await Promise.all((await servers).map((server) => server.tools()))).flat();
        },
        async close() {
          await Promise.all(((await servers) ?? []).map((server) => server.close()));
        },
      }),
    );
  },
};

export default plugin;
