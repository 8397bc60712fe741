import { codedError } from "../contract/errors.js";
import { configFields as fields } from "../contract/fields.js";
import type { LedgerDriver } from "../contract/ledger.js";
import type { Host } from "../contract/plugin.js";
import type { Worktrees } from "../contract/worktree.js";
import { spawnInGroup as spawn } from "../worker/process.js";
import { systemClock } from "./clock.js";
import { type Config, loadConfig } from "./config.js";
import { createHttpClient, type OwnedHttpClient } from "./http-client.js";
import { createLog } from "./log.js";
import { type Importing, Plugins } from "./plugins.js";
import { assertStoreInUse } from "./store-in-use.js";
import { validate } from "./validate.js";
import { coreVersion } from "./version.js";

export interface HomeOptions {
  /** The absolute path of Docket's home. */
  readonly home: string;
  /** The folders of the installed plugins. A later one replaces an earlier one with the same package name. */
  readonly plugins: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Sees each plugin just before its import, and may refuse it by a throw, or give its module. */
  readonly importing?: Importing | undefined;
  /** Files and folders outside the home that are Docket's too, which no worker may reach. */
  readonly ownPaths?: readonly string[];
  /** The text of a config that is not yet saved, to read in place of the home's. */
  readonly draftConfig?: string | undefined;
  /** Used where the config names none. */
  readonly logLevel?: "info" | "warn" | "silent";
}

/** What every use of a home starts from. Nothing is imported or opened yet. */
export interface Base {
  readonly config: Config;
  readonly plugins: Plugins;
  readonly ownPaths: readonly string[];
  readonly helpers: Omit<Host, "hooks"> & { readonly http: OwnedHttpClient };
}

export function loadBase(
  { home, plugins, env, importing, ownPaths = [], draftConfig, logLevel = "warn" }: HomeOptions,
  ledgerOnly: boolean,
  ledger?: string,
): Base {
  const config = loadConfig(home, env, ledgerOnly, ledger, draftConfig);
  const { settings, secrets } = config;
  const log = createLog(settings.log.level ?? logLevel, secrets);
  const roles = structuredClone(settings.roles) as Host["roles"];
  const http = createHttpClient(env, secrets);
  const keepSecret = secrets.add.bind(secrets);
  const clock = systemClock;
  const helpers = { coreVersion, home, roles, log, http, clock, fields, spawn, keepSecret, error: codedError };
  return { config, helpers, ownPaths, plugins: new Plugins(plugins, config, helpers, importing) };
}

export const worktreesOf = ({ plugins }: Base): Promise<Worktrees> => plugins.configured("worktrees", "git", []);

export interface ConfiguredLedger {
  readonly driver: LedgerDriver;
  readonly options: unknown;
}

/** Refused while the home's tasks are in another store. */
export async function ledgerOf(base: Base): Promise<ConfiguredLedger> {
  const ledger = await anyLedgerOf(base);
  assertStoreInUse(base);
  return ledger;
}

export async function anyLedgerOf({ config, plugins }: Base): Promise<ConfiguredLedger> {
  const { store, ...own } = config.settings.ledger;
  const driver = await plugins.configured("ledgerStores", store, ["ledger", "store"]);
  return { driver, options: validate(driver.options, own, config.source, { at: ["ledger"], otherKeys: ["store"] }) };
}
