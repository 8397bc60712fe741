import type { Plugin } from "@docket-agent/core";

const name = "channel-slack";

export default {
  name,
  setup(host) {
    host.hooks.services.tap(name, (register) => register({ id: name, open: () => ({}) }));
  },
} satisfies Plugin;
