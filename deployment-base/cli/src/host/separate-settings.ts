import { resolve } from "node:path";
import type { Caps } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import {
  defaultMaxInputBytes,
  type Manifest,
  type ParsedTask,
  type Settings,
  splitModelName,
  suggest,
  tiers,
} from "@docket-agent/core/host";
import { isWithin } from "@docket-agent/kit/paths";
import type { SeparateHost, TierModels } from "@docket-agent/kit/trials";
import { realFolder } from "../files/paths.js";
import type { Project } from "../files/projects.js";
import { withProjects } from "./with-project.js";

export function rolesWith({ roles, providers }: Settings, models: TierModels = {}): Settings["roles"] {
  const changed = { ...roles };
  for (const tier of tiers) {
    const model = models[tier];
    if (model === undefined) continue;
    const [[provider], known] = [splitModelName(model), Object.keys(providers)];
    if (!known.includes(provider)) {
      throw codedError("input_invalid", `There is no provider "${provider}" for ${model}. ${suggest(provider, known)}`);
    }
    const candidates = [tier, ...tiers, "reviewer", "dispatcher"] as const;
    const configured = candidates.map((role) => roles[role]).find((each) => each?.model === model);
    changed[tier] = configured ?? { model, maxInputBytes: defaultMaxInputBytes, guided: false };
  }
  return changed;
}

/** A config section is what switches on a plugin's service or tool server. A plugin with hooks loads anyway. */
const reachesOut = ({ provides: { services, toolSources, hooks } }: Manifest) =>
  services.length + toolSources.length > 0 && hooks.length === 0;

export function separateSettings(
  settings: Settings,
  manifests: readonly Manifest[],
  { models, withoutSnapshots }: SeparateHost,
  leftToday: Caps,
): Settings {
  const off = manifests.filter(reachesOut).map(({ section }) => section);
  return {
    ...settings,
    roles: rolesWith(settings, models),
    gates: { ...settings.gates, grant: [], snapshots: withoutSnapshots ? "off" : "required" },
    budgets: { ...settings.budgets, day: leftToday },
    plugins: Object.fromEntries(Object.entries(settings.plugins).filter(([section]) => !off.includes(section))),
  };
}

/** A project gives its setup, services, sandboxed grants and budget. What is run and checked is for the caller to say. */
export function separateProjects(
  projects: readonly Project[],
  { budgets }: Settings,
  { hidden = [], caps = {} }: SeparateHost,
): (task: ParsedTask) => ParsedTask {
  const isOpen = (path: string) => !hidden.some((each) => isWithin(realFolder(path) ?? path, resolve(each)));
  return (given) => {
    // The workspace stands in for the project's folder, even where the home, and so the workspace, lies in that folder.
    const named = projects
      .filter(({ name }) => name === given.project)
      .map(({ name, path, setup, services, network, secrets, read, budget }) => ({
        ...{ name, setup, services, network, secrets, budget },
        ...{ checks: [], hiddenChecks: [], allow: [], allowOutside: [] },
        path: given.workspace ?? path,
        read: read.filter(isOpen),
      }));
    const task = withProjects(named)(given);
    const budget = { ...budgets.task, ...task.budget };
    for (const key of ["tokens", "costUsd"] as const) {
      const cap = caps[key];
      if (cap !== undefined) budget[key] = Math.min(cap, budget[key] ?? cap);
    }
    return { ...task, allowOutside: [], budget };
  };
}
