import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Operator } from "@docket-agent/core";
import { failureOf } from "@docket-agent/core/errors";
import { type OpenHost, type OpenOptions, openHost as openCore } from "@docket-agent/core/host";
import { learnKeptSecrets, secretInHome } from "../files/kept-secrets.js";
import { choiceOf, readProjects } from "../files/projects.js";
import { noteStoreInUse } from "../files/store-in-use.js";
import { apiOf } from "../socket/api.js";
import { socketPath } from "../socket/path.js";
import { listen, listenInTurn } from "../socket/server.js";
import { type HomeOptions, ledgerOf, loadBase } from "./base.js";

export type HostOptions = HomeOptions & Pick<OpenOptions, "mode" | "whileLocked">;

export interface OwnHost extends OpenHost {
  /** Answers other commands on the home's socket. */
  listen(): Promise<void>;
}

/** Core's host on a home's files, with the home's socket. */
export async function openHost(options: HostOptions): Promise<OwnHost> {
  const { home, mode, whileLocked } = options;
  const base = loadBase({ ...options, ownPaths: existsSync(home) ? [dirname(socketPath(home))] : [] }, mode !== "work");
  const { config, helpers } = base;
  if (mode === "order") learnKeptSecrets(home, config.secrets);
  await ledgerOf(base);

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
  const secret = (name: string) => secretInHome(home, name, config.secrets);
  const projects = () =>
    config.secrets.maskAll(readProjects(home, options.env, undefined, config.secrets).map(choiceOf));
  const routes = (operator: Operator) => apiOf(operator, projects);
  const host = await openCore(base, { mode, whileLocked, onCommit: noteStore, routes, secret });
  if (!isNoted && (await host.operator.list({ limit: 1 })).tasks.length > 0) noteStore();

  return {
    ...host,
    async listen() {
      try {
        host.beforeClose(await (host.isShared ? listenInTurn : listen)(home, routes(host.operator)));
      } catch (thrown) {
        helpers.log.warn(`No other command can give orders while this host runs: ${failureOf(thrown).message}`);
      }
    },
  };
}
