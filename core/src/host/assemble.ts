import { realpathSync } from "node:fs";
import { codedError, failureOf } from "../contract/errors.js";
import type { Runtime } from "../dispatcher/runtime.js";
import type { Intake } from "../operator/submit.js";
import { Toolbox } from "../worker/toolbox.js";
import type { Base } from "./base.js";
import { createModels } from "./models.js";
import { faultAt, suggest } from "./validate.js";

/** The judge that runs a task's own checks. It is asked first, whatever the configured list. */
const checksJudge = "checks";

/** Loads and validates all that working on tasks needs. A broken plugin stops the host here; none is skipped. */
export async function assemble(base: Base, env: NodeJS.ProcessEnv): Promise<{ runtime: Runtime; intake: Intake }> {
  const { config, plugins, helpers } = base;
  const { settings, secrets, source } = config;
  const { dispatcher, judging } = settings;
  await plugins.loadAlwaysNeeded();
  const [models, tools, checks, listed, secondOpinion] = await Promise.all([
    createModels(config, plugins, helpers.http),
    plugins.all("tools"),
    plugins.find("judges", checksJudge),
    Promise.all(settings.judges.map((id, index) => plugins.configured("judges", id, ["judges", index]))),
    judging.secondOpinion
      ? plugins.configured("judges", judging.secondOpinion, ["judging", "secondOpinion"])
      : undefined,
    plugins.configured("strategies", dispatcher.strategy, ["dispatcher", "strategy"]),
  ]);
  const judges = [...new Set(checks ? [checks, ...listed] : listed)];
  if (secondOpinion && judges.includes(secondOpinion)) {
    const message = "a second opinion must come from a judge that is not in `judges`.";
    throw codedError("config_invalid", faultAt(source, ["judging", "secondOpinion"], message));
  }

  const runtime: Runtime = {
    // One strategy that cannot load blocks its own tasks, and no others.
    strategy: (id) =>
      plugins.find("strategies", id).catch((thrown) => void helpers.log.error(failureOf(thrown).message)),
    judges: judges.sort((a, b) => Number(a.callsModel) - Number(b.callsModel)),
    secondOpinion,
    models,
    toolbox: new Toolbox(tools, secrets, plugins.hooks.veto),
    secrets,
    clock: helpers.clock,
    workerContext(task) {
      const context = plugins.hooks.workerContext(task);
      return context && secrets.mask(context);
    },
    capacity: dispatcher.capacity,
    retryDelayMs: dispatcher.retryDelay,
    recheckDelayMs: judging.recheckDelay,
    evidenceBytes: judging.evidenceBytes,
  };

  const intake: Intake = {
    home: realpathSync.native(helpers.home),
    secrets,
    async strategyFor(id = dispatcher.strategy) {
      const strategy = await plugins.find("strategies", id);
      if (strategy) return strategy;
      throw codedError("input_invalid", `There is no strategy "${id}". ${suggest(id, plugins.ids("strategies"))}`);
    },
    assertRunnable(task) {
      if (task.checks.length > 0 && !checks) {
        throw codedError("input_invalid", `The task has checks, and no plugin provides the "${checksJudge}" judge.`);
      }
      const unset = task.secrets.find((name) => !env[name]);
      if (unset)
        throw codedError("input_invalid", `The secret ${unset} is not set where the host runs. Export it there.`);
    },
  };
  return { runtime, intake };
}
