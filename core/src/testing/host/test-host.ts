import * as z from "zod";
import { codedError, failureOf } from "../../contract/errors.js";
import type { LedgerDriver } from "../../contract/ledger.js";
import type { Meter } from "../../contract/meter.js";
import { roles } from "../../contract/model.js";
import type { Clock, Hook, Plugin, RuntimeHooks } from "../../contract/plugin.js";
import type { Action, Strategy } from "../../contract/strategy.js";
import { Secrets } from "../../gates/secrets/secrets.js";
import { type Config, createBase } from "../../host/base.js";
import { type OpenHost, openHost } from "../../host/open-host.js";
import { type Manifest, readManifest } from "../../host/plugins/manifest.js";
import { idOf, kinds, type Registered } from "../../host/plugins/set-up.js";
import { type DefaultPlugins, settingsSchema } from "../../host/settings.js";
import { coreVersion } from "../../host/version.js";
import { memoryDriver } from "./memory-store.js";
import { plainWorker } from "./plain-worker.js";
import { connectTo, type ModelScript, scripted } from "./scripted-provider.js";

export interface TestHostOptions {
  /** The folders of built plugin packages. */
  readonly plugins?: readonly string[];
  /** Registered as by a plugin. The first strategy, worker, judge, sandbox or meter is the default one. */
  readonly provides?: Partial<Registered>;
  readonly hooks?: Partial<RuntimeHooks>;
  /** By default every reply is "Done.". */
  readonly model?: ModelScript;
  /** As in `docket.yaml`. Each role that it does not name has the model `scripted/<role>`. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** A store that takes no options. Give the same one again to restart on it. By default a new one in memory. */
  readonly ledger?: LedgerDriver;
  readonly clock?: Clock;
  readonly env?: NodeJS.ProcessEnv;
  readonly home?: string;
}

/** One step on the task's tier, or else the medium one. */
const oneStep: Strategy = {
  id: "one-step",
  version: 1,
  decide({ steps: [step], tier = "medium", outcomes: all }): Action[] {
    const outcomes = all.map((_, index) => index + 1);
    if (!step)
      return [{ type: "plan", steps: [{ task: "Do it.", tier, reason: "", evidence: "It is done.", outcomes }] }];
    if (step.status === "completed") return [{ type: "finish" }];
    const next = step.status === "pending" ? step.tier : step.mayMoveUpTo;
    return next ? [{ type: "start", step: 1, tier: next }] : [];
  },
};

const noTotals: Meter = {
  id: "none",
  open: async () => ({
    add() {},
    today: () => ({ day: "", tokens: 0, costUsd: 0 }),
    days: async () => [],
    async close() {},
  }),
};

function configOf(given: Readonly<Record<string, unknown>>, defaults: DefaultPlugins, env: NodeJS.ProcessEnv): Config {
  const fault: Config["fault"] = (at, message) => codedError("config_invalid", `${at.join(".")}: ${message}`);
  const parse: Config["parse"] = (schema, value, at) => {
    const { data, error } = schema.safeParse(value);
    if (error) throw fault(at, z.prettifyError(error));
    return data;
  };
  const written = {
    ...given,
    gates: {
      ...(defaults.workspaces === "none" && { snapshots: "off", takeTurns: false }),
      ...(given.gates as object),
    },
    providers: { scripted: { type: "scripted" }, ...(given.providers as object) },
    roles: { ...Object.fromEntries(roles.map((role) => [role, `scripted/${role}`])), ...(given.roles as object) },
  };
  return { settings: parse(settingsSchema(defaults), written, []), defaults, secrets: new Secrets(env), parse, fault };
}

/** A package that is nothing but these items and taps. */
function inlinePlugin(items: Registered, taps: Partial<RuntimeHooks>): { manifest: Manifest; plugin: Plugin } {
  const name = "test-host";
  const provides = {
    ...Object.fromEntries(kinds.map((kind) => [kind, items[kind].map(idOf)])),
    hooks: Object.keys(taps),
  };
  const about = {
    name,
    section: name,
    version: "0.0.0",
    folder: "",
    entry: "",
    conformance: undefined,
    coreRange: coreVersion,
  };
  const setup: Plugin["setup"] = (host) => {
    const hooks = host.hooks as Record<string, Hook<unknown>>;
    for (const kind of kinds) hooks[kind]?.tap(name, (register: (item: unknown) => void) => items[kind].map(register));
    for (const [hook, listener] of Object.entries(taps)) hooks[hook]?.tap(name, listener);
  };
  return { manifest: { ...about, provides: provides as Manifest["provides"] }, plugin: { name, setup } };
}

/**
 * Core's real host in this process, on a ledger in memory and a scripted model. Whatever neither `provides` nor
 * `plugins` gives has a stand-in: a strategy of one step, a plain worker, and a judge that passes everything.
 */
export async function openTestHost(options: TestHostOptions = {}): Promise<OpenHost> {
  const { provides = {}, hooks = {}, model = () => "Done.", ledger = memoryDriver(), clock, env = {} } = options;
  const packages = (options.plugins ?? []).map(readManifest);
  const passAll = {
    id: "pass-all",
    callsModel: false,
    judge: async () => ({ verdict: "completed", reason: "Passed." }) as const,
  };
  const standIns: Partial<Registered> = {
    strategies: [oneStep],
    workers: [plainWorker],
    judges: [passAll],
    meters: [noTotals],
    providers: [scripted],
    ledgerStores: [ledger],
  };
  const items = Object.fromEntries(
    kinds.map((kind) => [kind, [...(provides[kind] ?? []), ...(standIns[kind] ?? [])]]),
  ) as Registered;
  const first = (kind: keyof Registered) =>
    [
      ...(provides[kind] ?? []).map(idOf),
      ...packages.flatMap((each) => each.provides[kind]),
      ...items[kind].map(idOf),
    ][0] ?? "none";
  const defaults = {
    strategy: first("strategies"),
    writtenSteps: first("strategies"),
    worker: first("workers"),
    judges: [first("judges")],
    checksJudge: first("judges"),
    largeChangeJudge: provides.judges?.find(({ readsChange }) => readsChange)?.id ?? "none",
    sandbox: first("sandboxes"),
    workspaces: first("workspaces"),
    worktrees: first("worktrees"),
    store: ledger.id,
    meter: first("meters"),
    index: first("indexes"),
  };
  const { manifest, plugin } = inlinePlugin(items, hooks);
  const base = createBase({
    home: options.home ?? "/docket-test-home",
    config: configOf(options.config ?? {}, defaults, env),
    plugins: [...packages, manifest],
    importing: (each) => (each === manifest ? Promise.resolve({ default: plugin }) : undefined),
    connect: connectTo(model),
    clock,
    logLevel: "silent",
  });
  await ledger.create(ledger.options.parse({})).catch((thrown) => {
    if (failureOf(thrown).code !== "ledger_exists") throw thrown;
  });
  return openHost(base, { mode: "work", routes: () => [], secret: (name) => `made-up-${name}` });
}
