import { codedError, failureOf } from "@docket-agent/core/errors";
import { assemble, readManifest } from "@docket-agent/core/host";
import { loadPackage } from "@docket-agent/core/testing";
import { agentChecks } from "../commands/doctor/agents.js";
import { limitChecks } from "../commands/doctor/limits.js";
import { retiredModelChecks } from "../commands/doctor/retired.js";
import { listTasks } from "../commands/tasks/pages.js";
import { ledgerOf, loadBase } from "../host/base.js";
import { openHost } from "../host/open.js";
import type { Job, Probed } from "./probe.js";
import { unusedParts } from "./unused.js";

const [home = ""] = process.argv.slice(2);
const optionsWith = (plugins: readonly string[]) => ({ home, env: process.env, plugins, logLevel: "silent" as const });

/** What the home's config gives a plugin. A plugin can be tried without it. */
function configFor(section: string) {
  try {
    const { config, helpers } = loadBase(optionsWith([]), true);
    return {
      options: { config: config.settings.plugins[section] ?? {}, roles: helpers.roles },
      secrets: config.secrets,
    };
  } catch {
    return {};
  }
}

async function tryPlugin(folder: string): Promise<Probed> {
  const manifest = readManifest(folder);
  const { options, secrets } = configFor(manifest.section);
  try {
    const { strategies } = await loadPackage(manifest, { home, ...options });
    return { strategies: strategies.map(({ id, version }) => `${id}@${version}`) };
  } catch (thrown) {
    const { code, message } = failureOf(thrown);
    if (code === "config_invalid") return {};
    throw codedError("plugin_invalid", secrets?.mask(message) ?? message);
  }
}

async function tryConfig(plugins: readonly string[]): Promise<Probed> {
  const base = loadBase(optionsWith(plugins), false);
  const { policy, sandbox } = (await assemble(base)).runtime.toolbox;
  await ledgerOf(base);
  const unused = plugins.map(readManifest).map((each) => [each.name, unusedParts(each, base.config)]);
  return {
    unused: Object.fromEntries(unused),
    noSandbox: policy.isSandboxOff ? undefined : policy.noSandbox(),
    checks: await limitChecks(policy.noSandbox() ? undefined : sandbox),
  };
}

async function tryLedger(plugins: readonly string[]): Promise<Probed> {
  const { operator, close } = await openHost({ ...optionsWith(plugins), mode: "read" });
  const { tasks } = await listTasks(operator, { limit: Number.POSITIVE_INFINITY, unfinished: true });
  await close();
  return { unfinished: tasks.map(({ id, strategy }) => ({ id, strategy })) };
}

async function tryModels(plugins: readonly string[]): Promise<Probed> {
  const base = loadBase(optionsWith(plugins), false);
  return { checks: (await Promise.all([retiredModelChecks(base), agentChecks(base)])).flat() };
}

const homeJobs = { config: tryConfig, ledger: tryLedger, models: tryModels };
const send = (message: Probed | "ready") => process.send?.(message);
const failed = (thrown: unknown): Probed => ({ failure: failureOf(thrown) });

process.on("disconnect", () => process.exit());
process.on("message", async (job: Job) => {
  const work = job.type === "plugin" ? tryPlugin(job.folder) : homeJobs[job.type](job.plugins);
  send(await work.catch(failed));
});
send("ready");
