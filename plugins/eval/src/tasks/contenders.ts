import type { Host, TaskInput, Tier } from "@docket-agent/core";
import type { SeparateHosts, TierModels } from "@docket-agent/kit/trials";
import { tiers } from "../cases.js";
import { digestOf } from "./case.js";

/** A strategy with its models. */
export interface Contender {
  readonly name: string;
  /** Changes with the settings of any role, so that results of different models are never mixed. */
  readonly digest: string;
  readonly input: Pick<TaskInput, "strategy" | "tier" | "budget">;
  readonly models: TierModels;
  /** The model of every role. */
  readonly roles: Readonly<Record<string, string | undefined>>;
}

const hint = "Write STRATEGY, STRATEGY:TIER, STRATEGY:PROVIDER/MODEL, or up to three models with commas between.";

/** Reads `direct`, `direct:simple`, `direct:local/qwen3:8b` or `ladder:local/small,cloud/large`. */
export function contenderFor(
  { error }: Host,
  hosts: SeparateHosts,
  written: string,
  budget: TaskInput["budget"],
): Contender {
  const [first = "", ...rest] = written.split(":");
  const strategy = first.trim().toLowerCase();
  const named =
    rest.length === 0
      ? []
      : rest
          .join(":")
          .split(",")
          .map((each) => each.trim());
  const tier: Tier | undefined = tiers.find((each) => each === named.join().toLowerCase());
  const chosen = tier ? [] : named;
  if (chosen.length > tiers.length || chosen.some((model) => !/^[^/]+\/./.test(model))) {
    throw error("usage", `"${written}" is not a contender. ${hint}`);
  }
  const models = Object.fromEntries(tiers.map((each, index) => [each, chosen[index] ?? chosen.at(-1)]));
  const roles = hosts.roles(strategy, models);
  if (tier && !roles[tier]) {
    throw error("config_invalid", `"${written}" needs a model. Set roles.${tier} in docket.yaml, or name a model.`);
  }
  const input = { strategy, tier, budget };
  return {
    name: [strategy, tier ?? chosen.join()].filter(Boolean).join(":"),
    digest: digestOf([input, chosen, roles]),
    input,
    models,
    roles: Object.fromEntries(Object.entries(roles).map(([role, { model }]) => [role, model])),
  };
}
