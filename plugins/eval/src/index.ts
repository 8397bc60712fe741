import type { Plugin } from "@docket-agent/core";
import type { TrialContext } from "@docket-agent/kit/trials";

const name = "eval";

const plugin: Plugin = {
  name,
  setup(host) {
    host.hooks.commands.tap(name, (register) =>
      register({
        id: name,
        run: async (args, context: TrialContext) => (await import("./command.js")).run(host, args, context),
      }),
    );
  },
};

export default plugin;
