import type { Logger } from "pino";
import { codedError, failureOf } from "../contract/errors.js";
import type { LedgerStore } from "../contract/ledger.js";
import type { OpenMeter } from "../contract/meter.js";
import type { Operator } from "../contract/operator.js";
import type { ServeOptions } from "../contract/service.js";
import type { OpenIndex } from "../contract/task-index.js";
import { Dispatcher } from "../dispatcher/dispatcher.js";
import { Journal } from "../dispatcher/ledger/journal.js";
import type { Stop } from "../dispatcher/run.js";
import { Folders } from "../dispatcher/workspace/folders.js";
import { learnSecrets } from "../operator/marks.js";
import { createOperator } from "../operator/operator.js";
import { taskSourceOf } from "../operator/task-source.js";
import { Watchers } from "../operator/watchers.js";
import { taskIn } from "../task/attempts/rules.js";
import { isOver, type Task } from "../task/state.js";
import { assemble } from "./assemble.js";
import { type Base, configuredLedger, worktreesOf } from "./base.js";
import { createServices, type ForServices } from "./services.js";

export interface OpenOptions extends ForServices {
  /** `read` changes nothing. `order` records orders on saved tasks. `work` also takes tasks in, and can run them. */
  readonly mode: "read" | "order" | "work";
  /** Called while another process holds the ledger. Opening is tried again if it resolves to true. */
  readonly whileLocked?: (() => Promise<boolean>) | undefined;
  /** Runs after each commit to a task, and must not throw. */
  readonly onCommit?: (() => void) | undefined;
}

export interface OpenHost {
  readonly operator: Operator;
  /** Other nodes may work on the same ledger. */
  readonly isShared: boolean;
  /** Rejects when the host cannot go on. It never resolves. */
  readonly failed: Promise<never>;
  /** Runs every task, and the plugins' services. Until then, only attended tasks run. */
  serve(options?: ServeOptions): Promise<void>;
  /** Resolves when no task is running or waiting for a slot. */
  idle(): Promise<void>;
  /** Stops the workers. A `drain` turns into an `abort` at the configured deadline. */
  stop(how: Stop): Promise<void>;
  /** `close` calls it once the workers have stopped, while the ledger is still open. */
  beforeClose(end: () => Promise<void>): void;
  /** Waits for the calls under way, then gives up the ledger. */
  close(): Promise<void>;
}

/** Validates the config and its plugins first, and only then opens the ledger. */
export async function openHost(base: Base, options: OpenOptions): Promise<OpenHost> {
  const { mode, onCommit } = options;
  const { config, plugins, helpers } = base;
  const { secrets, settings, defaults } = config;
  const eventAt = async (id: string, position: number) => (await journal.events(id, position, 1)).events[0];
  const parts = mode === "work" ? await assemble(base, eventAt) : undefined;
  const store = await openStore(base, options);
  const journal: Journal = new Journal(store, helpers.clock);
  const watchers = new Watchers(journal);

  const folders = new Folders(journal, secrets, settings.gates, () =>
    plugins.configured("workspaces", defaults.workspaces, []),
  );

  let opening: Promise<OpenMeter> | undefined;
  const meter = () => {
    const { isSet: capped = false, rates } = parts?.runtime.dailyCap ?? {};
    opening ??= plugins.configured("meters", defaults.meter, []).then((each) => each.open(store, { capped, rates }));
    return opening;
  };
  let indexing: Promise<OpenIndex> | undefined;
  const index = () => {
    indexing ??= plugins
      .configured("indexes", defaults.index, [])
      .then((each) => each.open(taskSourceOf(journal, helpers.clock)));
    return indexing;
  };
  await Promise.all([journal.watchOthers(), mode !== "read" && learnSecrets(store, secrets)]);
  if (parts) parts.runtime.dailyCap.meter = await meter();

  const isGone = (thrown: unknown) => failureOf(thrown).code === "task_not_found";
  await parts?.runtime.toolbox.scopes.collect((id) => journal.read(taskIn(id)).then(isOver, isGone));

  const services = parts && createServices(base, journal, folders, parts, () => operator, options);
  const dispatcher = parts && new Dispatcher(journal, parts.runtime, folders);
  const operator: Operator = createOperator({
    worktrees: () => worktreesOf(base),
    journal,
    watchers,
    folders,
    secrets,
    meter,
    index,
    clock: helpers.clock,
    roles: helpers.roles,
    approvalTimeoutMs: settings.gates.approvalTimeout,
    working: services &&
      dispatcher && {
        intake: parts.intake,
        policy: parts.runtime.toolbox.policy,
        dispatcher,
        callService: services.call,
      },
  });
  journal.onCommit((task, _byWorker, _events, before) => {
    onCommit?.();
    plugins.hooks.taskChanged(task);
    if (task.status !== before.status) logSettled(task, helpers.log);
  });

  const endings: (() => Promise<void>)[] = [];
  let closing: Promise<void> | undefined;
  const shutDown = async () => {
    await dispatcher?.stop("handOver");
    watchers.close();
    await Promise.allSettled([services?.close(), parts?.runtime.toolbox.close(), ...endings.map((end) => end())]);
    await Promise.allSettled([opening, indexing].map(async (each) => (await each)?.close()));
    await Promise.all([store.close(), helpers.http.close()]);
  };
  await services?.openEager().catch(async (thrown) => {
    await shutDown();
    throw thrown;
  });

  return {
    operator,
    isShared: store.sharing !== undefined,
    failed: dispatcher?.failed ?? new Promise(() => {}),
    async serve(how = {}) {
      await services?.serve(how);
      await dispatcher?.serve(how.untilIdle);
    },
    idle: async () => dispatcher?.idle(),
    async stop(how) {
      const { drainTimeout } = settings.dispatcher;
      const deadline = how === "drain" ? setTimeout(() => dispatcher?.stop("abort"), drainTimeout) : undefined;
      await dispatcher?.stop(how);
      clearTimeout(deadline);
    },
    beforeClose: (end) => void endings.push(end),
    close() {
      closing ??= shutDown();
      return closing;
    },
  };
}

async function openStore(base: Base, { mode, whileLocked }: OpenOptions): Promise<LedgerStore> {
  const { driver, options } = await configuredLedger(base);
  for (;;) {
    const store = await driver.open(options, mode === "read" ? "read" : "write").catch(async (thrown) => {
      if (failureOf(thrown).code !== "ledger_locked" || !(await whileLocked?.())) throw thrown;
    });
    if (!store) continue;
    if (mode !== "work" || !store.sharing || "join" in store.sharing) return store;
    await store.close();
    const advice = "Pin a later release of its plugin, or remove the pin. Nothing was changed.";
    throw codedError("plugin_incompatible", `The ${driver.id} store's \`sharing\` has no \`join\`. ${advice}`);
  }
}

function logSettled({ id, status: { name: status, ...why } }: Task, log: Logger): void {
  if (status !== "queued" && status !== "running") log.info({ task: id, status, ...why }, `task ${status}`);
}
