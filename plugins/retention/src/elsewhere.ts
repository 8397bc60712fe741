import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Operator } from "@docket-agent/core";
import { backupFolders, ledgersLeft } from "@docket-agent/kit/copies";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { findTask, projectOf, taskPages } from "@docket-agent/kit/service";

/** What an erase leaves alone, and may hold what the task held. */
export interface Elsewhere {
  /** One that is not there now may be on a disk that is not mounted. */
  readonly backups: readonly string[];
  readonly ledgers: readonly string[];
  readonly evaluations: readonly string[];
  /** Those of its folder, or of one inside or around it, newest first. None once the task has gone. */
  readonly tasks: readonly string[];
}

/** Nothing says since when a secret was in the folder, so earlier tasks count too. */
async function tasksBeside(id: string, operator: Operator): Promise<string[]> {
  const task = await findTask(operator, id);
  if (!task) return [];
  const folder = projectOf(task);
  const overlaps = (other: string) => isWithin(other, folder) || isWithin(folder, other);
  const ids: string[] = [];
  for await (const page of taskPages(operator))
    ids.push(...page.flatMap((each) => (each.id !== task.id && overlaps(projectOf(each)) ? each.id : [])));
  return ids;
}

export const elsewhere = async (id: string, home: string, operator: Operator): Promise<Elsewhere> => ({
  backups: backupFolders(home),
  ledgers: ledgersLeft(home).filter((each) => !isAbsolute(each) || existsSync(each)),
  evaluations: entriesOf(join(home, "eval")).map(({ name }) => join(home, "eval", name)),
  tasks: await tasksBeside(id, operator),
});
