import { writeFileSync } from "node:fs";
import { configFile, ledgerOf, loadBase, openHost } from "@docket-agent/core/host";
import { bundledPlugins } from "@docket-agent/deployment-base";
import type { Start } from "./contender.js";

/** Docket as shipped: the bundled plugins, gates, validation and a ledger with every commit synced. */
export const start: Start = async ({ url, folder: home, workspace, concurrency, databaseUrl }) => {
  const config = {
    providers: { mock: { type: "openai", baseUrl: url } },
    roles: { dispatcher: "mock/planner", simple: "mock/worker", reviewer: "mock/reviewer" },
    dispatcher: { strategy: "sequential", capacity: concurrency },
    ...(databaseUrl && { ledger: { store: "postgres", url: databaseUrl } }),
  };
  writeFileSync(configFile(home), JSON.stringify(config));
  const options = { home, env: {}, plugins: bundledPlugins() };
  const { driver, options: ledgerOptions } = await ledgerOf(loadBase(options, true));
  await driver.create(ledgerOptions);
  const host = await openHost({ ...options, mode: "work" });
  await host.serve();
  return {
    async runTask() {
      const [{ id } = { id: "" }] = await host.operator.submit({ tasks: [{ task: "Read the notes.", workspace }] });
      const { status, reason } = await host.operator.wait({ id, waitMs: 60_000 });
      if (status !== "completed") throw new Error(`Task ${id} is ${status}: ${reason?.message}`);
    },
    close: host.close,
  };
};
