import { existsSync } from "node:fs";
import { codedError, failureOf } from "../contract/errors.js";
import { type Tier, tiers } from "../contract/model.js";
import type { Models } from "../dispatcher/model.js";
import { Outages } from "../dispatcher/outages.js";
import type { Runtime } from "../dispatcher/runtime.js";
import { DailyCap } from "../gates/daily-cap.js";
import { withDeadline } from "../gates/deadline.js";
import { type EventAt, readOutput } from "../gates/read-output.js";
import { realPath } from "../gates/real-path.js";
import { contains, denied, hiddenFrom, writtenChecks } from "../gates/rules.js";
import { Toolbox } from "../gates/toolbox.js";
import { assertFits } from "../operator/request-size.js";
import type { Intake } from "../operator/submit.js";
import { type Base, ledgerFolderOf, worktreesOf } from "./base.js";
import { createAgents } from "./models/agents.js";
import { createModels } from "./models/models.js";
import { ratesForCap } from "./models/rates.js";
import { corePackage } from "./plugins/manifest.js";
import { suggest } from "./suggest.js";
import { coreVersion } from "./version.js";

const prepareTimeoutMs = 900_000;

function ownPathsOf(base: Base): string[] {
  const realHome = realPath(base.helpers.home);
  const others = [...base.ownPaths, ledgerFolderOf(base)].map((each) => realPath(each));
  return [realHome, ...others.filter((other) => !contains(realHome, other))];
}

/** The worker of each tier that has a role. */
async function workersOf(
  { config: { settings, defaults }, plugins }: Base,
  models: Models,
): Promise<Runtime["workers"]> {
  const configured = tiers.filter((tier) => settings.roles[tier]);
  const load = async (tier: Tier) => {
    const id = settings.roles[tier]?.worker ?? defaults.worker;
    return [
      tier,
      models[tier]?.agent?.worker ?? (await plugins.configured("workers", id, ["roles", tier, "worker"])),
    ] as const;
  };
  return Object.fromEntries(await Promise.all(configured.map(load)));
}

/** Loads and validates all that working on tasks needs. A broken plugin stops the host here; none is skipped. */
export async function assemble(
  base: Base,
  eventAt: EventAt = async () => undefined,
): Promise<{ runtime: Runtime; intake: Intake }> {
  const { config, plugins, helpers } = base;
  const { settings, secrets, defaults } = config;
  const { dispatcher, judging, gates, budgets } = settings;
  await plugins.loadAlwaysNeeded();
  const outages = new Outages(helpers.clock, dispatcher.retryDelay);
  const [served, tools, checks, listed, secondOpinion, sandbox] = await Promise.all([
    createModels(base, outages),
    plugins.all("tools"),
    plugins.find("judges", defaults.checksJudge),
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
    throw config.fault(["judging", "secondOpinion"], message);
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
    copies: base.copies,
    policy: gates,
    veto: plugins.hooks.veto,
  };
  const toolbox = new Toolbox([...tools, readOutput(eventAt)], setting);
  const models = { ...served, ...(await createAgents(base, toolbox)) };
  const workers = await workersOf(base, models);
  const releases = [
    ...Object.values(workers).flatMap(
      ({ id }) => plugins.release("workers", id) ?? plugins.release("agentSources", id) ?? [],
    ),
    ...[...judges, secondOpinion].flatMap((judge) => (judge && plugins.release("judges", judge.id)) ?? []),
    `${corePackage}@${coreVersion}`,
  ];
  const runtime: Runtime = {
    // One strategy that cannot load blocks its own tasks, and no others.
    strategy: (id) =>
      plugins.find("strategies", id).catch((thrown) => void helpers.log.error(failureOf(thrown).message)),
    judges: judges.sort((a, b) => Number(a.callsModel) - Number(b.callsModel)),
    secondOpinion,
    checksJudge: checks,
    largeChangeJudge: () => plugins.find("judges", defaults.largeChangeJudge),
    workers,
    models,
    toolbox,
    dailyCap: new DailyCap(budgets.day, await ratesForCap(base, served)),
    outages,
    secrets,
    clock: helpers.clock,
    prepare({ entry, generation, steps }, signal) {
      const { worktree, tools } = entry.authority;
      if (!worktree && sources.length === 0) return undefined;
      const occasion = steps.length > 0 ? "resumed" : generation > 1 ? "reopened" : "first";
      const open = async () => worktree && (await worktrees()).open(worktree, signal, occasion);
      return withDeadline(prepareTimeoutMs, signal, () => Promise.all([open(), toolbox.catalog.gather(tools)]));
    },
    releases: (strategy) => [...new Set([plugins.release("strategies", strategy) ?? [], releases].flat())],
    async context(task, plannerBytes) {
      const { workspace } = task.entry.authority;
      let hidden: readonly string[] | undefined;
      const policy = { hidden: () => (hidden ??= toolbox.policy.hidden()) };
      const isHidden = (path: string) => hiddenFrom(workspace, path, policy).some((each) => contains(each, path));
      const context = await plugins.hooks.context(task, isHidden, plannerBytes);
      if (!context) return undefined;
      secrets.addFromFiles(task.entry.authority);
      return secrets.maskFound(context);
    },
    capacity: dispatcher.capacity,
    retryDelayMs: dispatcher.retryDelay,
    recheckDelayMs: judging.recheckDelay,
    evidenceBytes: judging.evidenceBytes,
    approvalTimeoutMs: gates.approvalTimeout,
  };

  const isReviewed = judges.some(({ callsModel }) => callsModel);
  const intake: Intake = {
    // A snapshot would save a backup that lies in the workspace, hidden or not.
    get ownPaths() {
      return [...ownPaths, ...(base.copies?.() ?? []).filter((copy) => existsSync(copy))];
    },
    hidden: toolbox.policy.hidden,
    budget: budgets.task,
    projects: base.projects,
    assertFits: (entry, strategy) => assertFits(entry, strategy, helpers.roles, isReviewed),
    secrets,
    async strategyFor({ strategy: named, steps }) {
      const id = named ?? (steps ? defaults.writtenSteps : dispatcher.strategy);
      const strategy = await plugins.find("strategies", id);
      if (strategy) return strategy;
      throw codedError("input_invalid", `There is no strategy "${id}". ${suggest(id, plugins.ids("strategies"))}`);
    },
    worktrees,
    async assertRunnable(task) {
      if (task.tools) await toolbox.catalog.gather(task.tools);
      const commands = [...writtenChecks(task), ...task.hiddenChecks];
      const stray = task.tools?.find((name) => !toolbox.catalog.names.includes(name));
      if (stray)
        throw codedError("input_invalid", `There is no tool "${stray}". ${suggest(stray, toolbox.catalog.names)}`);
      for (const command of commands) {
        const refusal = denied("check", command, toolbox.policy);
        if (!refusal) continue;
        // The chat's assistant submits tasks too, and reads this.
        const which = task.hiddenChecks.includes(command) ? "A hidden check" : `The check "${command}"`;
        throw codedError("input_invalid", `${which} could never run. ${refusal}`);
      }
      if (commands.length > 0 && !checks) {
        throw codedError(
          "input_invalid",
          `The task has checks, and no plugin provides the "${defaults.checksJudge}" judge.`,
        );
      }
      const missing = secrets.whyMissing(task.secrets);
      if (missing) throw codedError("input_invalid", missing);
    },
  };
  return { runtime, intake };
}
