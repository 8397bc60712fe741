import { resolve } from "node:path";
import type { LedgerDriver } from "@docket-agent/core";
import { z } from "zod";
import { failure } from "./faults.js";
import { realDisk } from "./files/disk.js";
import { Folder } from "./files/folder.js";
import { defaultLimits, type Limits, type Settings } from "./settings.js";

const options = z.strictObject({ path: z.string().min(1).default("ledger") });
export type Options = z.infer<typeof options>;

export interface DriverParts extends Partial<Omit<Settings, "limits">> {
  /** What a relative `path` starts from. */
  readonly home: string;
  readonly limits?: Partial<Limits>;
}

/** Each command loads only the code that it runs. */
export function fileDriver({ home, disk = realDisk, limits, warn = () => {} }: DriverParts): LedgerDriver<Options> {
  const settings: Settings = { disk, limits: { ...defaultLimits, ...limits }, warn };
  const folderOf = ({ path }: Options) => new Folder(disk, resolve(home, path));

  async function perform<T>(what: string, given: Options, work: (folder: Folder) => Promise<T>): Promise<T> {
    const folder = folderOf(given);
    try {
      return await work(folder);
    } catch (thrown) {
      if (!(thrown instanceof Error && "syscall" in thrown)) throw thrown;
      const advice = "Check the path, its permissions and the free space, then try again.";
      throw failure(
        "ledger_stopped",
        `Could not ${what} the ledger in ${folder.root}: ${thrown.message}\n${advice}`,
        thrown,
      );
    } finally {
      await folder.close();
    }
  }

  return {
    id: "file",
    options,
    create: (given) =>
      perform("create", given, async (folder) => (await import("./ways-out/create.js")).create(folder)),
    async open(given, mode) {
      const folder = folderOf(given);
      try {
        if (mode === "read") return await (await import("./store/reader.js")).openReader(folder);
        return await (await import("./store/writer.js")).openWriter(folder, settings);
      } catch (thrown) {
        await folder.close();
        throw thrown;
      }
    },
    verify: (given) =>
      perform("verify", given, async (folder) => (await import("./ways-out/verify.js")).verify(folder)),
    backup: (given, path) =>
      perform("back up", given, async (folder) => (await import("./ways-out/backup.js")).backup(folder, path)),
    restore: (given, path) =>
      perform("restore", given, async (folder) => (await import("./ways-out/restore.js")).restore(folder, path)),
    repair: (given) =>
      perform("repair", given, async (folder) =>
        (await import("./ways-out/repair.js")).repair(folder, settings.limits),
      ),
  };
}
