import type { Plugin } from "@docket-agent/core";
import { fileDriver } from "./driver.js";

const name = "ledger-file";

export default {
  name,
  setup(host) {
    const driver = fileDriver({ home: host.home, warn: (message) => host.log.warn(message) });
    host.hooks.ledgerStores.tap(name, (register) => register(driver));
  },
} satisfies Plugin;
