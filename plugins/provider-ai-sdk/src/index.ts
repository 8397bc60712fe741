import type { Plugin, ProviderType } from "@docket-agent/core";
import { createProvider } from "./adapter.js";
import { anthropicBinding, anthropicOptions } from "./anthropic.js";
import { packageBinding, packageOptions } from "./by-package.js";

const providerType = <Options>(type: ProviderType<Options>): ProviderType => type;

const plugin: Plugin = {
  name: "provider-ai-sdk",
  setup(host) {
    const anthropic = providerType({
      id: "anthropic",
      options: anthropicOptions(host.fields),
      create: async (options) => createProvider(host, options, await anthropicBinding(options)),
    });
    const byPackage = providerType({
      id: "ai-sdk",
      options: packageOptions(host.fields),
      create: async (options) => createProvider(host, options, await packageBinding(host, options)),
    });
    host.hooks.providers.tap(plugin.name, (register) => {
      register(anthropic);
      register(byPackage);
    });
  },
};

export default plugin;
