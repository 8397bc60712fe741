import { mkdirSync, readdirSync } from "node:fs";
import type { TaskSummary } from "@docket-agent/core";
import { codedError } from "@docket-agent/core/errors";
import { allHeads, ledgerFolderOf, realPath } from "@docket-agent/core/host";
import { addBackupFolder } from "@docket-agent/kit/copies";
import { isWithin } from "@docket-agent/kit/paths";
import type { Context } from "../../context.js";
import { readProjects } from "../../files/projects.js";
import { type HomeBase, ledgerOf } from "../../host/base.js";
import { noBackupIn } from "./errors.js";

/** The projects' folders and the tasks' own. A broken `projects` section or a database that is down stops no backup. */
async function workspacesOf({ home, env }: Context, base: HomeBase): Promise<string[]> {
  const ofProjects = async () => readProjects(home, env).map(({ path }) => path);
  const ofTasks = async () => {
    const { driver, options } = await ledgerOf(base);
    const store = await driver.open(options, "read");
    const heads = await allHeads(store, { kind: "task" }).finally(() => store.close());
    return heads.flatMap(({ summary }) => {
      const task: TaskSummary | null = JSON.parse(summary);
      return task?.worktreeOf ?? task?.workspace ?? [];
    });
  };
  const found = await Promise.all([ofProjects().catch(() => []), ofTasks().catch(() => [])]);
  return [...new Set(found.flat())].filter(Boolean);
}

const advice = "Name a folder that is empty or does not exist, outside the home and every workspace.";

function refuseWithin(folder: string, others: readonly string[], why: string): void {
  const around = others.find((other) => isWithin(realPath(folder), realPath(other)));
  if (around) throw codedError("input_invalid", `${folder} is in ${around}, ${why}. ${advice}`);
}

/** Makes a backup's folder and hides it from tasks, or refuses it. `sources` are what it copies besides the ledger. */
export async function claim(context: Context, base: HomeBase, folder: string, sources: readonly string[] = []) {
  try {
    refuseWithin(folder, [...sources, ledgerFolderOf(base)], "which is to be backed up");
    refuseWithin(folder, await workspacesOf(context, base), "where tasks work, and could read or commit its secrets");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const [other] = readdirSync(folder).filter((name) => name !== "lost+found");
    if (other) throw codedError("ledger_exists", `${folder} is not empty: it holds ${other}. ${advice}`);
    addBackupFolder(context.home, realPath(folder));
  } catch (thrown) {
    throw noBackupIn(folder, thrown);
  }
}
