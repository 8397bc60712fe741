import type { Strategy } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { type Base, type Runtime, suggest } from "@docket-agent/core/host";
import { asksPlanner, rehearseCheck, rehearsePlan } from "@docket-agent/core/testing";
import type { Rehearsal } from "@docket-agent/kit/trials";

async function installed<Kind extends "strategies" | "judges">({ plugins }: Base, kind: Kind, given: string) {
  const id = given.trim().toLowerCase();
  const found = await plugins.find(kind, id);
  if (found) return found;
  const what = kind === "judges" ? "judge" : "strategy";
  throw codedError("input_invalid", `There is no ${what} "${id}". ${suggest(id, plugins.ids(kind))}`);
}

async function planningStrategy(base: Base, named: string | undefined): Promise<Strategy> {
  for (const id of named === undefined ? [base.config.settings.dispatcher.strategy, "sequential"] : [named]) {
    const strategy = await installed(base, "strategies", id);
    if (asksPlanner(strategy)) return strategy;
  }
  const advice = "Name another with --strategy.";
  throw codedError("input_invalid", `That strategy asks no planner, so there is nothing to measure. ${advice}`);
}

export const rehearsalOn = (runtime: Runtime, base: Base): Rehearsal => ({
  capacity: runtime.capacity,
  async planner(named) {
    const strategy = await planningStrategy(base, named);
    const model = runtime.models.dispatcher?.name;
    if (!model) {
      throw codedError("config_invalid", "There is no planner to measure. Set roles.dispatcher in docket.yaml.");
    }
    return {
      model,
      strategy: `${strategy.id}@${strategy.version}`,
      plan: (asked) => rehearsePlan(asked, runtime, strategy),
    };
  },
  async judges(only) {
    const chosen =
      only === undefined
        ? runtime
        : { ...runtime, judges: [await installed(base, "judges", only)], secondOpinion: undefined };
    const ids = [...chosen.judges, chosen.secondOpinion].flatMap((each) => each?.id ?? []);
    return { ids, judge: (work) => rehearseCheck(work, chosen) };
  },
});
