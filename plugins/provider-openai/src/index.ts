import type { Plugin, ProviderType } from "@docket-agent/core";
import { type Options, options } from "./options.js";
import { createProvider } from "./provider.js";

const plugin: Plugin = {
  name: "provider-openai",
  setup(host) {
    const type: ProviderType<Options> = {
      id: "openai",
      options: options(host.fields),
      create: (given) => createProvider(host, given),
    };
    host.hooks.providers.tap(plugin.name, (register) => register(type));
  },
};

export default plugin;
