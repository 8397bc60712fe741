import { assemble, type Base, type Runtime } from "@docket-agent/core/host";
import type { Context } from "../context.js";
import { loadBase } from "../host/base.js";
import { homeOptions } from "../host/session.js";

/** Gives `use` the home's config and plugins, and then closes their connections. The ledger is not opened. */
export async function withBase<T>(context: Context, use: (base: Base) => Promise<T>, draftConfig?: string): Promise<T> {
  const base = loadBase({ ...homeOptions(context), draftConfig }, false);
  return use(base).finally(() => base.helpers.http.close());
}

/** The same, with the configured models, judges and strategies. */
export const withRuntime = <T>(context: Context, use: (runtime: Runtime, base: Base) => Promise<T>): Promise<T> =>
  withBase(context, async (base) => use((await assemble(base)).runtime, base));
