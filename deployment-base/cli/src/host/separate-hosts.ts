import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Caps, OpenMeter, Operator } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { type Base, configuredLedger, createBase, openHost, readManifest, suggest } from "@docket-agent/core/host";
import { copiesOf } from "@docket-agent/kit/copies";
import { isWithin } from "@docket-agent/kit/paths";
import type { SeparateHost, SeparateHosts } from "@docket-agent/kit/trials";
import type { Context } from "../context.js";
import { configFile, loadConfig } from "../files/config.js";
import { learnKeptSecrets, secretInHome } from "../files/kept-secrets.js";
import { readProjects } from "../files/projects.js";
import { socketPath } from "../socket/path.js";
import { loadBase } from "./base.js";
import { connectThrough } from "./http.js";
import { rolesWith, separateProjects, separateSettings } from "./separate-settings.js";
import { homeOptions } from "./session.js";
import { innermostFirst } from "./with-project.js";

/** `main` is the API of the home's own host, which keeps the day's totals. */
export async function separateHosts(context: Context, main: Operator): Promise<SeparateHosts> {
  const options = homeOptions(context);
  const { home } = options;
  const manifests = options.plugins.map(readManifest);
  const { config, plugins } = loadBase(options, false);
  const { settings, defaults } = config;
  const projects = readProjects(home, options.env);
  const ledger = typeof settings.ledger.path === "string" ? settings.ledger.path : "ledger";
  const ownPaths = [home, configFile(home), resolve(home, ledger), dirname(socketPath(home))];

  /** A day whose cost is unknown has no money left. */
  async function leftToday(): Promise<Caps> {
    const { tokens, costUsd } = settings.budgets.day;
    const { result } = await main.callService({ id: defaults.meter, name: "today" });
    const spent = result as ReturnType<OpenMeter["today"]>;
    return {
      tokens: tokens === undefined ? undefined : tokens - spent.tokens,
      costUsd: costUsd === undefined ? undefined : costUsd - (spent.costUsd ?? costUsd),
    };
  }

  async function baseFor(host: SeparateHost): Promise<Base> {
    const { env = options.env, hidden = [] } = host;
    // Each host learns secrets of its own, and holds them in its config.
    const own = loadConfig(home, env, false);
    learnKeptSecrets(home, own.secrets);
    const changed = separateSettings(own.settings, manifests, host, await leftToday());
    return createBase({
      home: host.home,
      config: { ...own, settings: { ...changed, ledger: { store: defaults.store } } },
      projects: () => separateProjects(projects, changed, host),
      plugins: manifests,
      importing: options.importing,
      connect: connectThrough(env),
      ownPaths: [...ownPaths, ...hidden],
      copies: copiesOf(home),
    });
  }

  async function makeHome(base: Base): Promise<void> {
    const folder = base.helpers.home;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { driver, options } = await configuredLedger(base);
    await driver.create(options);
    if (existsSync(join(home, "skills"))) symlinkSync(join(home, "skills"), join(folder, "skills"));
    // With a config, `docket --home FOLDER show` can read its tasks.
    writeFileSync(configFile(folder), "{}\n");
  }

  /** If this process dies first, the next to open that home does it. */
  async function countSpending(folder: string, operator: Operator): Promise<void> {
    const marker = join(folder, "counted");
    const rows = existsSync(marker) ? [] : await operator.usage({});
    if (rows.length === 0) return;
    await main.callService({ id: defaults.meter, name: "include", input: rows.toReversed() });
    writeFileSync(marker, "");
  }

  return {
    worktrees: await plugins.configured("worktrees", defaults.worktrees, []),
    roles(strategy, models) {
      const known = plugins.ids("strategies");
      if (known.includes(strategy)) return rolesWith(settings, models);
      throw codedError("input_invalid", `There is no strategy "${strategy}". ${suggest(strategy, known)}`);
    },
    projectAt: (folder) => innermostFirst(projects).find(({ path }) => isWithin(resolve(folder), path)),
    isDaySpent: async () => Object.values(await leftToday()).some((left) => left !== undefined && left <= 0),
    async withHost(given, use) {
      const base = await baseFor(given);
      if (!existsSync(configFile(given.home))) await makeHome(base);
      const secret = (name: string) => secretInHome(given.home, name, base.config.secrets);
      const host = await openHost(base, { mode: "work", routes: () => [], secret });
      try {
        const { noSandbox } = await host.operator.status();
        if (noSandbox) throw codedError("config_invalid", `This command runs code only in a sandbox. ${noSandbox}`);
        return await Promise.race([use(host.operator), host.failed]);
      } finally {
        await host.stop("abort");
        await countSpending(given.home, host.operator).finally(host.close);
      }
    },
  };
}
