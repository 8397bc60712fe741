import type { Host, LedgerDriver } from "@docket-agent/core";
import type { Database } from "./database.js";
import { type Options, optionsSchema } from "./options.js";

/** Each command loads only the code that it runs. */
export function postgresDriver(host: Host): LedgerDriver<Options> {
  /** After a success, `work` owns the connections. */
  async function begin<T>(options: Options, work: (database: Database) => Promise<T>): Promise<T> {
    const database = new (await import("./database.js")).Database(options, host);
    try {
      await database.connect();
      return await work(database);
    } catch (thrown) {
      await database.close();
      throw thrown;
    }
  }
  const perform: typeof begin = (options, work) =>
    begin(options, (database) => work(database).finally(() => database.close()));

  return {
    id: "postgres",
    options: optionsSchema(host.fields),
    create: (options) => perform(options, async (database) => (await import("./schema/create.js")).create(database)),
    open: (options, mode) => begin(options, async (database) => (await import("./store.js")).openStore(database, mode)),
    verify: (options) => perform(options, async (database) => (await import("./verify.js")).verify(database)),
  };
}
