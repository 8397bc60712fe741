import type { ConfigFields, Plugin } from "@docket-agent/core";
import * as z from "zod";
import { allTiers, ladder } from "./ladder.js";

const name = "strategy-ladder";

const config = ({ word }: ConfigFields) =>
  z.strictObject({
    tiers: z.array(word(allTiers)).min(1).max(10).optional(),
    callsPerAttempt: z.int().positive().default(40),
  });

export default {
  name,
  config,
  setup({ hooks, roles }, { tiers, callsPerAttempt }) {
    const withModels = allTiers.filter((tier) => roles[tier]);
    const rungs = tiers ?? (withModels.length > 0 ? withModels : allTiers);
    hooks.strategies.tap(name, (register) => register(ladder(rungs, callsPerAttempt)));
  },
} satisfies Plugin<z.output<ReturnType<typeof config>>>;
