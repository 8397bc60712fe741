import type { Plugin, ProviderType } from "@docket-agent/core";
import { anthropicOptions, anthropicProvider } from "./anthropic.js";
import { packageOptions, packageProvider } from "./by-package.js";

const providerType = <Options>(type: ProviderType<Options>): ProviderType => type;

const plugin: Plugin = {
  name: "provider-ai-sdk",
  setup(host) {
    const anthropic = providerType({
      id: "anthropic",
      options: anthropicOptions(host.fields),
      create: (options) => anthropicProvider(host, options),
    });
    const byPackage = providerType({
      id: "ai-sdk",
      options: packageOptions(host.fields),
      create: (options) => packageProvider(host, options),
    });
    host.hooks.providers.tap(plugin.name, (register) => {
      register(anthropic);
      register(byPackage);
    });
  },
};

export default plugin;
