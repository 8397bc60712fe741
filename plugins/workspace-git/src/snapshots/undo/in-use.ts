import { lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { UndoPlan } from "@docket-agent/core";
import { entriesOf, isWithin } from "@docket-agent/kit/paths";
import { displayPath, isOwn, toBytePath, workspaceRoot } from "../entry.js";
import { Roots } from "../roots.js";
import type { Source } from "../source.js";
import { dataFolders, sqliteDatabaseOf } from "./databases.js";

/*
 * A file is replaced by a rename, so a program that has it open would go on writing to one that is gone. Only Linux
 * tells of such programs, and only of the user's own, but for their locks.
 */

/** A process may end, or close the file, at any moment. */
function unlessGone<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function descendsFromHost(pid: string): boolean {
  const parent = /\) \S (\d+)[^)]*$/.exec(readFileSync(`/proc/${pid}/stat`, "latin1"))?.[1] ?? "0";
  return parent === `${process.pid}` || (parent !== "0" && descendsFromHost(parent));
}

/** A task's own program, which ends when the undo cancels the task. */
const isConfinedHere = (pid: string) =>
  readlinkSync(`/proc/${pid}/ns/pid`) !== readlinkSync("/proc/self/ns/pid") && descendsFromHost(pid);

/** The paths in the workspace that processes have open for writing, or work in. */
function heldIn(workspace: string): string[] {
  const processes = entriesOf("/proc").filter(({ name }) => /^\d+$/.test(name) && Number(name) !== process.pid);
  const links = processes.flatMap(({ name: pid }) => [
    `/proc/${pid}/cwd`,
    ...entriesOf(`/proc/${pid}/fd`).map(({ name }) => `/proc/${pid}/fd/${name}`),
  ]);
  return links.flatMap(
    (link) =>
      unlessGone(() => {
        const path = readlinkSync(link);
        if (
          !isWithin(path, workspace) ||
          !(lstatSync(link).mode & 0o200) ||
          isConfinedHere(link.split("/")[2] as string)
        )
          return [];
        // A sandbox shows a fork at the workspace's path.
        return statSync(link).ino === statSync(path).ino
          ? workspaceRoot + toBytePath(path.slice(workspace.length))
          : [];
      }) ?? [],
  );
}

/** Makes a conflict of each file that the plan would replace under a running program. */
export async function unlessInUse(
  plan: UndoPlan,
  { store, place }: Pick<Source, "store" | "place">,
): Promise<UndoPlan> {
  const pairs = (await store.compare(plan.from, plan.to)).filter(isOwn);
  if (pairs.length === 0) return plan;
  const roots = new Roots(place);
  const [held, locks] = [heldIn(place.workspace), unlessGone(() => readFileSync("/proc/locks", "utf8")) ?? ""];
  const folderOf = dataFolders((path) => roots.stats(path) !== undefined);
  const isHeld = (path: string) => {
    const index = roots.stats(`${path}-shm`);
    return (held.includes(path) && roots.stats(path)?.isFile()) || (index && locks.includes(`:${index.ino} `));
  };
  const open = pairs.flatMap(({ path }) => {
    const folder = folderOf(path);
    if (folder) return held.some((each) => isWithin(each, folder)) ? folder : [];
    return [sqliteDatabaseOf(path), path].find(isHeld) ?? [];
  });
  const conflicts = [...new Set(open)].map((path) => `${displayPath(path)} (a program has it open; stop that first)`);
  return conflicts.length > 0 ? { ...plan, to: plan.from, conflicts } : plan;
}
