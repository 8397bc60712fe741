import type { Context } from "../../context.js";
import { configFile } from "../../files/config.js";
import type { Installed } from "../../plugins/inventory.js";
import { mayRun } from "../../plugins/needed.js";
import { type Probed, probe, probeOne } from "../../plugins/probe.js";
import { count } from "../../render/text.js";

/** One line of the report. `skipped` means that the check could not run, usually because another failed. */
export interface Check {
  readonly part: string;
  readonly name: string;
  readonly status: "ok" | "warning" | "failed" | "skipped";
  readonly message: string;
  /** The error code of a failure. */
  readonly code?: string;
}

type Tried = Installed & Probed;

export const outcome = (failure: Probed["failure"], otherwise: string): Omit<Check, "part" | "name"> =>
  failure ? { status: "failed", code: failure.code, message: failure.message } : { status: "ok", message: otherwise };

/** Each pin has a process to itself, so that none is blamed for another's fault. The bundled plugins share one. */
export async function tryPlugins(
  context: Context,
  installed: readonly Installed[],
  seconds?: number,
): Promise<Tried[]> {
  const loadable = installed.filter(({ fault }) => !fault);
  const batches = [loadable.filter(({ pin }) => !pin), ...loadable.filter(({ pin }) => pin).map((each) => [each])];
  const jobs = (batch: Installed[]) =>
    batch.map(({ manifest }) => ({ type: "plugin", folder: manifest?.folder ?? "" }) as const);
  const results = (await Promise.all(batches.map((batch) => probe(context, jobs(batch), seconds)))).flat();
  const probed = new Map(batches.flat().map((each, index) => [each, results[index]]));
  return installed.map((each) => ({
    ...each,
    ...(each.fault ? { failure: { code: "plugin_invalid", message: each.fault } } : probed.get(each)),
  }));
}

export function pluginCheck({ name, version, pin, failure, strategies }: Tried): Check {
  const state = strategies ? "loads" : "imports; it cannot be set up until it has its config";
  return {
    part: "plugins",
    name: `${name} ${version}`,
    ...outcome(failure, `${pin ? "pinned" : "bundled"}, ${state}`),
  };
}

const sandboxWarning = (why: string): Check => ({
  part: "config",
  name: "the sandbox",
  status: "warning",
  message: `${why}\nUntil then, each command and each check needs --allow or an approval, and runs unconfined.`,
});

/** The config and the ledger are tried with only the plugins that load, so a broken one cannot hang them. */
export async function homeChecks(context: Context, tried: readonly Tried[], seconds?: number): Promise<Check[]> {
  const broken = tried.filter(({ failure }) => failure);
  const working = tried.filter(({ failure }) => !failure);
  const plugins = working.flatMap(({ manifest }) => manifest?.folder ?? []);
  const [config, ledger, models] = await Promise.all([
    probeOne(context, { type: "config", plugins }, seconds),
    probeOne(context, { type: "ledger", plugins }, seconds),
    probeOne(context, { type: "models", plugins }, seconds),
  ]);
  const needsBroken = broken.length > 0 && /no installed plugin|no such plugin/.test(config.failure?.message ?? "");
  const skipped = (message: string) => ({ status: "skipped", message }) as const;
  const mayNeed = `It may need ${broken.map(({ name }) => name).join(" or ")}, which cannot be loaded.`;

  const { unfinished = [] } = ledger;
  const strategies = tried.flatMap((each) =>
    each.failure ? [] : (each.strategies ?? each.manifest?.provides.strategies ?? []),
  );
  const affected = unfinished.filter((task) => !mayRun(strategies, task));
  const missing = [...new Set(affected.map(({ strategy }) => strategy))].map((strategy): Check => {
    const ids = affected.filter((task) => task.strategy === strategy).map(({ id }) => id);
    const message = `No plugin provides it, and ${count(ids.length, "task")} cannot go on without it, such as ${ids[0]}.`;
    return { part: "plugins", name: `strategy ${strategy}`, status: "failed", code: "plugin_invalid", message };
  });
  // Many bundled plugins are unused in any home. A pin was added on purpose.
  const unused = working.flatMap(({ name, version, pin }): Check[] => {
    const message = pin && config.unused?.[name]?.join("\n");
    return message ? [{ part: "plugins", name: `${name} ${version}`, status: "warning", message }] : [];
  });
  return [
    {
      part: "config",
      name: configFile(context.home),
      ...(needsBroken ? skipped(`${mayNeed}\n${config.failure?.message}`) : outcome(config.failure, "is valid")),
    },
    {
      part: "ledger",
      name: "the ledger",
      ...(ledger.failure?.code === "config_invalid" && config.failure
        ? skipped("It cannot be found without a valid config and its store's plugin.")
        : outcome(ledger.failure, `opens, with ${count(unfinished.length, "unfinished task")}`)),
    },
    ...(config.noSandbox ? [sandboxWarning(config.noSandbox)] : []),
    ...(config.checks ?? []),
    ...(models.checks ?? []),
    ...missing,
    ...unused,
  ];
}
