import type { Plugin } from "@docket-agent/core";
import { postgresDriver } from "./driver.js";

const name = "ledger-postgres";

export default {
  name,
  setup(host) {
    const driver = postgresDriver(host);
    host.hooks.ledgerStores.tap(name, (register) => register(driver));
  },
} satisfies Plugin;
