import { resolve } from "node:path";
import { codedError, failureOf } from "../contract/errors.js";
import { Meter } from "../dispatcher/meter.js";
import type { Runtime } from "../dispatcher/runtime.js";
import type { Intake } from "../operator/submit.js";
import { contains, denied } from "../task/gates.js";
import { checksJudge } from "../task/judging.js";
import { withDeadline } from "../worker/deadline.js";
import { type EventAt, readOutput } from "../worker/read-output.js";
import { realPath } from "../worker/real-path.js";
import { Toolbox } from "../worker/toolbox.js";
import { type Base, worktreesOf } from "./base.js";
import { configFile } from "./config.js";
import { learnKeptSecrets } from "./kept-secrets.js";
import { createModels } from "./models.js";
import { faultAt, suggest } from "./validate.js";

const prepareTimeoutMs = 900_000;

/** The config can be a link, and the ledger can lie outside the home. */
function ownPathsOf({ config, ownPaths, helpers: { home } }: Base): string[] {
  const { path } = config.settings.ledger;
  const ledger = resolve(home, typeof path === "string" ? path : "ledger");
  const realHome = realPath(home);
  const others = [configFile(home), ...ownPaths, ledger].map((each) => realPath(each));
  return [realHome, ...others.filter((other) => !contains(realHome, other))];
}

/** Loads and validates all that working on tasks needs. A broken plugin stops the host here; none is skipped. */
export async function assemble(
  base: Base,
  eventAt: EventAt = async () => undefined,
): Promise<{ runtime: Runtime; intake: Intake }> {
  const { config, plugins, helpers } = base;
  const { settings, secrets, source } = config;
  const { dispatcher, judging, gates, budgets } = settings;
  learnKeptSecrets(helpers.home, secrets);
  await plugins.loadAlwaysNeeded();
  const [models, tools, checks, listed, secondOpinion, sandbox] = await Promise.all([
    createModels(base),
    plugins.all("tools"),
    plugins.find("judges", checksJudge),
    Promise.all(settings.judges.map((id, index) => plugins.configured("judges", id, ["judges", index]))),
    judging.secondOpinion
      ? plugins.configured("judges", judging.secondOpinion, ["judging", "secondOpinion"])
      : undefined,
    gates.sandbox === "none" ? undefined : plugins.configured("sandboxes", gates.sandbox, ["gates", "sandbox"]),
    plugins.configured("strategies", dispatcher.strategy, ["dispatcher", "strategy"]),
  ]);
  const judges = [...new Set(checks ? [checks, ...listed] : listed)];
  if (secondOpinion && judges.includes(secondOpinion)) {
    const message = "a second opinion must come from a judge that is not in `judges`.";
    throw codedError("config_invalid", faultAt(source, ["judging", "secondOpinion"], message));
  }

  const ownPaths = ownPathsOf(base);
  const sources = await plugins.switchedOn("toolSources");
  const worktrees = () => worktreesOf(base);
  const warn = (message: string) => helpers.log.warn(message);
  const setting = {
    sources,
    worktrees,
    warn,
    secrets,
    sandbox,
    hidden: ownPaths,
    policy: gates,
    veto: plugins.hooks.veto,
  };
  const toolbox = new Toolbox([...tools, readOutput(eventAt)], setting);
  const runtime: Runtime = {
    // One strategy that cannot load blocks its own tasks, and no others.
    strategy: (id) =>
      plugins.find("strategies", id).catch((thrown) => void helpers.log.error(failureOf(thrown).message)),
    judges: judges.sort((a, b) => Number(a.callsModel) - Number(b.callsModel)),
    secondOpinion,
    models,
    toolbox,
    meter: new Meter(budgets.day, helpers.clock),
    secrets,
    clock: helpers.clock,
    prepare({ worktree, tools }, signal) {
      if (!worktree && sources.length === 0) return undefined;
      const open = async () => worktree && (await worktrees()).open(worktree, signal);
      return withDeadline(prepareTimeoutMs, signal, () => Promise.all([open(), toolbox.gather(tools)]));
    },
    workerContext(task, authority) {
      const context = plugins.hooks.workerContext(task, authority);
      return context && secrets.mask(context);
    },
    capacity: dispatcher.capacity,
    retryDelayMs: dispatcher.retryDelay,
    recheckDelayMs: judging.recheckDelay,
    evidenceBytes: judging.evidenceBytes,
    approvalTimeoutMs: gates.approvalTimeout,
    maintainAt: dispatcher.maintainAt,
  };

  const intake: Intake = {
    ownPaths,
    budget: budgets.task,
    secrets,
    async strategyFor(id = dispatcher.strategy) {
      const strategy = await plugins.find("strategies", id);
      if (strategy) return strategy;
      throw codedError("input_invalid", `There is no strategy "${id}". ${suggest(id, plugins.ids("strategies"))}`);
    },
    worktrees,
    async assertRunnable(task) {
      if (task.tools) await toolbox.gather(task.tools);
      const commands = [...task.checks, ...(task.steps ?? []).flatMap(({ check }) => check ?? [])];
      const stray = task.tools?.find((name) => !toolbox.names.includes(name));
      if (stray) throw codedError("input_invalid", `There is no tool "${stray}". ${suggest(stray, toolbox.names)}`);
      for (const command of commands) {
        const refusal = denied("check", command, toolbox.policy);
        if (refusal) throw codedError("input_invalid", `The check "${command}" could never run. ${refusal}`);
      }
      if (commands.length > 0 && !checks) {
        throw codedError("input_invalid", `The task has checks, and no plugin provides the "${checksJudge}" judge.`);
      }
      const missing = secrets.whyMissing(task.secrets);
      if (missing) throw codedError("input_invalid", missing);
    },
  };
  return { runtime, intake };
}
