import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { codedError, failureOf } from "@docket-agent/core/errors";
import { configFile } from "@docket-agent/core/host";
import type { Context } from "../context.js";
import { type Choice, configText, configWithoutModels } from "./init-config.js";
import { configuredLedger } from "./ledger.js";
import { isHttpUrl, localServer, vendorAt, vendors } from "./vendors.js";

interface InitFlags {
  readonly baseUrl?: string;
  readonly model?: string;
  /** False under `--no-models`. */
  readonly models?: boolean;
}

async function choose({ env, json, command }: Context, { baseUrl, model }: InitFlags): Promise<Choice> {
  if (baseUrl !== undefined && !isHttpUrl(baseUrl)) {
    throw codedError("usage", `--base-url must begin with http:// or https://, as in ${localServer.baseUrl}`);
  }
  const named = baseUrl === undefined ? undefined : vendorAt(baseUrl);
  if (process.stdin.isTTY && process.stderr.isTTY && !json && !(named && model)) {
    const { askChoice } = await import("./init-questions.js");
    return askChoice(env, named, model);
  }
  const vendor = named ?? vendors.find(({ keyVariable = "" }) => env[keyVariable]) ?? localServer;
  const models: Choice["models"] | undefined = model ? [model, model, model] : vendor.models;
  if (models) return { vendor, models };
  const example = command(`docket init --base-url ${vendor.baseUrl} --model NAME`);
  const other = `For runbooks of commands alone: ${command("docket init --no-models")}`;
  throw codedError("usage", `There is no terminal to ask on, so name the server and a model: ${example}\n${other}`);
}

/** Makes the config and the ledger. A ledger that is already there is kept as it is. */
export async function makeHome(context: Context, choice: Choice | undefined): Promise<void> {
  const file = configFile(context.home);
  try {
    mkdirSync(context.home, { recursive: true, mode: 0o700 });
    writeFileSync(file, choice ? configText(choice) : configWithoutModels, { flag: "wx", mode: 0o600, flush: true });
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
  await makeHome(context, undefined);
  const { home, command } = context;
  const file = configFile(home);
  const next = `Next, with a runbook of commands: ${command("docket run --file runbook.yaml")}`;
  context.print({ home, config: file }, () => `Wrote ${file}, with no models.\n${next}`);
}

export async function init(context: Context, flags: InitFlags): Promise<void> {
  const { home, env, commandElsewhere } = context;
  const file = configFile(home);
  if (lstatSync(file, { throwIfNoEntry: false })) {
    throw codedError(
      "usage",
      `${file} already exists, and nothing was changed. Edit it, or name a new home with --home.`,
    );
  }
  if (flags.models === false) return initWithoutModels(context, flags);
  const choice = await choose(context, flags);
  await makeHome(context, choice);
  const { baseUrl, keyVariable } = choice.vendor;
  const lines = [
    `Wrote ${file}, for ${[...new Set(choice.models)].join(", ")} at ${baseUrl}.`,
    keyVariable &&
      (env[keyVariable] ? `The key is read from ${keyVariable}.` : `Export ${keyVariable} before you run a task.`),
    `Next, in your project: ${commandElsewhere('docket run "Fix the failing test" --check "npm test"')}`,
  ];
  context.print({ home, config: file }, () => lines.filter(Boolean).join("\n"));
}
