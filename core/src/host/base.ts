import { resolve } from "node:path";
import type { ZodType } from "zod";
import { type CodedError, codedError } from "../contract/errors.js";
import { configFields as fields } from "../contract/fields.js";
import type { HttpClient } from "../contract/http.js";
import type { LedgerDriver } from "../contract/ledger.js";
import type { Clock, Host } from "../contract/plugin.js";
import type { Worktrees } from "../contract/worktree.js";
import { spawnInGroup as spawn } from "../gates/process.js";
import { isEnvFile } from "../gates/secrets/formats.js";
import type { Secrets } from "../gates/secrets/secrets.js";
import type { Intake } from "../operator/submit.js";
import { systemClock } from "./clock.js";
import { httpErrors } from "./http-errors.js";
import { createLog } from "./log.js";
import type { Manifest } from "./plugins/manifest.js";
import { type Importing, Plugins } from "./plugins/plugins.js";
import { type DefaultPlugins, rolesWithAgents, rolesWithModels, type Settings } from "./settings.js";
import { coreVersion } from "./version.js";

export type ConfigPath = readonly PropertyKey[];

/** The operator's config, wherever it was read from. */
export interface Config {
  readonly settings: Settings;
  readonly defaults: DefaultPlugins;
  readonly secrets: Secrets;
  /** Parses the part that stands `at` that place, beside `otherKeys`, or throws an error that says where it is wrong. */
  parse<Output>(schema: ZodType<Output>, value: unknown, at: ConfigPath, otherKeys?: readonly string[]): Output;
  fault(at: ConfigPath, message: string): CodedError;
}

/** The means of sending HTTP. `statusError` is for a refusal whose body is past the size limit. */
export type Connect = (statusError: HttpClient["statusError"]) => Pick<HttpClient, "send"> & { close(): Promise<void> };

/** All that core takes from the program that it runs in. */
export interface BaseOptions extends Pick<Intake, "projects"> {
  /** The absolute path of Docket's home. */
  readonly home: string;
  readonly config: Config;
  /** The installed plugins. A later one replaces an earlier one with the same package name. */
  readonly plugins: readonly Manifest[];
  /** Sees each plugin just before its import, and may refuse it by a throw, or give its module. */
  readonly importing?: Importing | undefined;
  readonly connect: Connect;
  readonly clock?: Clock | undefined;
  /** Files and folders outside the home that are Docket's too, which no worker may reach. */
  readonly ownPaths?: readonly string[] | undefined;
  /** Real paths of copies of the home, which can be made while a host runs. They are as far out of reach. */
  readonly copies?: (() => readonly string[]) | undefined;
  /** Used where the config names none. */
  readonly logLevel?: "info" | "warn" | "silent" | undefined;
}

/** What every use of a home starts from. Nothing is imported or opened yet. */
export interface Base extends Pick<BaseOptions, "projects" | "copies"> {
  readonly config: Config;
  readonly plugins: Plugins;
  readonly ownPaths: readonly string[];
  readonly helpers: Omit<Host, "hooks"> & { readonly http: { close(): Promise<void> } };
}

export function createBase(options: BaseOptions): Base {
  const { home, config, plugins, importing, connect, clock = systemClock, ownPaths = [], logLevel = "warn" } = options;
  const { settings, secrets } = config;
  const log = createLog(settings.log.level ?? logLevel, secrets);
  const roles: Host["roles"] = structuredClone(
    Object.fromEntries([...rolesWithModels(settings), ...rolesWithAgents(settings)]),
  );
  const errors = httpErrors((text) => secrets.mask(text));
  const http = { ...errors, ...connect(errors.statusError) };
  const [keepSecret, error] = [secrets.add.bind(secrets), codedError];
  const helpers = { coreVersion, home, roles, log, http, clock, fields, spawn, keepSecret, isEnvFile, error };
  return {
    config,
    helpers,
    ownPaths,
    copies: options.copies,
    projects: options.projects,
    plugins: new Plugins(plugins, config, helpers, importing),
  };
}

export const worktreesOf = ({ plugins, config }: Base): Promise<Worktrees> =>
  plugins.configured("worktrees", config.defaults.worktrees, []);

export interface ConfiguredLedger {
  readonly driver: LedgerDriver;
  readonly options: unknown;
}

export async function configuredLedger({ config, plugins }: Base): Promise<ConfiguredLedger> {
  const { store, ...own } = config.settings.ledger;
  const driver = await plugins.configured("ledgerStores", store, ["ledger", "store"]);
  return { driver, options: config.parse(driver.options, own, ["ledger"], ["store"]) };
}

/** Where a store that keeps files has them. It can lie outside the home. */
export function ledgerFolderOf({ config, helpers }: Base): string {
  const { path } = config.settings.ledger;
  return resolve(helpers.home, typeof path === "string" ? path : "ledger");
}
