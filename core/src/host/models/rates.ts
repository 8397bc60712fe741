import type { Rates } from "../../contract/meter.js";
import type { Models } from "../../dispatcher/model.js";
import type { Base } from "../base.js";
import { rolesWithModels } from "../settings.js";

/** Few enough to stay under any vendor's higher price for long requests. */
const tokens = 1000;

/** One reply of unknown cost would stop all work under a daily cost cap, so a role with no price is refused at the start. */
export async function ratesForCap({ config: { settings, fault } }: Base, models: Models): Promise<Rates> {
  const rates = new Map<string, { input: number; output: number }>();
  if (settings.budgets.day.costUsd === undefined) return rates;
  for (const [role, { model: name }] of rolesWithModels(settings)) {
    const input = await models[role]?.price?.({ inputTokens: tokens, outputTokens: 0 });
    const output = await models[role]?.price?.({ inputTokens: 0, outputTokens: tokens });
    if (input !== undefined && output !== undefined) {
      const rate = { input: input / tokens, output: output / tokens };
      rates.set(name, rate).set(role, rate);
    } else if (!models[role]?.reportsCost) {
      const remedy = "Give the role `prices: { input: 0, output: 0 }`, with its dollars per million tokens";
      throw fault(["roles", role], `budgets.day.costUsd is set, and ${name} has no known price. ${remedy}.`);
    }
  }
  return rates;
}
