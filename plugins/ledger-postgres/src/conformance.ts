import type { Conformance, StoreHooks } from "@docket-agent/core/testing";
import type { Options } from "./options.js";
import { type ScratchServer, startScratchServer } from "./scratch-server.js";

/** Each ledger gets a schema of its own on one server, which is started when the first is wanted. */
export function hooksOn(start: () => Promise<ScratchServer>): StoreHooks<Options> {
  let server: Promise<ScratchServer> | undefined;
  let ledgers = 0;
  const started = () => (server ??= start());
  const run = async (text: string, ...values: unknown[]) => void (await (await started()).query(text, values));
  return {
    shared: true,
    rewrites: true,
    fresh: async () => ({ url: (await started()).url, schema: `kit_${++ledgers}` }),
    lose: ({ schema }) => run(`DROP SCHEMA ${schema} CASCADE`),
    loseEvents: ({ schema }, stream) => run(`DELETE FROM ${schema}.commits WHERE stream = $1`, stream),
    damageEvent: ({ schema }, stream) =>
      run(`UPDATE ${schema}.commits SET events = events || ' ' WHERE stream = $1 AND base = 0`, stream),
    damageValue: ({ schema }, hash) =>
      run(`UPDATE ${schema}.large_values SET json = json || ' ' WHERE hash = $1`, hash),
  };
}

export default { ledgerStores: { postgres: hooksOn(startScratchServer) } } satisfies Conformance;
