import type { Logger } from "pino";
import { failureOf } from "../contract/errors.js";
import type { Operator } from "../contract/operator.js";
import type { ApiRoute, ServeOptions } from "../contract/service.js";
import { Dispatcher } from "../dispatcher/dispatcher.js";
import { Journal, taskKind } from "../dispatcher/journal.js";
import { Meter } from "../dispatcher/meter.js";
import type { Stop } from "../dispatcher/run.js";
import { learnSecrets } from "../operator/marks.js";
import { createOperator } from "../operator/operator.js";
import { Watchers } from "../operator/watchers.js";
import type { Task } from "../task/state.js";
import { apiOf } from "./api.js";
import { assemble } from "./assemble.js";
import { type HomeOptions, ledgerOf, loadBase, worktreesOf } from "./base.js";
import { learnKeptSecrets } from "./kept-secrets.js";
import { createServices } from "./services.js";
import { noteStoreInUse } from "./store-in-use.js";

export interface HostOptions extends HomeOptions {
  /** `read` changes nothing. `order` records orders on saved tasks. `work` also takes tasks in, and can run them. */
  readonly mode: "read" | "order" | "work";
  /** Called while another process holds the ledger. Opening is tried again if it resolves to true. */
  readonly whileLocked?: () => Promise<boolean>;
}

export interface OpenHost {
  readonly operator: Operator;
  /** Rejects when the host cannot go on. It never resolves. */
  readonly failed: Promise<never>;
  /** Lets other processes reach the operator API. `start` gives the function that ends this, which `close` calls. */
  expose(start: (api: readonly ApiRoute[], isLedgerShared: boolean) => Promise<() => Promise<void>>): Promise<void>;
  /** Runs every task, and the plugins' services. Until then, only attended tasks run. */
  serve(options?: ServeOptions): Promise<void>;
  /** Resolves when no task is running or waiting for a slot. */
  idle(): Promise<void>;
  /** Stops the workers. A `drain` turns into an `abort` at the configured deadline. */
  stop(how: Stop): Promise<void>;
  /** Waits for the calls under way, then gives up the ledger. */
  close(): Promise<void>;
}

/** Validates the config and its plugins first, and only then opens the ledger. */
export async function openHost(options: HostOptions): Promise<OpenHost> {
  const { mode, home, whileLocked } = options;
  const base = loadBase(options, mode !== "work");
  const { config, plugins, helpers } = base;
  if (mode === "order") learnKeptSecrets(home, config.secrets);
  const eventAt = async (id: string, position: number) => (await journal.events(id, position, 1)).events[0];
  const [parts, ledger] = await Promise.all([mode === "work" ? assemble(base, eventAt) : undefined, ledgerOf(base)]);
  const openStore = () => ledger.driver.open(ledger.options, mode === "read" ? "read" : "write");
  let store: Awaited<ReturnType<typeof openStore>> | undefined;
  while (!store) {
    store = await openStore().catch(async (thrown) => {
      if (failureOf(thrown).code === "ledger_locked" && (await whileLocked?.())) return undefined;
      throw thrown;
    });
  }

  const journal: Journal = new Journal(store, helpers.clock);
  const watchers = new Watchers(journal);
  const meter = parts?.runtime.meter ?? new Meter({}, helpers.clock);
  await Promise.all([meter.open(store), journal.watchOthers(), mode !== "read" && learnSecrets(store, config.secrets)]);
  let isNoted = mode !== "work";
  const noteStore = () => {
    if (isNoted) return;
    isNoted = true;
    try {
      noteStoreInUse(base);
    } catch (err) {
      helpers.log.debug({ err }, "the home cannot record which store is in use");
    }
  };
  if (!isNoted && (await store.list({ kind: taskKind, limit: 1 })).heads.length > 0) noteStore();
  journal.onCommit(noteStore);
  const services = parts && createServices(base, journal, parts, () => operator);
  const dispatcher = parts && new Dispatcher(journal, parts.runtime);
  const working = services &&
    dispatcher && {
      intake: parts.intake,
      policy: parts.runtime.toolbox.policy,
      dispatcher,
      callService: services.call,
    };
  const { secrets, settings } = config;
  const approvalTimeoutMs = settings.gates.approvalTimeout;
  const worktrees = () => worktreesOf(base);
  const operator: Operator = createOperator({
    worktrees,
    journal,
    watchers,
    secrets,
    meter,
    roles: helpers.roles,
    approvalTimeoutMs,
    working,
  });
  journal.onCommit((task) => {
    plugins.hooks.taskChanged(task);
    logSettled(task, helpers.log);
  });

  let stopListening: (() => Promise<void>) | undefined;
  let closing: Promise<void> | undefined;
  const shutDown = async () => {
    await dispatcher?.stop("handOver");
    watchers.close();
    await Promise.allSettled([services?.close(), parts?.runtime.toolbox.close(), stopListening?.()]);
    await meter.save().catch(() => {});
    await Promise.all([journal.store.close(), helpers.http.close()]);
  };
  await services?.openEager().catch(async (thrown) => {
    await shutDown();
    throw thrown;
  });

  return {
    operator,
    failed: dispatcher?.failed ?? new Promise(() => {}),
    async expose(start) {
      try {
        stopListening = await start(apiOf(operator), journal.store.sharing !== undefined);
      } catch (thrown) {
        helpers.log.warn(`No other command can give orders while this host runs: ${failureOf(thrown).message}`);
      }
    },
    async serve(how = {}) {
      await services?.serve(how);
      await dispatcher?.serve();
    },
    idle: async () => dispatcher?.idle(),
    async stop(how) {
      const { drainTimeout } = config.settings.dispatcher;
      const deadline = how === "drain" ? setTimeout(() => dispatcher?.stop("abort"), drainTimeout) : undefined;
      await dispatcher?.stop(how);
      clearTimeout(deadline);
    },
    close() {
      closing ??= shutDown();
      return closing;
    },
  };
}

function logSettled({ id, standing }: Task, log: Logger): void {
  if (standing.status === "queued" || standing.status === "running") return;
  log.info({ task: id, ...standing }, `task ${standing.status}`);
}
