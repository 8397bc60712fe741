import type { Base, Manifest } from "@docket-agent/core/host";

type Config = Base["config"];

interface Selectable {
  readonly noun: string;
  /** The ids of this kind that the host uses. */
  selected(config: Config, plugin: Manifest): readonly string[];
  advice(id: string, config: Config, plugin: Manifest): string;
}

const inConfig = (change: string) => `To use it, ${change} in docket.yaml.`;
const onlyOne = (id: string) => `Docket uses only "${id}". To replace that, pin another release of its package.`;

/**
 * The kinds that do nothing until they are selected. Strategies, tools, hooks, services and commands are not here,
 * since they can be used as soon as they are installed.
 */
const selectable = {
  judges: {
    noun: "judge",
    // The host adds the judge that runs a task's checks, whether or not it is listed.
    selected: ({ settings: { judges, judging }, defaults }) =>
      [defaults.checksJudge, defaults.largeChangeJudge, judges, judging.secondOpinion ?? []].flat(),
    advice: (id) => inConfig(`add ${id} to judges`),
  },
  workers: {
    noun: "worker",
    selected: ({ settings: { roles }, defaults }) =>
      [roles.simple, roles.medium, roles.high].flatMap((role) =>
        role && !role.agent ? (role.worker ?? defaults.worker) : [],
      ),
    advice: (id) => inConfig(`set a tier's role to { worker: ${id} }`),
  },
  ledgerStores: {
    noun: "ledger store",
    selected: ({ settings }) => [settings.ledger.store],
    advice: (id) => inConfig(`set ledger.store to ${id}`),
  },
  providers: {
    noun: "provider type",
    selected: ({ settings }) => Object.values(settings.providers).map(({ type }) => type),
    advice: (id) => inConfig(`add a provider with type: ${id}`),
  },
  sandboxes: {
    noun: "sandbox",
    selected: ({ settings }) => [settings.gates.sandbox],
    advice: (id) => inConfig(`set gates.sandbox to ${id}`),
  },
  toolSources: {
    noun: "tool source",
    selected: ({ settings }, { section, provides }) => (section in settings.plugins ? provides.toolSources : []),
    advice: (_id, _config, { section }) => inConfig(`add a plugins.${section} section`),
  },
  agentSources: {
    noun: "source of agents",
    selected: ({ settings }, { section, provides }) => (section in settings.plugins ? provides.agentSources : []),
    advice: (_id, _config, { section }) => inConfig(`add a plugins.${section} section`),
  },
  workspaces: {
    noun: "workspace driver",
    selected: ({ defaults }) => [defaults.workspaces],
    advice: (_id, { defaults }) => onlyOne(defaults.workspaces),
  },
  worktrees: {
    noun: "worktree driver",
    selected: ({ defaults }) => [defaults.worktrees],
    advice: (_id, { defaults }) => onlyOne(defaults.worktrees),
  },
  indexes: {
    noun: "index",
    selected: ({ defaults }) => [defaults.index],
    advice: (_id, { defaults }) => onlyOne(defaults.index),
  },
  meters: {
    noun: "meter",
    selected: ({ defaults }) => [defaults.meter],
    advice: (_id, { defaults }) => onlyOne(defaults.meter),
  },
} satisfies Record<string, Selectable>;

/** A message for each thing that the plugin provides and a host with this config would not use. */
export function unusedParts(plugin: Manifest, config: Config): string[] {
  return Object.entries<Selectable>(selectable).flatMap(([kind, { noun, selected, advice }]) => {
    const ids = plugin.provides[kind as keyof typeof selectable];
    const unused = ids.filter((id) => !selected(config, plugin).includes(id));
    // Several judges work together. A plugin's stores, provider types or sandboxes are alternatives, so one is enough.
    if (kind !== "judges" && unused.length < ids.length) return [];
    return unused.map((id) => `The ${noun} "${id}" is unused. ${advice(id, config, plugin)}`);
  });
}
