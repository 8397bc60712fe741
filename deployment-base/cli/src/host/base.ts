import {
  type Base,
  type BaseOptions,
  type ConfiguredLedger,
  configuredLedger,
  createBase,
  readManifest,
} from "@docket-agent/core/host";
import { copiesOf } from "@docket-agent/kit/copies";
import { configFile, type FileConfig, loadConfig } from "../files/config.js";
import { learnKeptSecrets } from "../files/kept-secrets.js";
import { currentProjects } from "../files/projects.js";
import { assertStoreInUse } from "../files/store-in-use.js";
import { connectThrough } from "./http.js";
import { withProjects } from "./with-project.js";

export interface HomeOptions extends Pick<BaseOptions, "home" | "importing" | "clock" | "ownPaths" | "logLevel"> {
  /** The folders of the installed plugins. A later one replaces an earlier one with the same package name. */
  readonly plugins: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** The text of a config that is not yet saved, to read in place of the home's. */
  readonly draftConfig?: string | undefined;
}

export interface HomeBase extends Base {
  readonly config: FileConfig;
}

/** Reads a home's config and its plugins' manifests. See `loadConfig` for `ledgerOnly` and `ledger`. */
export function loadBase(options: HomeOptions, ledgerOnly: boolean, ledger?: string): HomeBase {
  const { home, env, plugins, draftConfig, ownPaths = [] } = options;
  const config = loadConfig(home, env, ledgerOnly, ledger, draftConfig);
  if (!ledgerOnly) learnKeptSecrets(home, config.secrets);
  const projects = ledgerOnly ? undefined : currentProjects(home, env, config, config.projects);
  const base = createBase({
    ...options,
    projects: projects && (() => withProjects(projects())),
    config,
    plugins: plugins.map(readManifest),
    connect: connectThrough(env),
    // The config can be a link to a file outside the home.
    ownPaths: [configFile(home), ...ownPaths],
    copies: copiesOf(home),
  });
  return { ...base, config };
}

/** Refused while the home's tasks are in another store. */
export async function ledgerOf(base: HomeBase): Promise<ConfiguredLedger> {
  const ledger = await configuredLedger(base);
  assertStoreInUse(base);
  return ledger;
}
