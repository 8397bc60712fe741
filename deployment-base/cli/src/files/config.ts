import { existsSync } from "node:fs";
import { join } from "node:path";
import { codedError } from "@docket-agent/core/errors";
import { type Config, type DefaultPlugins, Secrets, settingsSchema } from "@docket-agent/core/host";
import * as z from "zod";
import { publicRegistries } from "./public-registries.js";
import { fillReferences } from "./references.js";
import { parseYaml, readText, type Source } from "./source.js";
import { faultAt, validate } from "./validate.js";

const maxConfigBytes = 1024 * 1024;

/** The bundled plugins that do each job. */
const defaults: DefaultPlugins = {
  strategy: "direct",
  writtenSteps: "runbook",
  worker: "model",
  judges: ["checks", "model"],
  checksJudge: "checks",
  largeChangeJudge: "agent",
  sandbox: "os",
  workspaces: "git",
  downloadHosts: [...new Set(Object.values(publicRegistries).flat())],
  worktrees: "git",
  store: "file",
  meter: "usage",
  index: "search",
};
export const configSchema = settingsSchema(defaults).extend({
  projects: z.record(z.string(), z.unknown(), "must list projects by name").optional(),
});

export interface FileConfig extends Config {
  /** The `ledger` section before its references are filled in. */
  readonly writtenLedger: object | undefined;
  /** The `projects` section, not yet checked. */
  readonly projects: unknown;
}

export const configFile = (home: string): string => join(home, "docket.yaml");

export function readConfigText(home: string): string {
  const file = configFile(home);
  if (existsSync(file)) return readText(file, maxConfigBytes, "config_invalid");
  throw codedError("config_invalid", `There is no config at ${file}. Run "docket init", or name a home with --home.`);
}

function parseConfig(text: string, file: string): Source {
  const source = parseYaml(text, file, "config_invalid");
  if (source.value !== null) return source;
  throw codedError("config_invalid", `${file} is empty. Restore it, or remove it and run "docket init".`);
}

const faultsIn = (source: Source): Pick<Config, "parse" | "fault"> => ({
  parse: (schema, value, at, otherKeys) => validate(schema, value, source, { at, otherKeys }),
  fault: (at, message) => codedError("config_invalid", faultAt(source, at, message)),
});

/**
 * Reads `docket.yaml` and fills in its `${NAME}` references. With `ledgerOnly`, a section that needs an unset
 * variable is left out unless it is the ledger's, so that reading tasks takes no model key. `ledger` is YAML
 * for that one section, and is read in place of the file. So is `draft`, the text of a config that is not yet saved.
 */
export function loadConfig(
  home: string,
  env: NodeJS.ProcessEnv,
  ledgerOnly: boolean,
  ledger?: string,
  draft?: string,
): FileConfig {
  const file = configFile(home);
  const text = draft ?? readConfigText(home);
  const source = ledger === undefined ? parseConfig(text, file) : parseConfig(`ledger: ${ledger}`, "the other ledger");
  const secrets = new Secrets(env);
  const filled = fillReferences(source, env, secrets, ledgerOnly ? "ledger" : undefined);
  const writtenLedger = (source.value as { ledger?: object } | null | undefined)?.ledger;
  const { projects, ...settings } = validate(configSchema, filled, source);
  return { settings, projects, defaults, secrets, writtenLedger, ...faultsIn(source) };
}

/** One section of a config's text, with its references filled in and not yet checked. */
export function loadSection(
  name: string,
  text: string,
  file: string,
  env: NodeJS.ProcessEnv,
  secrets = new Secrets(env),
) {
  const source = parseConfig(text, file);
  const filled = fillReferences(source, env, secrets, name);
  // A misspelt key must not pass for a section that was taken out.
  const sections = z.strictObject(
    Object.fromEntries(Object.keys(configSchema.shape).map((key) => [key, z.unknown().optional()])),
  );
  return { section: validate(sections, filled, source)[name], ...faultsIn(source) };
}
