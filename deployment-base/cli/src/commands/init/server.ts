import type { ListedModel, Provider } from "@docket-agent/core";
import { createProviders } from "@docket-agent/core/host";
import type { Context } from "../../context.js";
import { withBase } from "../runtime.js";
import { type Choice, type ModelDetails, providerText } from "./config-text.js";
import type { Vendor } from "./vendors.js";

/** Gives `use` the provider that the config is about to name, so that `init` reaches the server as tasks will. */
function withProvider<T>(context: Context, vendor: Vendor, use: (provider: Provider) => Promise<T>): Promise<T> {
  const keyVariable = context.env[vendor.keyVariable ?? ""]?.trim() ? vendor.keyVariable : undefined;
  const config = providerText({ ...vendor, keyVariable });
  return withBase(context, async (base) => use((await createProviders(base)).get(vendor.name) as Provider), config);
}

export const listModels = (context: Context, vendor: Vendor): Promise<readonly ListedModel[]> =>
  withProvider(context, vendor, async (provider) => (await provider.listModels?.()) ?? []);

const smallModelParameters = 5e9;

/** How `init` finds a model's context window: with no request, by asking the server, or by also having it load the model. */
export type Lookup = "offline" | "ask" | "load";

export function detailsOf(
  context: Context,
  choice: Choice,
  listed: readonly ListedModel[],
  lookup: Lookup,
): Promise<ModelDetails> {
  const { vendor, models } = choice;
  return withProvider(context, vendor, async (provider) => {
    const windows = new Map<string, number | undefined>();
    const unpriced: string[] = [];
    const small: string[] = [];
    let slots: number | undefined;
    // One at a time, since a local server may have room for only one. The worker is last, and stays loaded.
    for (const model of new Set([models.reviewer, models.high, models.simple, models.medium])) {
      const limits = lookup === "offline" ? undefined : await provider.limitsOf?.(model, lookup === "load");
      const ofList = listed.find(({ id }) => id === model)?.window;
      // A vendor's list is more current than the bundled model data. A local server may list a larger window than it uses.
      windows.set(model, vendor.keyVariable ? (ofList ?? limits?.window) : (limits?.window ?? ofList));
      slots ??= limits?.slots;
      if (limits?.parameters && limits.parameters < smallModelParameters) small.push(model);
      const price = await provider.listPrice?.(model, { inputTokens: 1, outputTokens: 1 });
      if (price === undefined && !vendor.reportsCost) unpriced.push(model);
    }
    return { windows, slots, small, unpriced };
  });
}
