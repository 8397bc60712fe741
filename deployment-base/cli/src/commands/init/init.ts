import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { codedError, failureOf } from "@docket-agent/core/errors";
import type { Context } from "../../context.js";
import { configFile } from "../../files/config.js";
import { count } from "../../render/text.js";
import { configuredLedger } from "../ledger/ledger.js";
import { configForAgent, installedAgents } from "./agents.js";
import { type Choice, configText, configWithoutModels, type ModelDetails, taskCostCapUsd } from "./config-text.js";
import { detailsOf } from "./server.js";
import { rolesFor } from "./suggest.js";
import { isHttpUrl, isOnThisMachine, localServer, vendorAt, vendors } from "./vendors.js";

interface InitFlags {
  readonly baseUrl?: string;
  readonly model?: string;
  readonly agent?: string;
  /** False under `--no-models`. */
  readonly models?: boolean;
}

/** With a context window under this, a worker spends much of its time compacting its history. */
const smallWindowTokens = 16_384;

async function choose(context: Context, { baseUrl, model }: InitFlags) {
  const { env, canAsk, command } = context;
  if (baseUrl !== undefined && !isHttpUrl(baseUrl)) {
    throw codedError("usage", `--base-url must begin with http:// or https://, as in ${localServer.baseUrl}`);
  }
  const named = baseUrl === undefined ? undefined : vendorAt(baseUrl);
  if (canAsk() && !(named && model)) {
    const { askChoice } = await import("./questions.js");
    return { ...(await askChoice(context, named, model)), wasAsked: true };
  }
  const vendor = named ?? vendors.find(({ keyVariable = "" }) => env[keyVariable]) ?? localServer;
  const tiers = model ? ([model, model, model] as const) : vendor.models;
  if (!tiers) {
    const example = command(`docket init --base-url ${vendor.baseUrl} --model NAME`);
    const agents = installedAgents(env).map(
      ({ name, title }) => `To use your ${title}: ${command(`docket init --agent ${name}`)}`,
    );
    const other = [...agents, `For runbooks of commands alone: ${command("docket init --no-models")}`].join("\n");
    throw codedError("usage", `There is no terminal to ask on, so name the server and a model: ${example}\n${other}`);
  }
  const choice = { vendor, models: rolesFor(tiers) };
  const details = await detailsOf(context, choice, [], named && isOnThisMachine(named) ? "ask" : "offline");
  return { choice, details, wasAsked: false };
}

function describe({ vendor, models }: Choice, { windows, unpriced }: ModelDetails, env: NodeJS.ProcessEnv): string[] {
  const { keyVariable } = vendor;
  const window = windows.get(models.medium) ?? smallWindowTokens;
  const lines = [
    keyVariable &&
      (env[keyVariable] ? `The key is read from ${keyVariable}.` : `Export ${keyVariable} before you run a task.`),
    unpriced.length === 0 && `A task stops for you once it has cost $${taskCostCapUsd}.`,
    unpriced.length > 0 &&
      keyVariable &&
      `No price is known for ${unpriced.join(", ")}, so tasks have no cost cap. For one, set the roles' prices and budgets.task.costUsd.`,
    window < smallWindowTokens &&
      `The worker's window is ${count(window, "token")}, which is enough for small tasks. For larger ones, raise it on the server (Ollama: OLLAMA_CONTEXT_LENGTH), and maxInputBytes with it.`,
    models.reviewer === models.medium && "The worker's model also judges its work. Another would be a better reviewer.",
  ];
  return lines.filter((line) => typeof line === "string");
}

/** Makes the config and the ledger. A ledger that is already there is kept as it is. */
export async function makeHome(context: Context, config: string): Promise<void> {
  const file = configFile(context.home);
  try {
    mkdirSync(context.home, { recursive: true, mode: 0o700 });
    writeFileSync(file, config, { flag: "wx", mode: 0o600, flush: true });
  } catch (thrown) {
    throw codedError(
      "config_invalid",
      `Cannot write ${file}: ${failureOf(thrown).message}. Choose a home with --home.`,
    );
  }
  try {
    const { driver, options } = await configuredLedger(context);
    await driver.create(options).catch(async (thrown) => {
      if (failureOf(thrown).code !== "ledger_exists") throw thrown;
      await (await driver.open(options, "read")).close();
      context.say("This home already has a ledger, which is kept.");
    });
  } catch (thrown) {
    rmSync(file);
    throw thrown;
  }
}

async function initWithoutModels(context: Context, { baseUrl, model }: InitFlags): Promise<void> {
  if ((baseUrl ?? model) !== undefined) throw codedError("usage", "--no-models takes neither --base-url nor --model.");
  await makeHome(context, configWithoutModels);
  const { home, command } = context;
  const file = configFile(home);
  const next = `Next, with a runbook of commands: ${command("docket run --file runbook.yaml")}`;
  context.print({ home, config: file }, () => `Wrote ${file}, with no models.\n${next}`);
}

/** The agent that the flags name, or that a user on a terminal picks among those installed. */
async function chosenAgent({ env, canAsk }: Context, { agent, baseUrl, model, models }: InitFlags) {
  const namesOther = (baseUrl ?? model) !== undefined || models === false;
  if (agent !== undefined && namesOther)
    throw codedError("usage", "--agent takes no --base-url, --model or --no-models.");
  const mayAsk = agent === undefined && !namesOther && canAsk();
  const installed = mayAsk ? installedAgents(env) : [];
  return installed.length > 0 ? (await import("./questions.js")).askAgent(installed) : agent;
}

async function initWithAgent(context: Context, agent: string): Promise<void> {
  const { home, env, command } = context;
  const { text, advice } = configForAgent(agent, env);
  await makeHome(context, text);
  const file = configFile(home);
  const next = `Next, to try it: ${command("docket doctor --models")}`;
  context.print({ home, config: file }, () => [`Wrote ${file}.`, ...advice, next].join("\n"));
}

export async function init(context: Context, flags: InitFlags): Promise<number> {
  const { home, env, command, commandElsewhere } = context;
  const file = configFile(home);
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw codedError(
      "usage",
      `${file} already exists, and nothing was changed. Edit it, or name a new home with --home.`,
    );
  }
  const agent = await chosenAgent(context, flags);
  if (agent !== undefined) {
    await initWithAgent(context, agent);
    return 0;
  }
  if (flags.models === false) {
    await initWithoutModels(context, flags);
    return 0;
  }
  const { choice, details, wasAsked } = await choose(context, flags);
  await makeHome(context, configText(choice, details));
  const { baseUrl, keyVariable } = choice.vendor;
  const wrote = `Wrote ${file}, for ${[...new Set(Object.values(choice.models))].join(", ")} at ${baseUrl}.`;
  const written = [wrote, ...describe(choice, details, env)].join("\n");
  const next = `Next, in your project: ${commandElsewhere('docket run "Fix the failing test" --check "npm test"')}`;
  if (!wasAsked || (keyVariable && !env[keyVariable])) {
    context.print({ home, config: file }, () => `${written}\n${next}`);
    return 0;
  }
  context.say(written);
  const works = await (await import("./trial.js")).trial(context);
  const advice = `The trial failed. Fix the server or ${file}, then run: ${command("docket doctor --models")}`;
  context.print({ home, config: file }, () => (works ? next : advice));
  return works ? 0 : 1;
}
